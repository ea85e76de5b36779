package naming

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/names"
)

// separators are the characters after which an ending of a name may start.
const separators = "/.#:"

// fit says how well a typed name fits a real one. Only the best fits count as matches.
type fit uint8

const (
	noFit       fit = iota
	anyCase         // an ending, in another letter case
	sameCase        // an ending, in the same letter case
	exactName       // the table's or column's own name, letter for letter
	exactSource     // the same, with its source
	exactSite       // the same, with its site
)

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// lastPart returns what follows the last separator. A name and all its endings share it.
func lastPart(name string) string { return name[strings.LastIndexAny(name, separators)+1:] }

func endsWith(name, ending string) bool {
	rest, found := strings.CutSuffix(name, ending)
	return found && (rest == "" || strings.IndexByte(separators, rest[len(rest)-1]) >= 0)
}

func fitEnding(name, typed string) fit {
	switch {
	case endsWith(name, typed):
		return sameCase
	case endsWith(fold(name), fold(typed)):
		return anyCase
	default:
		return noFit
	}
}

func fitTable(id catalog.TableID, typed string) fit {
	switch typed {
	case id.String():
		return exactSite
	case id.Source + "/" + id.Table:
		return exactSource
	case id.Table:
		return exactName
	}
	best := noFit
	for _, spelling := range names.Spellings(id.Table) {
		best = max(best, fitEnding(id.Site+"/"+id.Source+"/"+spelling, typed))
	}
	return best
}

// WithoutExtension returns a file's name less its extensions, and any other table's name as it is.
func WithoutExtension(table string) string {
	file, inner, _ := strings.Cut(table, "#")
	return strings.TrimSpace(filetype.Stem(file) + " " + inner)
}
