package join

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// lake holds signatures made from exact sets, and is their value index. Tables are named source/table.
type lake struct {
	tables []*catalog.Table
	sets   map[string][]uint64
}

type cells struct {
	name   string
	values []string
}

func newLake() *lake { return &lake{sets: map[string][]uint64{}} }

func nameOf(id catalog.ColumnID) string { return id.Source + "/" + id.Table + ":" + id.Column }

func (l *lake) add(name string, columns ...cells) *catalog.Table {
	source, tableName, _ := strings.Cut(name, "/")
	table := &catalog.Table{ID: catalog.TableID{Source: source, Table: tableName}, Rows: int64(len(columns[0].values))}
	for _, c := range columns {
		signature, set := signatureOf(c)
		table.Columns = append(table.Columns, signature)
		l.sets[name+":"+c.name] = set
	}
	l.tables = append(l.tables, table)
	return table
}

func signatureOf(c cells) (catalog.Column, []uint64) {
	filled := slices.DeleteFunc(slices.Clone(c.values), func(v string) bool { return v == "" })
	distinct := slices.Compact(slices.Sorted(slices.Values(filled)))
	var set []uint64
	var numbers []float64
	for _, v := range distinct {
		set = append(set, xxh3.HashString(v))
		if n, err := strconv.Atoi(v); err == nil {
			numbers = append(numbers, float64(n))
		}
	}
	slices.Sort(set)
	slices.Sort(numbers)
	signature := catalog.Column{
		Name: c.name, Type: catalog.Text, Values: int64(len(filled)), Nulls: int64(len(c.values) - len(filled)),
		Distinct: int64(len(set)), MeanLength: len(distinct[0]), Sample: set[:min(len(set), catalog.SampleSize)],
	}
	for _, hash := range set {
		signature.Content += hash
	}
	if last := len(numbers) - 1; len(numbers) == len(set) {
		signature.Type, signature.Dense = catalog.Integer, float64(10*len(numbers)) > numbers[last]-numbers[0]
		for i := range catalog.QuantileCount {
			signature.Quantiles = append(signature.Quantiles, numbers[i*last/(catalog.QuantileCount-1)])
		}
	}
	return signature, set
}

func (l *lake) Intersect(_ context.Context, column catalog.ColumnID, hashes []uint64, found func(int)) error {
	set := l.sets[nameOf(column)]
	for i, hash := range hashes {
		if _, held := slices.BinarySearch(set, hash); held {
			found(i)
		}
	}
	return nil
}

// probe deals the sources over some sites, and lets each probe its keys.
func (l *lake) probe(t testing.TB, sites int) (*catalog.Catalog, []*Probes) {
	t.Helper()
	homes := map[string]int{}
	for _, table := range l.tables {
		if _, known := homes[table.ID.Source]; !known {
			homes[table.ID.Source] = len(homes) % sites
		}
		table.ID.Site = strconv.Itoa(homes[table.ID.Source])
	}
	cat := catalog.New(slices.Clone(l.tables))
	var all []*Probes
	for site := range sites {
		probes, _, err := Probe(t.Context(), NewColumns(cat), role.Judge(cat), strconv.Itoa(site), l, nil)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, probes)
	}
	return cat, all
}

func edgesOf(t testing.TB, cat *catalog.Catalog, probes []*Probes) []lshshard.Edge {
	t.Helper()
	edges, err := Edges(t.Context(), NewColumns(cat), probes)
	if err != nil {
		t.Fatal(err)
	}
	return edges
}

func believed(cat *catalog.Catalog, edges []lshshard.Edge) []string {
	var keys []string
	for _, e := range edges {
		if e.Kind == lshshard.PKFK && e.Weight >= lshshard.BelievedKey {
			keys = append(keys, nameOf(cat.ColumnID(e.From))+" > "+nameOf(cat.ColumnID(e.To)))
		}
	}
	return keys
}

// series returns count values, from first by step, written with format.
func series(name, format string, first, step, count int) cells {
	c := cells{name: name}
	for i := range count {
		c.values = append(c.values, fmt.Sprintf(format, first+i*step))
	}
	return c
}

func counting(name string, count int) cells { return series(name, "%d", 1, 1, count) }

func (c cells) repeated(times int) cells { return cells{c.name, slices.Repeat(c.values, times)} }

// hubLake has tables that all count their rows alike. In every odd one, link refers to code of the one before.
func hubLake(tables, sources int) (l *lake, planted []string) {
	l, rng := newLake(), rand.New(rand.NewPCG(1, 2))
	name := func(t int) string { return fmt.Sprintf("s%d/t%06d.csv", t%sources, t) }
	for t := range tables {
		rows, target := 100+rng.IntN(100), -1-t
		if t%2 == 1 {
			target = t - 1
			planted = append(planted, name(t)+":link > "+name(t-1)+":code")
		}
		l.add(name(t), counting("id", rows), counting("stars", 5).repeated(rows/5), series("code", "word%d", t*1000, 1, rows),
			series("link", "word%d", target*1000, 7, 12).repeated(rows/12))
	}
	slices.Sort(planted)
	return l, planted
}
