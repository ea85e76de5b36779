package config

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on settings.
const (
	MaxSiteBytes   = 63  // a site's name, which travels in every gossip packet
	MaxNameBytes   = 255 // a source's name; any file name fits
	MinSecretBytes = 16
)

var urlStart = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)

// validate returns the first fault. Messages repeat no value that could be a misplaced secret.
func (c *Config) validate() error {
	return cmp.Or(
		checkName("site", c.Site, MaxSiteBytes),
		checkGiven("data_dir", c.DataDir),
		c.API.validate("api.listen"),
		c.Federation.validate(),
		c.validateMemory(),
		c.Changes.validate(),
		validateSources(c.Sources),
		validateGlossary(c.Glossary),
		validateShapes(c.Shapes),
		c.validateTrino(),
	)
}

func validateSources(sources []Source) error {
	first := map[string]int{}
	for i, source := range sources {
		key := itemKey("sources", i)
		if err := source.validate(key); err != nil {
			return err
		}
		if earlier, taken := first[source.Name]; taken {
			return keyError(key+".name", "%q is already the name of sources[%d]", source.Name, earlier)
		}
		first[source.Name] = i
	}
	return nil
}

func (c Changes) validate() error {
	if address, err := url.Parse(c.Webhook); c.Webhook != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https") {
		return keyError("changes.webhook", "expected http://… or https://…")
	}
	return nil
}

var keepsStatistics = regexp.MustCompile(`^(?i:postgres|postgresql|mysql|mariadb)://`)

func (s Source) validate(key string) error {
	switch {
	case (s.URL == "") == (s.Path == ""):
		return keyError(key, "give exactly one of url and path")
	case s.URL != "" && !urlStart.MatchString(s.URL):
		return keyError(key+".url", "expected scheme://…; a file or a folder goes under path")
	case urlStart.MatchString(s.Path):
		return keyError(key+".path", "this is a URL, which goes under url")
	case s.Queries == ServerQueries && !keepsStatistics.MatchString(s.URL):
		return keyError(key+".queries", "only PostgreSQL and MySQL keep statistics of their queries; for a folder of that name, write ./server")
	}
	err := cmp.Or(checkName(key+".name", s.Name, MaxNameBytes), checkShare(key+".share", s.Share), checkCuration(key+".curation", s.Curation),
		s.Reading.validate(key), s.Limits.validate(key))
	for i, pattern := range s.Include {
		err = cmp.Or(err, checkGiven(itemKey(key+".include", i), pattern))
	}
	for i, pattern := range s.Exclude {
		err = cmp.Or(err, checkGiven(itemKey(key+".exclude", i), pattern))
	}
	for i, table := range s.Tables {
		key := itemKey(key+".tables", i)
		err = cmp.Or(err, checkGiven(key+".name", table.Name), checkGiven(key+".match", table.Match))
		if first := slices.IndexFunc(s.Tables, func(t Table) bool { return strings.EqualFold(t.Name, table.Name) }); first < i {
			err = cmp.Or[error](err, keyError(key+".name", "%q is already the name of tables[%d]", table.Name, first))
		} else if strings.ContainsFunc(table.Name, func(r rune) bool { return r == '#' || r != '/' && forbiddenInName(r) }) {
			err = cmp.Or[error](err, keyError(key+".name", "a table's name cannot hold #, : or control characters"))
		}
	}
	for i, rule := range s.Columns {
		key := itemKey(key+".columns", i)
		err = cmp.Or(err, checkGiven(key+".match", rule.Match),
			checkGiven(key+".share", string(rule.Share)), checkShare(key+".share", rule.Share))
	}
	return err
}

func checkGiven(key, value string) error {
	if strings.TrimSpace(value) == "" {
		return keyError(key, "a value is needed")
	}
	return nil
}

func checkName(key, name string, maxBytes int) error {
	switch {
	case strings.ContainsFunc(name, forbiddenInName) || !utf8.ValidString(name):
		return keyError(key, "a name cannot hold /, : or control characters")
	case len(name) > maxBytes:
		return keyError(key, "a name has at most %d bytes", maxBytes)
	}
	return checkGiven(key, name)
}

func forbiddenInName(r rune) bool { return r == '/' || r == ':' || unicode.IsControl(r) }

func checkShare(key string, share Share) error {
	levels := []string{string(ShareExact), string(ShareSignatures), string(ShareSchema), string(ShareNone)}
	if share != "" && !slices.Contains(levels, string(share)) {
		return keyError(key, "unknown share level; %s", suggest(string(share), levels))
	}
	return nil
}

func checkCuration(key string, curation Curation) error {
	if known := []string{string(CurationAny), string(CurationOwner)}; curation != "" && !slices.Contains(known, string(curation)) {
		return keyError(key, "unknown kind of curation; %s", suggest(string(curation), known))
	}
	return nil
}

func checkAddress(key, address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return keyError(key, "expected host:port, with a port up to 65535")
	}
	return nil
}

func checkReachable(key, address string) error {
	if err := checkAddress(key, address); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() || strings.Trim(port, "0") == "" {
		return keyError(key, "expected a host and a port that other sites can reach")
	}
	return nil
}
