// Package query answers questions about one snapshot of the graph.
package query

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/values"
	"aurum/query/gindex"
	"aurum/query/internal/naming"
	"aurum/query/internal/related"
	"aurum/query/internal/search"
	"aurum/query/knowledge"
	"aurum/query/srql"
)

// Limits on running a program. Those on its text are in package srql.
const (
	MaxCallDepth  = 64         // functions calling one another
	MaxSteps      = 1_000_000  // expressions evaluated
	MaxListLength = 100_000    // items of one list
	MaxHeld       = 10_000_000 // items and origins in all the sets of one query
	MaxResults    = 100_000    // rows of an answer; the rest is cut, and the answer says so
	MaxHops       = gindex.MaxHops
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
	// Signatures gives the sketches that Catalog has dropped.
	Signatures Signatures
	// Further completes the edges of composite keys.
	Further composite.Further
	// Unprobed lists the sites whose probes are out of date. Any use of overlap or pkfk edges reports them as gaps.
	Unprobed []string
}

// Signatures reads a table's whole signature from this member's disk.
type Signatures interface {
	Signature(ctx context.Context, table uint32) (*catalog.Table, error)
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

// NameError is an unknown or ambiguous name of a table or a column.
type NameError = naming.NameError

// Engine answers from one snapshot. It is safe for concurrent use.
type Engine struct {
	snapshot   Snapshot
	graph      *gindex.Graph
	names      *naming.Index
	words      *search.Index
	primitives map[string]primitive
	copies     func() *related.Copies
	families   *familyCache
	topics     *topicCache
	unions     *unionCache
	// base lies over the snapshot: see With.
	base     knowledge.Base
	notes    func() knowledge.Annotations // nil without a knowledge base
	views    func() knowledge.Views       // nil without a knowledge base
	overlaid *atomic.Pointer[Engine]
}

// New returns an engine at once; its indexes are built when first needed.
func New(snapshot Snapshot) *Engine {
	e := &Engine{
		snapshot:   snapshot,
		graph:      &gindex.Graph{Catalog: snapshot.Catalog, Classes: snapshot.Classes, Reader: snapshot.Graph},
		names:      naming.New(snapshot.Catalog),
		words:      search.New(snapshot.Catalog),
		primitives: map[string]primitive{},
		families:   &familyCache{},
		topics:     &topicCache{},
		unions:     &unionCache{},
		overlaid:   &atomic.Pointer[Engine]{},
		copies:     sync.OnceValue(func() *related.Copies { return related.NewCopies(snapshot.Catalog, snapshot.Classes) }),
	}
	for _, p := range registry() {
		e.primitives[p.name] = p
	}
	return e
}

// Number returns the snapshot's number.
func (e *Engine) Number() uint64 { return e.snapshot.Number }

// Catalog returns the snapshot's tables and columns.
func (e *Engine) Catalog() *catalog.Catalog { return e.snapshot.Catalog }

// ResolveTable returns the number of the table that a name stands for. Its error is a *NameError.
func (e *Engine) ResolveTable(name string) (uint32, error) { return e.names.Table(name) }

// ResolveColumn returns the number of the column that a name stands for. Its error is a *NameError.
func (e *Engine) ResolveColumn(name string) (uint32, error) { return e.names.Column(name) }

// Query runs an SRQL program. A fault in it is an *srql.Error, and a name that cannot be resolved is a *NameError.
func (e *Engine) Query(ctx context.Context, program string, options Options) (*Result, error) {
	switch options.Type {
	case "", ColumnsResult, TablesResult, PathsResult:
	default:
		return nil, fmt.Errorf("unknown view %q: use columns, tables or paths", options.Type)
	}
	parsed, err := srql.Parse(program)
	if err != nil {
		return nil, err
	}
	r := newRun(e, parsed)
	r.learn(options.Vocabulary)
	last, err := r.block(ctx, parsed.Statements, r.globals)
	if err != nil {
		return nil, err
	}
	set, err := r.set(ctx, last)
	if err != nil {
		return nil, err
	}
	result, err := e.present(ctx, set, options)
	if err != nil {
		return nil, r.placeRankingError(last.at, err)
	}
	result.Gaps = r.gaps.sorted()
	return result, nil
}
