// Package imports turns what other tools know into entries for the log: dictionaries, dbt manifests and OpenLineage
// events. It is pure. A plan holds only what differs from the log, so an import can be repeated.
package imports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"aurum/profile/catalog"
	"aurum/query/knowledge"
	"aurum/query/survey"
)

// Plan is what an import would write.
type Plan struct {
	Entries []knowledge.Entry
	// Unchanged counts what the log says already.
	Unchanged int
	Unfit     []Unfit
}

// Unfit is a part of a file that is left out.
type Unfit struct{ Name, Reason string }

// Importer makes one plan.
type Importer struct {
	site   string // that writes
	home   survey.Home
	all    map[catalog.TableID]*catalog.Table
	tables *survey.Tables
	base   knowledge.Base
	notes  knowledge.Annotations
	// proposed holds, by their gists, the notes that an owner has yet to accept or has rejected.
	proposed map[string]bool
	plan     Plan
}

// New returns an importer for which a name means a table of the site before those of others.
func New(site string, tables []*catalog.Table, base knowledge.Base) *Importer {
	m := &Importer{site: site, home: survey.Home{Site: site}, all: make(map[catalog.TableID]*catalog.Table, len(tables)), base: base, notes: base.Annotations()}
	m.proposed = map[string]bool{}
	for _, proposal := range base.NoteProposals() {
		m.proposed[proposal.Note.Gist()] = proposal.Status != knowledge.Active
	}
	ids, columns := make([]catalog.TableID, len(tables)), map[catalog.TableID][]string{}
	for i, table := range tables {
		ids[i], m.all[table.ID] = table.ID, table
	}
	m.tables = survey.NewTables(ids, func(id catalog.TableID) []string {
		if table := m.all[id]; table != nil && columns[id] == nil {
			for i := range table.Columns {
				columns[id] = append(columns[id], table.Columns[i].Name)
			}
		}
		return columns[id]
	})
	return m
}

// Within makes every name mean a table of one source.
func (m *Importer) Within(source knowledge.Place) {
	m.home = survey.Home{Site: source.Site, Source: source.Source, Within: true}
}

func (m *Importer) leaveOut(name, reason string) {
	m.plan.Unfit = append(m.plan.Unfit, Unfit{name, reason})
}

// table gives the reason if a name does not mean exactly one.
func (m *Importer) table(name string, home survey.Home) (_ catalog.TableID, reason string) {
	found := m.tables.Match(name, home)
	if len(found) == 0 {
		found = m.tables.Match(strings.ReplaceAll(strings.TrimRight(norm.NFKC.String(name), ".:"), " ", "_"), home)
	}
	switch len(found) {
	case 0:
		return catalog.TableID{}, "there is no such table"
	case 1:
		return found[0], ""
	}
	slices.SortFunc(found, catalog.CompareTables)
	return catalog.TableID{}, fmt.Sprintf("%d tables have that name, such as %s and %s", len(found), found[0], found[1])
}

// column also takes Order Date for order_date, if only one column is spelt so.
func (m *Importer) column(table catalog.TableID, name string) (catalog.ColumnID, bool) {
	if column, found := m.tables.Column(table, name); found {
		return column, true
	}
	var fits []string
	for wanted, i := letters(name), 0; i < len(m.all[table].Columns) && wanted != ""; i++ {
		if own := m.all[table].Columns[i].Name; letters(own) == wanted {
			fits = append(fits, own)
		}
	}
	return catalog.ColumnID{TableID: table, Column: cmp.Or(fits...)}, len(fits) == 1
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-\"`[]", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.TrimRight(norm.NFKC.String(name), ".:"))
}

// note plans a note, unless it says nothing or nothing new.
func (m *Importer) note(name string, note *knowledge.Note) {
	switch {
	case note.Text == "" && note.Owner == "" && len(note.Tags)+len(note.Fields)+len(note.DropTags) == 0 && !note.DropText && !note.DropOwner:
		if note.Since != nil && *note.Since != 0 { // a note that was exported, and not edited
			m.plan.Unchanged++
		}
	case !m.notes.Alters(note), m.proposed[note.Gist()]:
		m.plan.Unchanged++
	default:
		err := cmp.Or(note.Check(), m.notes.CheckRoom(note))
		if err == nil && note.Since != nil {
			err, note.Since = m.notes.CheckConflict(note), nil
		}
		if err != nil {
			m.leaveOut(name, err.Error())
		} else {
			m.plan.Entries = append(m.plan.Entries, knowledge.Entry{Note: note})
		}
	}
}

// flows holds those of one project or job, by what they make.
type flows map[catalog.TableID]knowledge.Flow

// standingFlows sorts the log's flows by their project or job.
func (m *Importer) standingFlows() map[string]flows {
	all := map[string]flows{}
	for _, flow := range m.base.Flows() {
		if all[flow.By] == nil {
			all[flow.By] = flows{}
		}
		all[flow.By][flow.ID] = flow
	}
	return all
}

// replaceFlows plans the entries that turn one set into another.
func (m *Importer) replaceFlows(before, after flows) {
	for _, id := range sortedIDs(after) {
		flow := after[id]
		if err := flow.Check(); err != nil {
			m.leaveOut(id.Table, err.Error())
		} else if fmt.Sprint(flow) == fmt.Sprint(before[id]) { // the log does not tell an empty list from none
			m.plan.Unchanged++
		} else {
			m.flow(&flow)
		}
	}
	for _, id := range sortedIDs(before) {
		if _, stays := after[id]; !stays {
			drop := knowledge.Flow{ViewRecord: knowledge.ViewRecord{ID: id, Drop: true}, Kind: before[id].Kind, By: before[id].By}
			m.flow(&drop)
		}
	}
}

// flow plans a flow, unless another site curates the table that it makes.
func (m *Importer) flow(flow *knowledge.Flow) {
	entry := knowledge.Entry{Site: m.site, Flow: flow}
	if err := m.base.CheckRight(&entry); err != nil {
		m.leaveOut("the lineage of "+flow.ID.Table, err.Error())
	} else {
		m.plan.Entries = append(m.plan.Entries, entry)
	}
}

func sortedIDs(set flows) []catalog.TableID {
	return slices.SortedFunc(maps.Keys(set), catalog.CompareTables)
}

// tidy sorts a flow's tables, and leaves out the one that it makes: an incremental load reads that too.
func tidy(flow *knowledge.Flow) {
	others := func(ids []catalog.TableID) []catalog.TableID {
		ids = slices.Compact(slices.SortedFunc(slices.Values(ids), catalog.CompareTables))
		return slices.DeleteFunc(ids, func(id catalog.TableID) bool { return id == flow.ID })
	}
	own := func(column catalog.ColumnID) bool { return column.TableID == flow.ID }
	flow.Uses, flow.Opaque, flow.Conditions = others(flow.Uses), others(flow.Opaque), slices.DeleteFunc(flow.Conditions, own)
	for i := range flow.Columns {
		flow.Columns[i].Origins = slices.DeleteFunc(flow.Columns[i].Origins, own)
	}
}
