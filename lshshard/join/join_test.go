package join

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

func TestBelievedKeys(t *testing.T) {
	for name, test := range map[string]struct {
		fill func(*lake)
		want []string
	}{
		"100 words in a key of 20,000": {func(l *lake) {
			l.add("s/a", series("x", "k%d", 0, 1, 20000))
			l.add("s/b", series("y", "k%d", 0, 7, 100).repeated(2))
		}, []string{"s/b:y > s/a:x"}},
		"100 integers spread over a key of 20,000": {func(l *lake) {
			l.add("s/a", counting("x", 20000))
			l.add("s/b", counting("id", 200), series("y", "%d", 50, 199, 100).repeated(2))
		}, []string{"s/b:y > s/a:x"}},
		"100 named integers at the start of a key of 20,000, in another source": {func(l *lake) {
			l.add("crm/customers", counting("id", 20000))
			l.add("shop/orders", counting("id", 100), counting("custID", 100))
		}, []string{"shop/orders:custID > crm/customers:id"}},
		"unrelated columns named code": {func(l *lake) {
			l.add("s/parts", series("code", "p%d", 0, 1, 50))
			l.add("s/towns", series("code", "t%d", 0, 1, 50))
			l.add("s/faults", counting("code", 50))
			l.add("s/grades", counting("code", 40))
		}, nil},
		"measures and attributes": {func(l *lake) {
			l.add("s/films", counting("film_id", 300), counting("film_runtime", 100).repeated(3))
			l.add("s/sales", counting("id", 90), counting("quantity", 30).repeated(3), counting("film_count", 9).repeated(10))
		}, nil},
		"a scale as long as a lookup table, and a type without one": {func(l *lake) {
			l.add("s/regions", counting("id", 5), series("name", "r%d", 0, 1, 5))
			l.add("s/posts", counting("id", 90), counting("stars", 5).repeated(18))
			l.add("s/drafts", counting("id", 90), counting("post_type_id", 3).repeated(30))
		}, nil},
		"a tree": {func(l *lake) {
			l.add("s/nodes", counting("id", 41), cells{"up", append(counting("", 10).repeated(4).values, "")})
		}, []string{"s/nodes:up > s/nodes:id"}},
		"a name copied beside its reference": {func(l *lake) {
			l.add("s/shops", counting("id", 40), series("shop_name", "n%d", 0, 1, 40))
			l.add("s/sales", counting("shop_id", 40).repeated(2), series("shop_name", "n%d", 0, 1, 40).repeated(2))
		}, []string{"s/sales:shop_id > s/shops:id"}},
		"copies of a key form no cycle": {func(l *lake) {
			for _, table := range []string{"s/a", "s/b", "s/c"} {
				l.add(table, series("sku", "k%d", 0, 1, 50))
			}
		}, []string{"s/b:sku > s/a:sku", "s/c:sku > s/a:sku"}},
		"the parent in the same folder": {func(l *lake) {
			l.add("s/east/users.csv", counting("id", 50))
			l.add("s/west/users.csv", counting("id", 55))
			l.add("s/west/posts.csv", counting("user_id", 50).repeated(2))
		}, []string{"s/west/posts.csv:user_id > s/west/users.csv:id"}},
		"a declared key overrules a guess": {func(l *lake) {
			l.add("s/users", counting("id", 50))
			l.add("s/logins", counting("id", 900)).PrimaryKey = []string{"id"}
			l.add("s/posts", counting("user_id", 50).repeated(2)).ForeignKeys = []catalog.ForeignKey{
				{Columns: []string{"user_id"}, Parent: "logins"}, {Columns: []string{"user_id"}, Parent: "gone"},
			}
		}, []string{"s/posts:user_id > s/logins:id"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake()
			test.fill(l)
			cat, probes := l.probe(t, 1)
			if got := believed(cat, edgesOf(t, cat, probes)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDeclaredKeyCarriesItsEvidence(t *testing.T) {
	l := newLake()
	l.add("s/a", counting("x", 1000))
	l.add("s/b", counting("id", 20), counting("y", 10).repeated(2)).ForeignKeys = []catalog.ForeignKey{
		{Columns: []string{"y"}, Parent: "a", ParentColumns: []string{"x"}},
	}
	cat, probes := l.probe(t, 1)
	want := lshshard.Edge{From: 2, Link: lshshard.Link{
		Kind: lshshard.PKFK, Weight: lshshard.FullWeight, Contained: lshshard.FullWeight, Covered: 1,
		Flags: lshshard.Declared | lshshard.KeyUnique | lshshard.SameSource,
	}}
	if edges := edgesOf(t, cat, probes); !slices.Contains(edges, want) {
		t.Errorf("got %+v, want %+v among them", edges, want)
	}
}

func TestHubsYieldOnlyPlantedKeys(t *testing.T) {
	l, planted := hubLake(600, 1)
	cat, probes := l.probe(t, 1)
	if got := believed(cat, edgesOf(t, cat, probes)); !slices.Equal(got, planted) {
		t.Errorf("believed %d keys, want the %d planted", len(got), len(planted))
	}
}

func TestNameFindsItsKeyInACrowd(t *testing.T) {
	l, _ := hubLake(400, 1)
	l.add("s0/a_orders.csv", counting("id", 60), counting("vendor_id", 30).repeated(2))
	l.add("s0/vendors.csv", counting("id", 5000))
	cat, probes := l.probe(t, 1)
	if want := "s0/a_orders.csv:vendor_id > s0/vendors.csv:id"; !slices.Contains(believed(cat, edgesOf(t, cat, probes)), want) {
		t.Errorf("missed %s", want)
	}
}

func TestSitesDoNotChangeEdges(t *testing.T) {
	l, _ := hubLake(300, 4)
	for i := range 300 {
		l.add(fmt.Sprintf("s%d/copy%d", i%4, i), series("sku", "k%d", i%7, 1, 200+i), counting("copy_id", 20+i%30).repeated(3))
	}
	cat, probes := l.probe(t, 1)
	want := edgesOf(t, cat, probes)
	for _, sites := range []int{2, 4} {
		cat, probes = l.probe(t, sites)
		slices.Reverse(probes)
		if got := edgesOf(t, cat, probes); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%d sites give %d edges that differ from one site's %d", sites, len(got), len(want))
		}
	}
}

func TestOverlapsAgreeWithExactSets(t *testing.T) {
	l, rng := newLake(), rand.New(rand.NewPCG(3, 4))
	for i := range 12 {
		l.add(fmt.Sprint("s/key", i), series("k", "v%d", rng.IntN(1000), 1, 100+rng.IntN(900)))
		l.add(fmt.Sprint("s/child", i), series("c", "v%d", rng.IntN(1000), 1+rng.IntN(3), 5+rng.IntN(250)).repeated(2))
	}
	cat, probes := l.probe(t, 1)
	got, want := map[[2]uint32]lshshard.Weight{}, map[[2]uint32]lshshard.Weight{}
	for _, e := range edgesOf(t, cat, probes) {
		if e.Kind == lshshard.Overlap && cat.Column(e.From).Name == "c" {
			got[[2]uint32{e.From, e.To}] = e.Weight
		}
	}
	for child := range cat.ColumnCount() {
		for key := range cat.ColumnCount() {
			values, held := l.sets[nameOf(cat.ColumnID(child))], l.sets[nameOf(cat.ColumnID(key))]
			shared := slices.DeleteFunc(slices.Clone(values), func(v uint64) bool { return !slices.Contains(held, v) })
			if cat.Column(child).Name == "c" && cat.Column(key).Name == "k" && 2*len(shared) >= len(values) {
				want[[2]uint32{child, key}] = lshshard.WeightOf(float64(len(shared)) / float64(len(values)))
			}
		}
	}
	if len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func shop() *lake {
	l := newLake()
	l.add("s/parts", series("sku", "k%d", 0, 1, 500))
	l.add("s/sales", series("sku", "k%d", 0, 1, 50).repeated(2))
	return l
}

func TestOldProbesMeetANewCatalog(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*lake)
		edges  int
	}{
		"a table came first":  {func(l *lake) { l.add("a/a", counting("id", 5)) }, 2},
		"the key is gone":     {func(l *lake) { l.tables = l.tables[1:] }, 0},
		"the key is hidden":   {func(l *lake) { l.tables[0].Columns[0].Withheld = true }, 0},
		"the child is hidden": {func(l *lake) { l.tables[1].Columns[0].Withheld = true }, 0},
	} {
		l := shop()
		_, probes := l.probe(t, 1)
		encoded, err := msgpack.Marshal(probes)
		if err = errors.Join(err, msgpack.Unmarshal(encoded, &probes)); err != nil {
			t.Fatal(err)
		}
		test.change(l)
		if got := edgesOf(t, catalog.New(l.tables), probes); len(got) != test.edges {
			t.Errorf("%s: got %+v, want %d edges", name, got, test.edges)
		}
	}
}

func TestDamagedProbesAreRefused(t *testing.T) {
	for name, damage := range map[string]func(*Probes){
		"version":      func(p *Probes) { p.Version++ },
		"short list":   func(p *Probes) { p.Findings = p.Findings[1:] },
		"share":        func(p *Probes) { p.Findings[containedAt+1] = 0xff },
		"foreign copy": func(p *Probes) { p.Derived = []role.Derivation{{Table: catalog.TableID{Site: "other"}}} },
	} {
		cat, probes := shop().probe(t, 1)
		damage(probes[0])
		if _, err := Edges(t.Context(), NewColumns(cat), probes); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestASiteSpeaksOnlyForItsOwnKeys(t *testing.T) {
	cat, probes := shop().probe(t, 1)
	if probes[0].Site = "other"; len(edgesOf(t, cat, probes)) != 0 {
		t.Error("its findings gave edges")
	}
}

func TestScoresAreThoseThatAnyMemberWouldGive(t *testing.T) {
	l, random := newLake(), rand.New(rand.NewPCG(1, 1))
	for range 80 {
		l.addRandom(random)
	}
	cat, probes := l.probe(t, 2)
	want := edgesOf(t, cat, probes)
	if probes[0].Outdated, probes[1].Outdated = true, true; len(want) == 0 || !slices.Equal(edgesOf(t, cat, probes), want) {
		t.Errorf("weighing again changes the %d edges", len(want))
	}
}

type brokenIndex struct{ err error }

func (b brokenIndex) Intersect(context.Context, catalog.ColumnID, []uint64, func(int)) error {
	return b.err
}

func TestProbeStopsOnFailure(t *testing.T) {
	cat, cause := catalog.New(shop().tables), errors.New("unreadable")
	if _, _, err := Probe(t.Context(), NewColumns(cat), role.Judge(cat), "", brokenIndex{cause}, nil); !errors.Is(err, cause) {
		t.Errorf("broken index: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Probe(ctx, NewColumns(cat), role.Judge(cat), "", brokenIndex{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func BenchmarkHubs(b *testing.B) {
	for _, tables := range []int{2000, 20000} {
		hubs, _ := hubLake(tables, 1)
		copies := newLake()
		for i := range tables {
			copies.add(fmt.Sprint("s/copy", i), series("sku", "k%d", 0, 1, 150))
		}
		for i, l := range []*lake{hubs, copies} {
			b.Run(fmt.Sprint([]string{"counters", "copies"}[i], "/", tables), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					cat, probes := l.probe(b, 1)
					edgesOf(b, cat, probes)
				}
			})
		}
	}
}

func TestMutualKeysGiveOneEdge(t *testing.T) {
	edge := func(from, to lshshard.Node, weight lshshard.Weight) lshshard.Edge {
		return lshshard.Edge{From: from, Link: lshshard.Link{To: to, Kind: lshshard.Overlap, Weight: weight}}
	}
	got := onePerPair([]lshshard.Edge{edge(0, 1, 9), edge(0, 2, 5), edge(1, 0, 9), edge(1, 2, 1), edge(2, 0, 7)})
	if want := []lshshard.Edge{edge(0, 1, 9), edge(1, 2, 1), edge(2, 0, 7)}; !slices.Equal(got, want) {
		t.Fatalf("kept %v, want %v", got, want)
	}
}
