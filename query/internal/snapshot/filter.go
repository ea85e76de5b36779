package snapshot

import (
	"slices"
	"strings"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/knowledge"
)

// The kinds of table, beside the roles.
const (
	familyKind = "family"
	viewKind   = "view"
)

// TableKinds lists the kinds of table. Each has one role, and may also be a view or one of a family.
func TableKinds() []string {
	return []string{string(role.Original), string(role.Copy), string(role.Summary), string(role.Lookup), familyKind, viewKind}
}

// Choice is the names that a property may have, in any letter case. Nil allows any.
type Choice map[string]bool // in small letters

// Only is the choice of one name, or of any if the name is empty.
func Only(name string) Choice {
	if name == "" {
		return nil
	}
	return Choice{strings.ToLower(name): true}
}

// Allows reports whether any of the names is chosen.
func (c Choice) Allows(names ...string) bool {
	return c == nil || slices.ContainsFunc(names, func(name string) bool { return c[strings.ToLower(name)] })
}

// Filter narrows tables by where they are, what they are, and what curators said of them.
type Filter struct{ Sites, Sources, Kinds, Tags, Owners Choice }

// Labels are the tags and owners of some notes.
type Labels struct{ Tags, Owners []string }

func (l *Labels) add(note *knowledge.Annotation) {
	if note == nil {
		return
	}
	if note.Owner != "" && !slices.Contains(l.Owners, note.Owner) {
		l.Owners = append(l.Owners, note.Owner)
	}
	for _, tag := range note.Tags {
		if !slices.Contains(l.Tags, tag) {
			l.Tags = append(l.Tags, tag)
		}
	}
}

// NotesAround returns the notes of a table, its family, its schemas and its source, nearest first.
func (c *Curation) NotesAround(id catalog.TableID) (notes []*knowledge.Annotation) {
	if len(c.base.Entries) == 0 {
		return nil
	}
	place := knowledge.TablePlace(id)
	around := slices.Concat([]string{id.Table}, names.Schemas(id.Table), []string{""})
	if family := c.familyOf()[id]; family != "" {
		around = slices.Insert(around, 1, family)
	}
	for _, place.Table = range around {
		if note := c.notes().Of(knowledge.Target{On: place}); note != nil {
			notes = append(notes, note)
		}
	}
	return notes
}

// labelsOf gives each table the labels of the notes around it, and of those on its columns.
func (s *Snapshot) labelsOf() map[uint32]Labels {
	all := map[uint32]Labels{}
	add := func(table uint32, note *knowledge.Annotation) {
		labels := all[table]
		labels.add(note)
		all[table] = labels
	}
	for table, t := range s.Catalog.Tables {
		for _, note := range s.NotesAround(t.ID) {
			add(uint32(table), note)
		}
	}
	for _, note := range s.Notes().All() {
		if table, found := s.Catalog.FindTable(note.On.TableID()); found && !note.IsEdge() {
			add(table, note)
		}
		for _, member := range s.Members(note.On) {
			add(member, note)
		}
	}
	return all
}

// LabelsOf returns the labels of a table, of its columns, and of its schemas and source. They must not be changed.
func (s *Snapshot) LabelsOf(table uint32) Labels { return s.labels()[table] }

// KindsOf returns the kinds of a table.
func (s *Snapshot) KindsOf(table uint32) []string {
	kinds := []string{string(s.Roles.Kind(table))}
	if s.Roles.Family(table) != nil {
		kinds = append(kinds, familyKind)
	}
	if view := s.Views().Of(s.Catalog.Tables[table].ID); view != nil && view.Kind.IsView() {
		kinds = append(kinds, viewKind)
	}
	return kinds
}

// Passes reports whether a table has all that the filter asks.
func (s *Snapshot) Passes(table uint32, f *Filter) bool {
	id := s.Catalog.Tables[table].ID
	return f.Sites.Allows(id.Site) && f.Sources.Allows(id.Source) && (f.Kinds == nil || f.Kinds.Allows(s.KindsOf(table)...)) &&
		(f.Tags == nil || f.Tags.Allows(s.LabelsOf(table).Tags...)) && (f.Owners == nil || f.Owners.Allows(s.LabelsOf(table).Owners...))
}

// ColumnPasses is Passes for a column, which does not have the labels of its table's other columns.
func (s *Snapshot) ColumnPasses(column uint32, f *Filter) bool {
	if passes := s.Passes(s.Catalog.TableOf(column), f); !passes || f.Tags == nil && f.Owners == nil {
		return passes
	}
	var labels Labels
	id := s.Catalog.ColumnID(column)
	for _, note := range append(s.NotesAround(id.TableID), s.NoteOn(knowledge.ColumnPlace(id))) {
		labels.add(note)
	}
	return f.Tags.Allows(labels.Tags...) && f.Owners.Allows(labels.Owners...)
}
