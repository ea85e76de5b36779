package api

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/query"
)

// rowKinds words one row, and several, of each kind that is left out.
var rowKinds = map[string][2]string{
	config.Titles:    {"title", "titles"},
	config.Comments:  {"comment", "comments"},
	config.Headers:   {"repeated header or line of units", "repeated headers or lines of units"},
	config.Totals:    {"total", "totals"},
	config.Notes:     {"note", "notes"},
	config.Unmatched: {"line that fits no record", "lines that fit no record"},
}

func leftOutOf(omissions source.LeftOut) (all []wire.LeftOut) {
	for _, o := range omissions {
		left, places := wire.LeftOut{Kind: o.Kind, Rows: o.Rows}, ""
		for i, line := range o.Lines {
			left.Lines = append(left.Lines, wire.Line{File: line.File, Line: line.Number})
			if places += ", "; i == 0 || o.Lines[i-1].File != line.File {
				places += strings.TrimSpace(line.File+" line") + " "
			}
			places += strconv.Itoa(line.Number)
		}
		if more := o.Rows - int64(len(o.Lines)); more > 0 {
			places += fmt.Sprintf(" and %d more", more)
		}
		several := min(o.Rows-1, 1)
		left.Text = fmt.Sprintf("%d %s (%s); `keep: [%s]` reads %s as data", o.Rows, rowKinds[o.Kind][several], strings.TrimPrefix(places, ", "), o.Kind, [...]string{"it", "them"}[several])
		all = append(all, left)
	}
	return all
}

// asOne words the setting that makes one table of a file's family.
func asOne(snapshot Snapshot, id catalog.TableID) *wire.AsOne {
	family, cat := snapshot.Engine().FamilyOf(id), snapshot.Engine().Catalog()
	_, further := cat.FindTable(catalog.TableID{Site: id.Site, Source: id.Source, Table: id.Table[:max(strings.LastIndexByte(id.Table, '#'), 0)]})
	if family == nil || further {
		return nil
	}
	pattern := family.Pattern()
	file, _, _ := strings.Cut(pattern, "#")
	words := strings.FieldsFunc(filetype.Stem(file), func(r rune) bool { return !unicode.IsLetter(r) })
	advice := &wire.AsOne{
		Text:     fmt.Sprintf("To read these %d files as one table, add this to the source %s:", len(family.Members), id.Source),
		Settings: fmt.Sprintf("tables:\n  - {name: %q, match: %q}", cmp.Or(strings.Join(words, "_"), id.Source), pattern),
	}
	var others []string
	for number, table := range cat.Tables {
		if _, member := slices.BinarySearch(family.Members, uint32(number)); !member && table.ID.Site == id.Site && table.ID.Source == id.Source && config.Matches(pattern, table.ID.Table) {
			others = append(others, table.ID.Table)
		}
	}
	if others != nil {
		advice.Settings += "  # narrow it: it also matches " + strings.Join(strings.Fields(query.List(others)), " ")
	}
	return advice
}
