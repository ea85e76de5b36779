package join

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"aurum/lshshard/composite"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/form"
)

// addRandom adds or replaces a table whose names and values come from small stocks, so that much of it fits others.
func (l *lake) addRandom(random *rand.Rand) {
	things := []string{"order", "customer", "item", "user", "device", "role", "devicerole", "order_bak", "order_total"}
	pick := func() string { return things[random.IntN(len(things))] }
	name := fmt.Sprintf("s%d/d%d/%s%s.csv", random.IntN(5)/2%2, random.IntN(12), pick(), []string{"", "", "_2", "_3"}[random.IntN(4)])
	l.tables = slices.DeleteFunc(l.tables, func(t *catalog.Table) bool { return t.ID.Source+"/"+t.ID.Table == name })
	rows, stock := []int{24, 48, 60, 300}[random.IntN(4)], func() string { return fmt.Sprint("w", random.IntN(25), "-%d") }
	table := l.add(name, counting("id", rows-random.IntN(3)), series("code", stock(), random.IntN(3), 1, rows), counting(pick()+"_id", 12).repeated(rows/12),
		series(pick(), stock(), 0, 1, 6).repeated(rows/6), series(pick()+"_code", stock(), 0, 2, 12).repeated(rows/12))
	table.ID.Site = table.ID.Source
	for _, at := range []int{1, 4} {
		if column := &table.Columns[at]; random.IntN(3) == 0 {
			reduced, set := signatureOf(series("", stock(), 0, 1, int(column.Distinct)))
			reduced.Values, reduced.Sample = column.Values, reduced.Sample[:min(len(set), catalog.FormSampleSize)]
			column.Forms = []catalog.Reduced{{Form: form.Form("drop 2"), Column: reduced}}
			l.sets[name+":"+column.Forms[0].Form.On(column.Name)] = set
		}
	}
	if random.IntN(3) == 0 {
		first, second := l.tables[random.IntN(len(l.tables))].Columns[3], l.tables[random.IntN(len(l.tables))].Columns[4]
		table.Columns[1].Splits = []catalog.Split{{{Form: "first 2", Sample: first.Sample}, {Form: "drop 2", Sample: second.Sample}}}
	}
	if original := l.tables[random.IntN(len(l.tables))]; random.IntN(8) == 0 {
		table.Rows, table.Columns = original.Rows, original.Columns
		for _, c := range table.Columns {
			l.sets[name+":"+c.Name] = l.sets[nameOf(catalog.ColumnID{TableID: original.ID, Column: c.Name})]
			for _, f := range c.Forms {
				l.sets[name+":"+f.Form.On(c.Name)] = l.sets[nameOf(catalog.ColumnID{TableID: original.ID, Column: f.Form.On(c.Name)})]
			}
		}
	}
	if parent := l.tables[random.IntN(len(l.tables))]; random.IntN(4) == 0 {
		table.ForeignKeys = []catalog.ForeignKey{{Columns: []string{table.Columns[2].Name}, Parent: parent.ID.Table, ParentColumns: []string{"id"}}}
	}
}

// wantedTuples reads nothing, and gives back what was asked for.
type wantedTuples struct{}

func (wantedTuples) Tuples(_ context.Context, _ catalog.TableID, wanted [][]string) (tuples []catalog.Tuple) {
	for _, columns := range wanted {
		tuples = append(tuples, catalog.Tuple{Columns: columns})
	}
	return tuples
}

func TestProbesThatFollowChangeEqualThoseFromNothing(t *testing.T) {
	type results struct {
		singles *Probes
		tuples  *composite.Probes
	}
	probe := func(l *lake, cat *catalog.Catalog, probed *Probed, proposed *composite.Proposed) (r results, _ *Probed, _ *composite.Proposed) {
		var err error
		roles := role.Judge(cat)
		if r.singles, probed, err = Probe(t.Context(), NewColumns(cat), roles, "s0", l, probed); err != nil {
			t.Fatal(err)
		}
		if r.tuples, proposed, err = composite.Probe(t.Context(), cat, roles, "s0", wantedTuples{}, proposed); err != nil {
			t.Fatal(err)
		}
		return r, probed, proposed
	}
	// The sizes lie around those at which keys and columns become a crowd.
	for seed, size := range []int{12, 85, 190} {
		l, random := newLake(), rand.New(rand.NewPCG(uint64(seed), 3))
		for range size {
			l.addRandom(random)
		}
		var cat *catalog.Catalog
		var probed *Probed
		var proposed *composite.Proposed
		var got results
		for epoch := range 30 {
			cat = cat.Next(slices.Clone(l.tables))
			got, probed, proposed = probe(l, cat, probed, proposed)
			if want, _, _ := probe(l, catalog.New(slices.Clone(l.tables)), nil, nil); !reflect.DeepEqual(got, want) {
				t.Fatalf("%d tables, epoch %d: the probes differ; of single keys: %v", size, epoch, !reflect.DeepEqual(got.singles, want.singles))
			}
			if at := random.IntN(len(l.tables)); random.IntN(2) == 0 {
				l.tables = slices.Delete(l.tables, at, at+1)
			}
			for range random.IntN(3) {
				l.addRandom(random)
			}
		}
		reduced := len(Reduced(NewColumns(cat), []*Probes{got.singles}))
		if size > 50 && (len(got.singles.Derived) == 0 || reduced == 0 || !slices.ContainsFunc(got.tuples.Tables, func(t composite.TableProbes) bool { return t.Splits != nil })) {
			t.Errorf("%d tables have %d copies, %d reduced keys and %d tables with tuples", size, len(got.singles.Derived), reduced, len(got.tuples.Tables))
		}
	}
}
