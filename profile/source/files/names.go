package files

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"aurum/profile/filetype"
)

const (
	deltaLog = "_delta_log"
	hiveNull = "__HIVE_DEFAULT_PARTITION__"
)

var (
	// The digit keeps part-numbers.csv a table of its own.
	partName      = regexp.MustCompile(`^part[-.]([mr]-)?\d`)
	partitionName = regexp.MustCompile(`^([\pL\pN_%.-]+)=(.*)$`)
	markerName    = regexp.MustCompile(`(^|/)(_temporary|_spark_metadata|` + deltaLog + `)/|(^|/)_(SUCCESS|(common_)?metadata|(started|committed)_\w+)$|(\.crc|_\$folder\$)$`)
)

// Hidden reports whether a path has a step that starts with a dot, or that Windows, Office or a file system left.
func Hidden(name string) bool {
	for step := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(step, ".") && step != "." && step != ".." || strings.HasPrefix(step, "~$") ||
			step == "Thumbs.db" || step == "lost+found" || step == "__MACOSX" {
			return true
		}
	}
	return false
}

// isMarker covers the bookkeeping that Hadoop and Spark leave beside parts.
func isMarker(name string) bool {
	return (strings.Contains(name, "_") || strings.HasSuffix(name, ".crc")) && markerName.MatchString(name)
}

func isArchive(name string) bool { return hasEnding(name, filetype.Endings(filetype.Zip)) }

func hasEnding(name string, endings []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// partitionKey is a column whose value a folder's name gives.
type partitionKey struct{ name, value string }

// placeOfPart returns the folder of the table that a file would be part of, which is "." for the store itself.
func placeOfPart(name string) (folder string, keys []partitionKey, isPart bool) {
	for folder = path.Dir(name); ; folder = path.Dir(folder) {
		match := partitionName.FindStringSubmatch(path.Base(folder))
		if match == nil {
			break
		}
		key := partitionKey{name: unescape(match[1])}
		if match[2] != hiveNull {
			key.value = unescape(match[2])
		}
		keys = append(keys, key)
	}
	slices.Reverse(keys)
	return folder, keys, len(keys) > 0 || partName.MatchString(path.Base(name))
}

// unescape leaves alone text that was not escaped, such as 50%.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && strings.ToValidUTF8(plain, "") == plain {
		return plain
	}
	return text
}
