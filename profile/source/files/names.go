package files

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"aurum/profile/filetype"
)

const hiveNull = "__HIVE_DEFAULT_PARTITION__"

var (
	// The digit keeps part-numbers.csv a table of its own.
	partName = regexp.MustCompile(`^part[-.]([mr]-)?\d`)
	// exportName is how Athena and Trino, Hive, Glue and Redshift name parts. Redshift's follow a prefix of the user's.
	exportName    = regexp.MustCompile(`^(?:\d{8}_\d{6}_\d{5}_[a-z\d]{5}[-_]|00\d{4}_\d+(?:$|[_.])|run-.+-part-(?:block-\d+-)?r-\d{5}|(.*?)[-_]?\d{4}_part_\d\d+(?:$|\.))`)
	partitionName = regexp.MustCompile(`^([\pL\pN_%.-]+)=(.*)$`)
	markerName    = regexp.MustCompile(`(^|/)(_temporary|_spark_metadata|_delta_log)/|(^|/)_(SUCCESS|(common_)?metadata|(started|committed)_\w+)$|(\.crc|_\$folder\$)$`)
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

// placeOfPart returns the table that a file would be part of, which is "." for the store's own folder.
func placeOfPart(name string) (table string, keys []partitionKey, isPart bool) {
	for table = path.Dir(name); ; table = path.Dir(table) {
		match := partitionName.FindStringSubmatch(path.Base(table))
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
	if len(keys) > 0 || partName.MatchString(path.Base(name)) {
		return table, unpadded(keys), true
	}
	if base := path.Base(name); strings.Contains(base, "0") {
		if match := exportName.FindStringSubmatch(base); match != nil {
			return path.Join(table, match[1]), nil, true
		}
	}
	return table, nil, false
}

// isExported reports a part that only its own name makes one, and that may therefore be set aside by that name.
func isExported(name string) bool {
	_, keys, isPart := placeOfPart(name)
	return isPart && len(keys) == 0 && !partName.MatchString(path.Base(name))
}

var calendarKey = regexp.MustCompile(`(?i)(^|[_.-])(month|mon|mm?|day|dd?|doy|week|wk|ww|quarter|hour|hr|hh?|minute|min|monat|tag|woche|stunde|mois|jour|mes|dia|hora)$`)

// unpadded reads month=09 as 9. Other keys keep their zeros, as store=007 is a code.
func unpadded(keys []partitionKey) []partitionKey {
	const longest = len("001")
	for i, key := range keys {
		if len(key.value) <= longest && strings.HasPrefix(key.value, "0") && strings.Trim(key.value, "0123456789") == "" && calendarKey.MatchString(key.name) {
			keys[i].value = cmp.Or(strings.TrimLeft(key.value, "0"), "0")
		}
	}
	return keys
}

// unescape leaves alone text that was not escaped, such as 50%.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && strings.ToValidUTF8(plain, "") == plain {
		return plain
	}
	return text
}
