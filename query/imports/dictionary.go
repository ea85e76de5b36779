package imports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/spelling"
	"aurum/query/knowledge"
	"aurum/query/survey"
)

// maxSuggestions bounds the rows for which a near name is looked for, since that reads every name.
const maxSuggestions = 20

// Row is one row of a dictionary. It is wire.DictionaryRow, which says what the fields mean.
type Row struct {
	Site, Source, Table, Column string
	Description, Owner, Tags    string
	Metadata                    map[string]string
	Version                     string
	Type, Comment               string
}

func (r *Row) name() string {
	name := strings.Trim(r.Site+"/"+r.Source+"/"+r.Table, "/")
	if r.Column != "" {
		name += ":" + r.Column
	}
	return cmp.Or(name, fmt.Sprintf("the row %.30q", r.Description))
}

// Dictionary plans the notes of some rows.
func (m *Importer) Dictionary(rows []Row) Plan {
	sources, seen := map[knowledge.Place]bool{}, map[knowledge.Place]*Row{}
	for id := range m.all {
		for _, id.Table = range append(names.Schemas(id.Table), "") {
			sources[knowledge.TablePlace(id)] = true
		}
	}
	for i := range rows {
		row := &rows[i]
		row.Description, row.Owner, row.Tags = norm.NFC.String(row.Description), norm.NFC.String(row.Owner), norm.NFC.String(row.Tags)
		place, reason := knowledge.Place{Site: row.Site, Source: row.Source, Table: row.Table, Column: row.Column}, ""
		if !sources[place] {
			place, reason = m.placeOf(*row)
		}
		note, readable := m.noteOf(row, place)
		switch earlier := seen[place]; {
		case reason != "":
			m.leaveOut(row.name(), reason)
		case !readable:
			m.leaveOut(row.name(), fmt.Sprintf("%.30q is no version that an export gave: empty the cell", row.Version))
		case row.Version == "" && row.Description+row.Owner+row.Tags == "" && len(note.Fields) == 0:
		case earlier == nil:
			seen[place] = row
			m.note(row.name(), note)
		case earlier.Description != row.Description || earlier.Owner != row.Owner || earlier.Tags != row.Tags || !maps.Equal(earlier.Metadata, row.Metadata):
			m.leaveOut(row.name(), "an earlier row says something else of "+place.FullName())
		}
	}
	return m.plan
}

func (m *Importer) placeOf(row Row) (_ knowledge.Place, reason string) {
	if at := strings.LastIndexAny(row.Column, ".:"); row.Table == "" && at > 0 {
		row.Table, row.Column = row.Column[:at], row.Column[at+1:]
	}
	home := m.home
	if row.Site != "" && row.Source != "" {
		home = survey.Home{Site: row.Site, Source: row.Source, Within: true}
	} else if !home.Within {
		home.Source = row.Source // only a hint, since many dictionaries name the system that the data came from
	}
	if row.Table == "" {
		return knowledge.Place{}, "it names no table"
	}
	table := catalog.TableID{Site: home.Site, Source: home.Source, Table: row.Table}
	if m.all[table] == nil {
		table = fullName(row.Table)
	}
	if m.all[table] == nil {
		table, reason = m.table(row.Table, home)
	}
	if reason != "" || row.Column == "" {
		return knowledge.TablePlace(table), reason
	}
	column, found := m.column(table, row.Column)
	if !found {
		return knowledge.Place{}, table.String() + " has no such column" + m.suggestion(table, row.Column)
	}
	return knowledge.ColumnPlace(column), ""
}

// fullName reads site/source/table.
func fullName(name string) catalog.TableID {
	site, rest, _ := strings.Cut(name, "/")
	source, table, _ := strings.Cut(rest, "/")
	return catalog.TableID{Site: site, Source: source, Table: table}
}

func (m *Importer) suggestion(table catalog.TableID, name string) string {
	if len(m.plan.Unfit) >= maxSuggestions {
		return ""
	}
	var columns []string
	for _, column := range m.all[table].Columns {
		columns = append(columns, column.Name)
	}
	if nearest, found := spelling.Nearest(name, slices.Values(columns)); found {
		return "; did you mean " + nearest + "?"
	}
	return ""
}

// noteOf returns what a row changes. Without a version it only adds. With one it holds the edits since that export,
// so that it neither undoes nor erases what others have written meanwhile.
func (m *Importer) noteOf(row *Row, place knowledge.Place) (note *knowledge.Note, readable bool) {
	note = &knowledge.Note{On: place}
	was := &knowledge.Annotation{}
	if row.Version != "" {
		digits, marked := strings.CutPrefix(row.Version, versionMark)
		stamp, err := strconv.ParseInt(digits, 10, 64)
		if !marked || err != nil {
			return note, false
		}
		note.Since, was = &stamp, m.notes.At(note.Target(), stamp)
	}
	// The CSV format keeps no carriage return, and spreadsheets no outer space.
	plain := func(text string) string {
		return norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
	}
	edited := func(cell, before string) bool {
		return plain(cell) != plain(before)
	}
	if edited(row.Description, was.Text) {
		note.Text, note.DropText = row.Description, row.Description == ""
	}
	if edited(row.Owner, was.Owner) {
		note.Owner, note.DropOwner = row.Owner, row.Owner == ""
	}
	if edited(row.Tags, joinTags(was.Tags)) {
		for tag := range strings.FieldsFuncSeq(row.Tags, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			if tag = strings.TrimSpace(tag); tag != "" {
				note.Tags = append(note.Tags, tag)
			}
		}
		note.DropTags = slices.DeleteFunc(slices.Clone(was.Tags), func(tag string) bool { return slices.Contains(note.Tags, tag) })
		note.Tags = slices.DeleteFunc(note.Tags, func(tag string) bool { return slices.Contains(was.Tags, tag) })
	}
	for _, key := range slices.Sorted(maps.Keys(row.Metadata)) {
		if edited(row.Metadata[key], was.Metadata[key]) {
			note.Fields = append(note.Fields, knowledge.Field{Key: key, Value: row.Metadata[key]})
		}
	}
	return note, true
}

// versionMark keeps a spreadsheet from rounding a version as a number.
const versionMark = "v"

func joinTags(tags []string) string { return strings.Join(tags, ", ") }

// Rows is the dictionary of some tables. A source, a schema or a family has a row only if it has a note.
func (m *Importer) Rows(holds func(catalog.TableID) bool) (rows []Row) {
	add := func(place knowledge.Place, kind catalog.Type, comment string, always bool) {
		target := knowledge.Target{On: place}
		note, stamp := cmp.Or(m.notes.Of(target), &knowledge.Annotation{}), int64(0)
		if changes := m.notes.History(target); changes != nil {
			stamp = changes[len(changes)-1].Stamp
		}
		if always || note.Entry != nil {
			rows = append(rows, Row{
				Site: place.Site, Source: place.Source, Table: place.Table, Column: place.Column, Type: string(kind), Comment: comment,
				Description: note.Text, Owner: note.Owner, Tags: joinTags(note.Tags), Metadata: note.Metadata, Version: versionMark + strconv.FormatInt(stamp, 10),
			})
		}
	}
	seen := map[catalog.TableID]bool{}
	for _, id := range slices.SortedFunc(maps.Keys(m.all), catalog.CompareTables) {
		if !holds(id) {
			continue
		}
		around := id
		for _, around.Table = range append([]string{""}, names.Schemas(id.Table)...) {
			if !seen[around] {
				seen[around] = true
				add(knowledge.TablePlace(around), "", "", false)
			}
		}
		table, single := m.all[id], !role.IsFamilyName(id.Table)
		add(knowledge.TablePlace(id), "", table.Comment, single)
		for i := range table.Columns {
			column := &table.Columns[i]
			add(knowledge.ColumnPlace(catalog.ColumnID{TableID: id, Column: column.Name}), column.Type, column.Comment, single)
		}
	}
	return rows
}
