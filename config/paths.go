package config

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ForPaths returns the settings of a lone agent over the given files, folders and URLs, with no data folder.
// One given twice counts once. Every error is an *Error.
func ForPaths(pathsOrURLs []string) (*Config, error) {
	cfg := &Config{Site: LocalSite, API: API{Listen: DefaultAPIListen}}
	cfg.Refresh = Refresh{Interval: DefaultRefreshInterval, Threshold: DefaultRefreshThreshold, MaxAge: DefaultRefreshMaxAge}
	var places [][]string
	seen := map[string]bool{}
	for _, given := range pathsOrURLs {
		source, place, err := locate(given)
		if err != nil {
			return nil, err
		}
		if id := source.Path + source.URL; !seen[id] {
			seen[id] = true
			cfg.Sources, places = append(cfg.Sources, source), append(places, place)
		}
	}
	for i, name := range nameAfter(places) {
		cfg.Sources[i].Name = name
	}
	return cfg, nil
}

// locate returns a source without a name, and the steps that lead to it: its host and folders, then itself.
func locate(given string) (Source, []string, error) {
	if urlStart.MatchString(given) {
		address, err := url.Parse(given)
		// An @ in the path means that a / in the password ended the host early.
		if err != nil || strings.Contains(address.EscapedPath(), "@") || strings.Contains(address.Fragment, "@") {
			return Source{}, nil, keyError("", "a %s URL is malformed; percent-encode special characters in its password", urlStart.FindString(given))
		}
		return Source{URL: given}, steps(address.Scheme + "/" + address.Host + "/" + address.Path), nil
	}
	if given == "" {
		return Source{}, nil, keyError("", "a source's path is empty")
	}
	path, err := filepath.Abs(given)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return Source{}, nil, keyError("", "cannot read %s: %v", given, withoutPath(err))
	}
	return Source{Path: path}, steps(filepath.ToSlash(path)), nil
}

func steps(path string) []string {
	steps := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(steps) == 0 {
		return []string{"root"}
	}
	for i, step := range steps {
		steps[i] = strings.Map(func(r rune) rune {
			if forbiddenInName(r) {
				return '_'
			}
			return r
		}, step)
	}
	return steps
}

// nameAfter names each place after its last step, with earlier steps added until the names differ.
func nameAfter(places [][]string) []string {
	names := make([]string, len(places))
	depths := slices.Repeat([]int{1}, len(places))
	var uses map[string]int
	for grown := true; grown; {
		grown, uses = false, map[string]int{}
		for i, place := range places {
			names[i] = strings.Join(place[len(place)-depths[i]:], "-")
			uses[names[i]]++
		}
		for i, place := range places {
			if uses[names[i]] > 1 && depths[i] < len(place) {
				depths[i]++
				grown = true
			}
		}
	}
	// Places that differ in no step, such as one database under two users, are numbered.
	taken := map[string]bool{}
	for i, name := range names {
		for n := 2; taken[names[i]] || (names[i] != name && uses[names[i]] > 0); n++ {
			names[i] = fmt.Sprintf("%s-%d", name, n)
		}
		taken[names[i]] = true
	}
	return names
}
