package naming

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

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

// unnamedSheet is what Excel calls a sheet that nobody has named.
var unnamedSheet = regexp.MustCompile(`^(Sheet|Tabelle|Feuil|Hoja|Foglio|Planilha|Folha|Blad|Лист|工作表) ?1$`)

// Plain returns a table's name. That of a workbook's only sheet is the workbook's, or the source's if the workbook is one.
func (x *Index) Plain(table uint32) string {
	all := x.catalog.Tables
	id := all[table].ID
	start := names.Outer(id.Table) // what the names of its workbook's sheets start with
	book, inFile := strings.CutSuffix(start, "#")
	if !inFile {
		start, book = "", id.Source
	}
	if filetype.Of(book) != filetype.Excel && (inFile || !unnamedSheet.MatchString(id.Table)) {
		return id.Table
	}
	// The catalog is in order of source and name, so a workbook's sheets stand together, but for other sites' files of that name.
	for _, step := range [...]int{-1, 1} {
		for at := int(table) + step; at >= 0 && at < len(all) && all[at].ID.Source == id.Source && strings.HasPrefix(all[at].ID.Table, start); at += step {
			if all[at].ID.Site == id.Site {
				return id.Table
			}
		}
	}
	return book
}

func (x *Index) spellings(table uint32) []string {
	name := x.catalog.Tables[table].ID.Table
	if plain := x.Plain(table); plain != name {
		return append(names.Spellings(name), names.Spellings(plain)...)
	}
	return names.Spellings(name)
}

func (x *Index) fitTable(table uint32, typed string) fit {
	id := x.catalog.Tables[table].ID
	switch typed {
	case id.String():
		return exactSite
	case id.Source + "/" + id.Table:
		return exactSource
	case id.Table:
		return exactName
	}
	best := noFit
	for _, spelling := range x.spellings(table) {
		best = max(best, fitEnding(id.Site+"/"+id.Source+"/"+spelling, typed))
	}
	return best
}

// WithoutExtension returns a file's name less its extensions, and any other table's name as it is.
func WithoutExtension(table string) string {
	file, inner, _ := strings.Cut(table, "#")
	return strings.TrimSpace(filetype.Stem(file) + " " + inner)
}
