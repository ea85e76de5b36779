package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"aurum/agent/api"
	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/gindex"
	"aurum/query/joinsql"
)

const (
	pathOpenShare    = 0.1 // of the time to build
	pathBytesPerEdge = 16
)

// pathIndex is the graph as a lone agent reads it from its snapshot file.
type pathIndex struct{ *gindex.Graph }

func buildPathIndex(env Env, graph *pathGraph) (pathIndex, []Figure, error) {
	const epoch = 1
	cat, dir := graph.catalog(), filepath.Join(env.Dir, "snapshots")
	classes := lshshard.NewClasses(cat)
	edges := graph.partitioned(classes)
	once := env
	once.Runs = 1 // building sorts the edges in place, so a second time would be easier
	built, err := once.race(func() error {
		_, err := gindex.NewStore(dir).Write(epoch, edges)
		return err
	})
	if err != nil {
		return pathIndex{}, nil, err
	}
	runtime.GC() // the build's garbage is no part of opening
	var own *gindex.Partitions
	opened, err := env.race(func() (err error) {
		own, _, err = gindex.NewStore(dir).Partitions(epoch)
		return err
	})
	if err != nil {
		return pathIndex{}, nil, err
	}
	file, err := os.Stat(filepath.Join(dir, fmt.Sprint(epoch)))
	if err != nil {
		return pathIndex{}, nil, err
	}
	build, open, perEdge := built[0].Seconds(), opened[0].Seconds(), float64(file.Size())/float64(2*len(graph.pairs))
	index := pathIndex{&gindex.Graph{Catalog: cat, Classes: classes, Reader: &gindex.Scatter{PartitionOf: classes.PartitionOf, Own: own}}}
	return index, []Figure{{
		Work:   "opening the G-Index",
		Result: fmt.Sprintf("%.3f of the time to build it (%.3g s against %.3g s)", open/build, open, build),
		Target: fmt.Sprint("at most ", pathOpenShare),
		Holds:  open/build <= pathOpenShare,
		Values: map[string]float64{"open_s": open, "build_s": build, "ratio": open / build},
	}, {
		Work:   "the size of the G-Index",
		Result: fmt.Sprintf("%.1f bytes per directed edge", perEdge),
		Target: fmt.Sprint("under ", pathBytesPerEdge),
		Holds:  perEdge < pathBytesPerEdge,
		Values: map[string]float64{"bytes": float64(file.Size()), "bytes_per_edge": perEdge},
	}}, nil
}

// pickEnds takes the ends of random walks, so that there is something to find.
func (x pathIndex) pickEnds(ctx context.Context, c pathCase, count int) ([]pathEnds, error) {
	rng := rand.New(rand.NewPCG(2, uint64(c.hops)))
	var ends []pathEnds
	for len(ends) < count {
		from := rng.Uint32N(x.Catalog.ColumnCount())
		to := from
		for range c.hops {
			near, err := x.Reader.Neighbours(ctx, gindex.Request{Nodes: []lshshard.Node{to}, Kinds: gindex.KindsOf(lshshard.PKFK)})
			if err != nil {
				return nil, err
			}
			if row := near.Links[0]; len(row) > 0 {
				to = row[rng.IntN(len(row))].To
			}
		}
		switch tables := (pathEnds{x.Catalog.TableOf(from), x.Catalog.TableOf(to)}); {
		case tables[0] == tables[1]:
		case c.tables:
			ends = append(ends, tables)
		default:
			ends = append(ends, pathEnds{from, to})
		}
	}
	return ends, nil
}

func (x pathIndex) paths(ctx context.Context, c pathCase, pair pathEnds) (gindex.PathResult, error) {
	search := gindex.PathQuery{From: pair[:1], To: pair[1:], Tables: c.tables, Hops: c.hops, Limit: cmp.Or(c.limit, query.MaxResults)}
	search.Relation[lshshard.PKFK].On, search.Relation[lshshard.PKFK].Min = true, lshshard.BelievedKey
	if c.tables {
		search.From, search.To = x.columnsOf(pair[0]), x.columnsOf(pair[1])
	}
	return x.Paths(ctx, search)
}

func (x pathIndex) columnsOf(table uint32) (columns []lshshard.Node) {
	for column, end := x.Catalog.ColumnsOf(table); column < end; column++ {
		columns = append(columns, column)
	}
	return columns
}

func (x pathIndex) samePath(served wire.Path, path pathColumns) bool {
	var named []wire.Column
	for _, hop := range served.Hops {
		named = append(named, hop.From, hop.To)
	}
	return slices.EqualFunc(named, path, func(name wire.Column, column uint32) bool {
		id := x.Catalog.ColumnID(column)
		return name.Table == id.Table && name.Column == id.Column
	})
}

// pathBackend gives the API one fixed snapshot. It has only what a query calls.
type pathBackend struct {
	api.Snapshot
	engine *query.Engine
}

func (b pathBackend) Read(_ context.Context, use func(api.Snapshot) error) error { return use(b) }

func (b pathBackend) Engine() *query.Engine         { return b.engine }
func (pathBackend) Site() string                    { return "" }
func (pathBackend) Vocabulary() query.Vocabulary    { return query.Vocabulary{} }
func (pathBackend) Stale(catalog.TableID) bool      { return false }
func (pathBackend) Doubts(catalog.TableID) []string { return nil }
func (pathBackend) Contact(catalog.TableID) string  { return "" }
func (pathBackend) Gaps() []query.Gap               { return nil }

// pathAPI asks for paths between columns by name, in SRQL, over loopback.
type pathAPI struct {
	client  *client.Client
	catalog *catalog.Catalog
}

func servePathIndex(dir string, x pathIndex) (_ pathAPI, stop func(), _ error) {
	engine := query.New(query.Snapshot{Number: 1, Catalog: x.Catalog, Classes: x.Classes, Graph: x.Reader})
	server := httptest.NewServer(api.NewGraphAPI(pathBackend{engine: engine}, api.Options{Tokens: auth.NewStore(dir)}))
	c, err := client.New(server.URL, client.Options{})
	if err != nil {
		server.Close()
		return pathAPI{}, nil, err
	}
	return pathAPI{c, x.Catalog}, server.Close, nil
}

func (a pathAPI) paths(ctx context.Context, c pathCase, pair pathEnds) (*wire.Result, error) {
	program := fmt.Sprintf("path(%q, %q, pkfkCandidate(), hops=%d, limit=%d)",
		a.catalog.ColumnID(pair[0]).String(), a.catalog.ColumnID(pair[1]).String(), c.hops, cmp.Or(c.limit, query.MaxResults))
	return a.client.Query(ctx, wire.Query{SRQL: program})
}

func (pathBackend) Place(catalog.TableID) joinsql.Place { return joinsql.Place{} }
