package query

import (
	"context"
	"errors"
	"slices"
	"sync"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/knowledge"
)

func (e *Engine) overlayNotes() {
	e.notes = sync.OnceValue(e.base.Annotations)
	e.views = sync.OnceValue(e.base.Views)
	e.words = e.words.WithNotes(e.noteTexts)
}

// Notes returns every present note, including those whose target is not in the snapshot.
func (e *Engine) Notes() knowledge.Annotations {
	if e.notes == nil {
		return knowledge.Annotations{}
	}
	return e.notes()
}

// NoteOn returns the present note of a source, a table or a column, or nil.
func (e *Engine) NoteOn(place knowledge.Place) *knowledge.Annotation {
	return e.Notes().Of(knowledge.Target{On: place})
}

// noteOnEdge also looks at a composite key's further pairs, since a rebuild may put another pair first.
func (e *Engine) noteOnEdge(edge *Edge) *knowledge.Annotation {
	if e.notes == nil {
		return nil
	}
	of := func(pair ColumnPair) *knowledge.Annotation {
		return e.notes().Of(knowledge.Target{On: knowledge.ColumnPlace(pair.From), To: knowledge.ColumnPlace(pair.To)})
	}
	note := of(ColumnPair{From: edge.From, To: edge.To})
	for i := 0; note == nil && i < len(edge.Also); i++ {
		note = of(edge.Also[i])
	}
	return note
}

// noteTexts gives a table its source's note too, and a column the notes on its edges.
func (e *Engine) noteTexts(grain drs.Grain) map[uint32][]string {
	texts := map[uint32][]string{}
	if grain == drs.Tables {
		for number, table := range e.Catalog().Tables {
			place := knowledge.TablePlace(table.ID)
			for _, note := range [...]*knowledge.Annotation{e.NoteOn(place), e.NoteOn(place.SourcePlace())} {
				if note != nil {
					texts[uint32(number)] = append(texts[uint32(number)], note.Texts()...)
				}
			}
		}
		return texts
	}
	for _, note := range e.Notes().All() {
		for _, end := range [...]knowledge.Place{note.On, note.To} {
			if column, found := e.Catalog().FindColumn(end.ColumnID()); found && end.Column != "" {
				texts[column] = append(texts[column], note.Texts()...)
			}
		}
	}
	e.addInheritedTexts(texts)
	return texts
}

// Holds reports whether a source, a table or a column is in the snapshot.
func (e *Engine) Holds(place knowledge.Place) (found bool) {
	switch {
	case place.Column != "":
		_, found = e.Catalog().FindColumn(place.ColumnID())
	case place.Table != "":
		_, found = e.Catalog().FindTable(place.TableID())
	default:
		found = slices.ContainsFunc(e.Catalog().Tables, func(t *catalog.Table) bool { return knowledge.TablePlace(t.ID).SourcePlace() == place })
	}
	return found
}

// ResolveSource returns the source that a name stands for. Its error is a *NameError.
func (e *Engine) ResolveSource(name string) (knowledge.Place, error) {
	table, err := e.names.Source(name)
	if err != nil {
		return knowledge.Place{}, err
	}
	return knowledge.TablePlace(e.Catalog().Tables[table].ID).SourcePlace(), nil
}

// ResolvePlace returns the table that a name stands for, or else the column, or else the source. Its error is a *NameError.
func (e *Engine) ResolvePlace(name string) (knowledge.Place, error) {
	id, isTable, err := e.names.TableOrColumn(name)
	switch {
	case err == nil && isTable:
		return knowledge.TablePlace(e.Catalog().Tables[id].ID), nil
	case err == nil:
		return knowledge.ColumnPlace(e.Catalog().ColumnID(id)), nil
	case isUnknownName(err):
		if source, sourceErr := e.ResolveSource(name); !isUnknownName(sourceErr) {
			return source, sourceErr
		}
	}
	return knowledge.Place{}, err
}

func isUnknownName(err error) bool {
	fault, ok := errors.AsType[*NameError](err)
	return ok && fault.MatchCount == 0
}

// MayHaveEdge reports whether an edge of any kind and weight joins two columns, or could lie in a part of the graph
// that is out of reach.
func (e *Engine) MayHaveEdge(ctx context.Context, a, b knowledge.Place) (bool, error) {
	from, hasFrom := e.Catalog().FindColumn(a.ColumnID())
	to, hasTo := e.Catalog().FindColumn(b.ColumnID())
	if !hasFrom || !hasTo {
		return false, nil
	}
	sought := func(pair ColumnPair) bool {
		return pair == ColumnPair{From: a.ColumnID(), To: b.ColumnID()} || pair == ColumnPair{From: b.ColumnID(), To: a.ColumnID()}
	}
	found := false
	// A composite key's edge may start at any column of the table.
	var columns []lshshard.Node
	table, _ := e.Catalog().FindTable(a.TableID())
	for column, end := e.Catalog().ColumnsOf(table); column < end; column++ {
		columns = append(columns, column)
	}
	for kind := range lshshard.KindCount {
		starts := []lshshard.Node{from}
		if kind == lshshard.PKFK {
			starts = columns
		}
		missing, err := e.graph.Expand(ctx, starts, relationOf(kind, new(0.0)), func(edge lshshard.Edge) error {
			found = found || edge.From == from && edge.To == to || slices.ContainsFunc(e.furtherPairs(edge), sought)
			return nil
		})
		if err != nil || found || len(missing) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
