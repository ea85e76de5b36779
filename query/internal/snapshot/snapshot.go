// Package snapshot is what a question is answered from: one version of the graph, and what people wrote about it.
package snapshot

import (
	"context"
	"sync"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/values"
	"aurum/query/gindex"
	"aurum/query/knowledge"
)

// Snapshot is everything that a query reads.
type Snapshot struct {
	Number  uint64
	Catalog *catalog.Catalog
	Classes *lshshard.Classes
	Graph   gindex.Reader
	Key     values.Key
	Values  ValueIndex
	// Overlaps counts the values that columns share.
	Overlaps OverlapIndex
	// Exact reads whole sets of values.
	Exact ExactIndex
	// Counter counts the rows of joins. It may be nil.
	Counter JoinCounter
	// Further completes the edges of composite keys.
	Further composite.Further
	// Roles says what each table is to the others.
	Roles *role.Roles
	// Unprobed lists the sites whose probes are out of date. Any use of overlap or pkfk edges reports them as gaps.
	Unprobed []string
	// Surveys say how the sources are used. Usage follows from them.
	Surveys []knowledge.Survey
	Usage   Usage

	Curation
	labels   func() map[uint32]Labels
	families func() map[catalog.TableID][]uint32
}

// ValueIndex finds the columns that hold hashed values, at every site that it can reach.
type ValueIndex interface {
	Search(ctx context.Context, hashes []uint64) ([]ValueHit, []Gap, error)
}

// ValueHit is a column that holds a value. One that is not in the snapshot's catalog is ignored.
type ValueHit struct {
	ID    catalog.ColumnID
	Hash  int  // position among the hashes searched for
	Whole bool // a whole cell, not a word in one
}

// OverlapIndex counts shared values, at every site that it can reach.
type OverlapIndex interface {
	// Overlaps returns each site's k best columns of other tables. The column's own site counts all of its values,
	// and the others those of the sample, which is empty if the column is withheld.
	Overlaps(ctx context.Context, column catalog.ColumnID, sample []uint64, k int) ([]OverlapHit, []Gap, error)
}

// OverlapHit is a column that holds some of the values asked for. One that is not in the catalog is ignored.
type OverlapHit struct {
	ID    catalog.ColumnID
	Count int64
}

// ExactIndex reads whole sets of values, as they were when the snapshot was built.
// What a site will not or cannot give is a *verify.UncountedError.
type ExactIndex interface {
	// Stamp changes whenever a table's signature does.
	Stamp(table catalog.TableID) uint64
	// Shared counts the distinct values that two columns of one site both hold.
	Shared(ctx context.Context, a, b catalog.ColumnID) (int64, error)
	// Hashes returns the next of a column's ascending hashes, after its first skip.
	Hashes(ctx context.Context, column catalog.ColumnID, skip int64) ([]uint64, error)
}

// JoinCounter asks the sites for the rows of joins.
type JoinCounter interface {
	// Count returns an answer for each question. One that its site cannot give now is nil.
	Count(ctx context.Context, questions []JoinQuestion) []*JoinCount
}

// JoinQuestion names a join of two columns. Contained is the share of the child's distinct values that the key holds.
type JoinQuestion struct {
	Child, Key catalog.ColumnID
	Contained  float64
}

// JoinCount counts the rows of a join.
type JoinCount struct {
	// Child and Key count the rows of each side that find a match, and Rows those of the join.
	Child, Key, Rows int64
	// Exact is false for an estimate, as between two sites.
	Exact bool
	// Spelled says that the cells' spellings were compared, and Folded that more rows match without regard to letter case
	// and outer spaces. The counts are then those of such a join.
	Spelled, Folded bool
}

// With returns a copy of the snapshot that has a knowledge base.
func (s Snapshot) With(base knowledge.Base) *Snapshot {
	notes := sync.OnceValue(base.Annotations)
	s.Curation = Curation{
		base: base, notes: notes, views: sync.OnceValue(func() knowledge.Views { return base.Lineage(s.Surveys) }),
		verdicts: sync.OnceValue(func() map[knowledge.Place]Verdict { return verdicts(notes()) }),
		familyOf: sync.OnceValue(s.notedFamilies),
	}
	if s.labels = sync.OnceValue(s.labelsOf); s.families == nil {
		s.families = sync.OnceValue(s.familiesByName)
	}
	return &s
}

// Columns lists the columns of some tables.
func (s *Snapshot) Columns(tables ...uint32) (columns []uint32) {
	for _, table := range tables {
		for column, end := s.Catalog.ColumnsOf(table); column < end; column++ {
			columns = append(columns, column)
		}
	}
	return columns
}

// Curation is what people wrote, ready to be looked up.
type Curation struct {
	base     knowledge.Base
	notes    func() knowledge.Annotations
	views    func() knowledge.Views
	verdicts func() map[knowledge.Place]Verdict
	familyOf func() map[catalog.TableID]string
}

// Knowledge returns the whole knowledge base.
func (c *Curation) Knowledge() knowledge.Base { return c.base }

// Notes returns every note, including those whose target is not in the snapshot.
func (c *Curation) Notes() knowledge.Annotations { return c.notes() }

// Views returns all that is known to be made from something else, including what is not in the snapshot.
func (c *Curation) Views() knowledge.Views { return c.views() }

// NoteOn returns the note of a source, a table or a column, or else that of its family, or nil.
func (c *Curation) NoteOn(place knowledge.Place) *knowledge.Annotation {
	if own := c.notes().Of(knowledge.Target{On: place}); own != nil {
		return own
	}
	return c.FamilyNote(place)
}

// InheritedNotes returns the notes on the columns that a view's column is made from, nearest first.
func (c *Curation) InheritedNotes(place knowledge.Place) (notes []*knowledge.Annotation) {
	for _, origin := range c.Views().Ancestors(place.ColumnID()) {
		if note := c.NoteOn(knowledge.ColumnPlace(origin)); note != nil {
			notes = append(notes, note)
		}
	}
	return notes
}
