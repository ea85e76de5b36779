package snapshot

import (
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/knowledge"
)

// Verdict is what curators have said of a table.
type Verdict string

// The verdicts are tags. A table without one has the empty verdict.
const (
	Certified  Verdict = "certified"
	Deprecated Verdict = "deprecated"
)

// Standing orders tables by how gladly a person would use them.
type Standing int

// The standings. A verdict overrules what a table was judged to be.
const (
	OutOfUse Standing = iota - 2
	Derived
	Ordinary
	Trusted
)

// verdicts gathers those of all notes. With both tags a place is deprecated.
func verdicts(notes knowledge.Annotations) map[knowledge.Place]Verdict {
	found := map[knowledge.Place]Verdict{}
	for _, note := range notes.Where(func(note *knowledge.Annotation) bool { return len(note.Tags) > 0 }) {
		for _, tag := range note.Tags {
			verdict, on := Verdict(strings.ToLower(tag)), note.On
			if on.Column == "" && (verdict == Deprecated || verdict == Certified && found[on] == "") {
				found[on] = verdict
			}
		}
	}
	return found
}

// HasVerdicts reports whether anything is certified or deprecated.
func (c *Curation) HasVerdicts() bool { return len(c.verdicts()) > 0 }

// VerdictOn returns the verdict on a table, or else on the nearest schema around it, or else on its source.
func (c *Curation) VerdictOn(id catalog.TableID) Verdict {
	all, place := c.verdicts(), knowledge.TablePlace(id)
	if verdict := all[place]; verdict != "" || len(all) == 0 {
		return verdict
	}
	if place.Table = c.familyOf()[id]; place.Table != "" && all[place] != "" {
		return all[place]
	}
	for _, place.Table = range names.Schemas(id.Table) {
		if verdict := all[place]; verdict != "" {
			return verdict
		}
	}
	return all[place.SourcePlace()]
}

// Standing returns a table's standing.
func (s *Snapshot) Standing(table uint32) Standing {
	switch verdict := s.VerdictOn(s.Catalog.Tables[table].ID); {
	case verdict == Certified:
		return Trusted
	case verdict == Deprecated:
		return OutOfUse
	case s.Roles.Derived(table):
		return Derived
	}
	return Ordinary
}
