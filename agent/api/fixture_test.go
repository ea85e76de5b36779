package api

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/gindex"
	"aurum/query/joinsql"
)

// star is a backend with a real engine over a table "parent" and many tables "childN" that refer to it.
type star struct {
	// What a test does not use is left out.
	unused
	Snapshot
	engine *query.Engine
	links  map[lshshard.Node][]lshshard.Link
	// onRead, if set, runs before each read of the graph.
	onRead  func(context.Context, gindex.Request) error
	missing []string
	empty   bool        // no snapshot yet
	refusal error       // of every change
	caller  auth.Caller // of the last change
}

type unused interface {
	Knowledge
	Sources
	Rows
	Views
	Backups
}

func (s *star) backend() Backend { return Backend{s, s, s, s, s, s, s, s, noRules{}} }

// noRules is a site whose tables have no rules.
type noRules struct{}

func (noRules) Find(context.Context, string) (*wire.Rules, error) { return &wire.Rules{}, nil }
func (noRules) Kept(context.Context, string) (*wire.Rules, error) { return &wire.Rules{}, nil }
func (noRules) Keep(context.Context, wire.RuleRequest) (*wire.Rules, error) {
	return &wire.Rules{}, nil
}
func (noRules) Drop(context.Context, wire.RuleRequest) (*wire.Rules, error) {
	return &wire.Rules{}, nil
}

// idleAPI has the real routes and checks, with handlers that do nothing.
func idleAPI(options Options) (http.Handler, []route) {
	backend := newStar(0).backend()
	all := routes(backend, options)
	for i := range all {
		all[i].serve = func(context.Context, *exchange) error { return nil }
	}
	return newMux(backend, options, all), all
}

func newStar(children int) *star {
	table := func(name, column string) *catalog.Table {
		return &catalog.Table{
			ID: catalog.TableID{Site: "hq", Source: "db", Table: name}, Rows: 3,
			Columns: []catalog.Column{{Name: column, Type: catalog.Text, Values: 3, Distinct: 3}},
		}
	}
	tables := []*catalog.Table{table("parent", "id")}
	for i := range children {
		tables = append(tables, table(fmt.Sprint("child", i), "ref"))
	}
	cat := catalog.New(tables)
	s := &star{links: map[lshshard.Node][]lshshard.Link{}}
	key := lshshard.Node(children)
	for child := range key {
		edge := lshshard.Edge{From: child, Link: lshshard.Link{To: key, Kind: lshshard.PKFK, Weight: 9000, Contained: 7500, Flags: lshshard.KeyUnique}}
		s.links[child], s.links[key] = []lshshard.Link{edge.Link}, append(s.links[key], edge.Reverse().Link)
	}
	s.engine = query.New(query.Snapshot{Number: 7, Catalog: cat, Classes: lshshard.NewClasses(cat), Graph: s})
	return s
}

func (s *star) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	adjacency := gindex.Adjacency{Links: make([][]lshshard.Link, len(request.Nodes)), Missing: s.missing}
	if s.onRead != nil {
		if err := s.onRead(ctx, request); err != nil {
			return adjacency, err
		}
	}
	if request.Kinds&gindex.KindsOf(lshshard.PKFK) != 0 {
		for i, node := range request.Nodes {
			adjacency.Links[i] = s.links[node]
		}
	}
	return adjacency, nil
}

// Read tries twice, as an agent does when a snapshot expires.
func (s *star) Read(_ context.Context, use func(Snapshot) error) error {
	if s.empty {
		return ErrNoSnapshot
	}
	if use(s) == nil {
		return nil
	}
	return use(s)
}

func (s *star) Status(_ context.Context, members int) wire.Status {
	return wire.Status{Ready: members == 1, Waiting: "more members"}
}

func (s *star) ApproveMember(ctx context.Context, approval wire.Approval) (wire.Approved, error) {
	return wire.Approved{Results: []wire.Applicant{{Site: approval.Site, Key: approval.Key}}}, s.Recover(ctx)
}

func (s *star) RemoveMember(ctx context.Context, _ string) error { return s.Recover(ctx) }

func (s *star) Recover(ctx context.Context) error {
	s.caller = auth.From(ctx)
	return s.refusal
}

func (s *star) Disclosure(context.Context) (wire.Disclosure, error) { return wire.Disclosure{}, nil }

func (s *star) DisclosedColumns(context.Context, int, int) (page wire.DisclosedColumns, _ error) {
	page.Answer, page.Levels, page.Results = wire.Done(), map[string]int{}, []wire.DisclosedColumn{}
	return page, nil
}

func (s *star) Members(context.Context) wire.Members { return wire.Members{} }
func (s *star) Engine() *query.Engine                { return s.engine }
func (s *star) Stale(id catalog.TableID) bool        { return id.Table == "child0" }
func (s *star) Contact(catalog.TableID) string       { return "data@example.org" }
func (s *star) Problems() []catalog.Problem          { return nil }
func (s *star) WhyStale(catalog.TableID) string      { return "" }
func (s *star) Doubts(catalog.TableID) []string      { return nil }

func (s *star) Describe(t uint32, _ Audience) (Profile, error) {
	return Profile{Table: s.engine.Catalog().Tables[t]}, nil
}

func (s *star) serve(t testing.TB) *client.Client {
	t.Helper()
	server := httptest.NewServer(New(s.backend(), Options{Tokens: auth.NewStore(t.TempDir())}))
	t.Cleanup(server.Close)
	c, err := client.New(server.URL, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (*star) Place(catalog.TableID) joinsql.Place { return joinsql.Place{} }

func (*star) Site() string                 { return "" }
func (*star) Vocabulary() query.Vocabulary { return query.Vocabulary{} }

func (*star) OtherFiles() []catalog.TableID { return nil }

func (*star) Verify(context.Context, string) (*query.Verification, error) {
	return &query.Verification{}, nil
}

func (*star) Gaps() []query.Gap { return nil }
