// Package query answers questions about one snapshot of the graph.
// Engine is only the way in: each kind of answer is worked out in one package under internal.
package query

import (
	"context"
	"slices"
	"sync/atomic"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/query/internal/eval"
	"aurum/query/internal/guest"
	"aurum/query/internal/joins"
	"aurum/query/internal/naming"
	"aurum/query/internal/overlay"
	"aurum/query/internal/rank"
	"aurum/query/internal/search"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/tables"
	"aurum/query/internal/topic"
	"aurum/query/internal/union"
	"aurum/query/internal/verify"
	"aurum/query/joinsql"
	"aurum/query/knowledge"
	"aurum/query/srql"
)

// Engine answers from one snapshot. It is safe for concurrent use.
type Engine struct {
	snapshot.Curation
	indexes eval.Indexes
	// built is the snapshot as it was built. That of the indexes has decisions and exact counts laid over its edges.
	built    *Snapshot
	topics   *lazy[groupedTopics]
	overlaid *atomic.Pointer[Engine] // the last result of With
}

type groupedTopics struct {
	all  Topic
	gaps []Gap
}

// New returns an engine at once; its indexes are built when first needed.
func New(built Snapshot) *Engine {
	if built.Roles == nil {
		built.Roles = role.New(built.Catalog, nil)
	}
	built.Usage = snapshot.NewUsage(built.Catalog, built.Surveys)
	s, unions := built.With(knowledge.Base{}), &lazy[*union.Index]{}
	names := naming.New(s.Catalog)
	indexes := eval.Indexes{
		Snapshot: overlay.Apply(s, nil), Names: names, Ranks: rank.New(s, names), Words: search.New(s.Catalog), Tables: tables.New(s.Catalog, s.Classes),
		Unions: func(ctx context.Context) (*union.Index, error) {
			return unions.get(ctx, func(ctx context.Context) (*union.Index, bool, error) {
				index, err := union.NewIndex(ctx, s.Catalog)
				return index, true, err
			})
		},
	}
	return &Engine{s.Curation, indexes, s, &lazy[groupedTopics]{}, &atomic.Pointer[Engine]{}}
}

// With returns the snapshot's engine with a knowledge base laid over it, so that what people wrote takes effect at once.
// The result is kept until the base changes.
func (e *Engine) With(base knowledge.Base) *Engine {
	if len(base.Entries) == 0 {
		return e
	}
	if last := e.overlaid.Load(); last != nil && last.Knowledge().Same(base) {
		return last
	}
	next := *e
	next.built = e.built.With(base)
	next.Curation = next.built.Curation
	next.indexes.Snapshot = overlay.WithVerdicts(overlay.Apply(next.built, verify.Corrections(next.built)))
	next.indexes.Words, next.indexes.Ranks = e.indexes.Words.WithNotes(next.built), e.indexes.Ranks.WithNotes(next.built)
	e.overlaid.Store(&next)
	return &next
}

// WithGuest returns an engine, for one question, that has the tables of a brought file too.
func (e *Engine) WithGuest(ctx context.Context, brought Guest) (*Engine, error) {
	both, err := guest.Over(ctx, e.built, brought)
	if err != nil {
		return nil, err
	}
	return New(both).With(e.Knowledge()), nil
}

// Number returns the snapshot's number.
func (e *Engine) Number() uint64 { return e.built.Number }

// Catalog returns the snapshot's tables and columns.
func (e *Engine) Catalog() *catalog.Catalog { return e.built.Catalog }

// Names resolves typed names, and gives the names to show.
func (e *Engine) Names() *naming.Index { return e.indexes.Names }

// FamilyOf returns a table's family, or nil. It is shared, and must not be changed.
func (e *Engine) FamilyOf(id catalog.TableID) *role.Family {
	if table, found := e.Catalog().FindTable(id); found {
		return e.built.Roles.Family(table)
	}
	return nil
}

// Query runs an SRQL program. A fault in it is an *srql.Error, and a name that cannot be resolved is a *NameError.
func (e *Engine) Query(ctx context.Context, program string, options Options) (*Result, error) {
	parsed, err := srql.Parse(program)
	if err != nil {
		return nil, err
	}
	return eval.Run(ctx, e.indexes, parsed, options)
}

// Search ranks the tables that answer a question in plain words.
func (e *Engine) Search(ctx context.Context, request SearchRequest, vocabulary Vocabulary) (*rank.Results, []Gap, error) {
	r := e.indexes.Snapshot.NewReader()
	request.Glossary, request.Model = vocabulary.Glossary, vocabulary.Model
	found, err := e.indexes.Ranks.Tables(ctx, r, request)
	if err == nil && vocabulary.ModelDoubt != "" {
		found.Warnings = append(found.Warnings, vocabulary.ModelDoubt)
	}
	return found, r.Gaps(), err
}

// List keeps those of the tables that a listing asks for. It reuses the slice.
func (e *Engine) List(among []uint32, listing Listing) []uint32 {
	return rank.List(e.indexes.Snapshot, among, listing)
}

// LabelsOf returns the tags and owners of a table, of its columns, and of its schemas and source.
func (e *Engine) LabelsOf(table uint32) snapshot.Labels { return e.built.LabelsOf(table) }

// Texts lists what a sentence model must read.
func (e *Engine) Texts() []string { return e.indexes.Ranks.Texts() }

// Similar lists the tables that hold the same kind of rows as one.
func (e *Engine) Similar(ctx context.Context, table catalog.TableID, options Options) (*Result, error) {
	result, err := e.Query(ctx, "unionable("+srql.Quote(table.String())+")", options)
	if err == nil {
		result.Items = slices.DeleteFunc(result.Items, func(item Item) bool { return item.Score < union.MinSimilarity })
	}
	return result, err
}

// Copies lists a table's copies and near copies.
func (e *Engine) Copies(ctx context.Context, table catalog.TableID, options Options) (*Result, error) {
	return e.Query(ctx, "duplicates("+srql.Quote(table.String())+")", options)
}

// Topics returns the whole catalog as a topic without a label. It is shared, and must not be changed.
func (e *Engine) Topics(ctx context.Context) (Topic, []Gap, error) {
	grouped, err := e.topics.get(ctx, func(ctx context.Context) (groupedTopics, bool, error) {
		r := e.indexes.Snapshot.NewReader()
		all, err := topic.Group(ctx, r)
		return groupedTopics{all, r.Gaps()}, !r.Unreachable, err
	})
	return grouped.all, slices.Clone(grouped.gaps), err
}

// Prepare builds the indexes that the first questions would wait for.
func (e *Engine) Prepare(ctx context.Context) {
	ctx = context.WithValue(ctx, unasked{}, true)
	e.indexes.Ranks.Prepare()
	_, _, _ = e.Topics(ctx) // what fails is built again when it is asked for
	_, _ = e.indexes.Unions(ctx)
}

// Edges streams the edges between columns, kind by kind, each pair once. The To of a join is the key.
func (e *Engine) Edges(ctx context.Context, filter EdgeFilter, visit func(Hop) error) ([]Gap, error) {
	r := e.indexes.Snapshot.NewReader()
	err := joins.List(ctx, r, filter, visit)
	return r.Gaps(), err
}

// Joins lists the keys that join a table, as hops that leave it.
func (e *Engine) Joins(ctx context.Context, table uint32, guesses bool) ([]Hop, []Gap, error) {
	r := e.indexes.Snapshot.NewReader()
	hops, err := joins.OfTable(ctx, r, table, guesses)
	return hops, r.Gaps(), err
}

// JoinsOfAll visits the believed keys of many tables, in no order, as hops that leave them.
func (e *Engine) JoinsOfAll(ctx context.Context, tables []uint32, visit func(Hop)) ([]Gap, error) {
	r := e.indexes.Snapshot.NewReader()
	err := joins.Touching(ctx, r, tables, visit)
	return r.Gaps(), err
}

// Count gives hops the match rates of their rows, as far as their sites can count them now.
func (e *Engine) Count(ctx context.Context, hops []Hop) { joins.Count(ctx, e.indexes.Snapshot, hops) }

// SQLWriter returns a function that writes the paths of one answer as statements.
func (e *Engine) SQLWriter(sites joins.Sites, dialect joinsql.Dialect, mayRun bool) func(joins.Path) joinsql.SQL {
	return joins.SQLWriter(e.Catalog(), sites, dialect, mayRun)
}

// CountRows replaces the estimate of a path's rows by a count, if it joins small files that the built-in engine may read.
func (e *Engine) CountRows(ctx context.Context, sites joins.Sites, path *Path, count func(context.Context, string) (int64, error)) {
	joins.CountRows(ctx, e.Catalog(), sites, &path.Path, count)
}

// Doubtful returns the inferred joins that most need a curator's eye.
func (e *Engine) Doubtful(ctx context.Context, count int) ([]Hop, []Gap, error) {
	r := e.indexes.Snapshot.NewReader()
	hops, err := joins.Doubtful(ctx, r, count)
	return hops, r.Gaps(), err
}

// MayHaveEdge reports whether an edge of any kind and weight joins two columns, or could lie out of reach.
func (e *Engine) MayHaveEdge(ctx context.Context, a, b knowledge.Place) (bool, error) {
	return joins.MayHaveEdge(ctx, e.indexes.Snapshot.NewReader(), joins.Pair{From: a.ColumnID(), To: b.ColumnID()})
}

// Verify counts the values behind the edges of one table or, if that is nil, of all.
func (e *Engine) Verify(ctx context.Context, table *uint32) (*Verification, error) {
	return verify.Run(ctx, e.built, table)
}

// OrphanHashes returns the hashes of up to most of a column's values that a key lacks.
func (e *Engine) OrphanHashes(ctx context.Context, column, key catalog.ColumnID, most int) ([]uint64, error) {
	return verify.OrphanHashes(ctx, e.built, column, key, most)
}
