package join

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
)

// A habit is a database of testdata/habits.txt. Each line is "table rows: column…", and a column is one of
//
//	name=@7+3      counts from 7 in steps of 3
//	name=1-50      random integers
//	name=code      unique text; uuid is longer, and text repeats
//	name>table.col refers to a column, by default the first. It may end in ? (half are null), ~ (a few orphans),
//	               ! (one to one) or ^ (a tree).
type habit struct {
	name   string
	tables []habitTable
}

type habitTable struct {
	name    string
	rows    int
	columns []string
}

func readHabits(t *testing.T) (habits []habit) {
	t.Helper()
	text, err := os.ReadFile("testdata/habits.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(line); words[0] {
		case "#":
		case "==":
			habits = append(habits, habit{name: words[1]})
		default:
			rows, _ := strconv.Atoi(strings.TrimSuffix(words[1], ":"))
			last := &habits[len(habits)-1]
			last.tables = append(last.tables, habitTable{words[0], rows, words[2:]})
		}
	}
	return habits
}

func columnNameOf(spec string) string { return spec[:strings.IndexAny(spec, "=>")] }

// parentOf returns the table and the column that a reference names.
func (h habit) parentOf(target string) (habitTable, string) {
	name, column, _ := strings.Cut(strings.TrimRight(target, "?~!^"), ".")
	table := h.tables[slices.IndexFunc(h.tables, func(t habitTable) bool { return t.name == name })]
	return table, table.columns[max(slices.IndexFunc(table.columns, func(c string) bool { return columnNameOf(c) == column }), 0)]
}

func (h habit) values(table habitTable, spec string) []string {
	seed := xxh3.HashString(h.name + table.name + spec)
	rng, values := rand.New(rand.NewPCG(seed, 1)), make([]string, table.rows)
	if _, target, refers := strings.Cut(spec, ">"); refers {
		keys := h.values(h.parentOf(target))
		order, mark := rng.Perm(len(keys)), target[len(target)-1]
		for i := range values {
			switch {
			case mark == '!':
				values[i] = keys[order[i]]
			case mark == '?' && rng.IntN(2) == 0, mark == '^' && i == 0:
			case mark == '^':
				values[i] = keys[(i-1)/4]
			case mark == '~' && i%200 == 0:
				values[i] = strconv.Itoa(len(keys) + 1 + i/200)
			default:
				values[i] = keys[rng.IntN(len(keys))]
			}
		}
		return values
	}
	_, kind, _ := strings.Cut(spec, "=")
	a, b := 0, 1
	_, _ = fmt.Sscanf(strings.NewReplacer("@", "", "+", " ", "-", " ").Replace(kind), "%d %d", &a, &b) // either may be absent
	for i := range values {
		switch {
		case kind == "code":
			values[i] = fmt.Sprintf("c%08x", rng.Uint32())
		case kind == "uuid":
			values[i] = fmt.Sprintf("%018x-%017x", rng.Uint64(), rng.Uint64())
		case kind == "text":
			values[i] = fmt.Sprintf("t%x-%d", seed, rng.IntN(5))
		case kind[0] == '@':
			values[i] = strconv.Itoa(a + i*b)
		default:
			values[i] = strconv.Itoa(a + rng.IntN(b-a+1))
		}
	}
	return values
}

// fill adds the database as one source, and returns its foreign keys.
func (h habit) fill(l *lake, rename func(string) string) (keys []string) {
	place := func(t habitTable) string { return h.name + "/" + rename(t.name) }
	name := func(t habitTable, spec string) string { return rename(t.name + "." + columnNameOf(spec)) }
	for _, table := range h.tables {
		var columns []cells
		for _, spec := range table.columns {
			columns = append(columns, cells{name(table, spec), h.values(table, spec)})
			if _, target, refers := strings.Cut(spec, ">"); refers {
				parent, key := h.parentOf(target)
				keys = append(keys, place(table)+":"+name(table, spec)+" > "+place(parent)+":"+name(parent, key))
			}
		}
		l.add(place(table), columns...)
	}
	return keys
}

func plainName(name string) string { return name[strings.Index(name, ".")+1:] }

func opaqueName(name string) string { return fmt.Sprint("c", xxh3.HashString(name)%1e9) }

func TestSchemaHabits(t *testing.T) {
	habits := readHabits(t)
	for name, test := range map[string]struct {
		rename   func(string) string
		together int
		leastF1  float64
	}{
		"named":        {plainName, 1, 0.97},
		"side by side": {plainName, len(habits), 0.97},
		"opaque":       {opaqueName, 1, 0.8},
	} {
		t.Run(name, func(t *testing.T) {
			var got, want []string
			for group := range slices.Chunk(habits, test.together) {
				l := newLake()
				for _, h := range group {
					want = append(want, h.fill(l, test.rename)...)
				}
				cat, probes := l.probe(t, 1)
				got = append(got, believed(cat, edgesOf(t, cat, probes))...)
			}
			missed, wrong := without(want, got), without(got, want)
			f1 := 2 * float64(len(want)-len(missed)) / float64(len(want)+len(got))
			t.Logf("%d keys, %d missed, %d wrong, F1 %.3f", len(want), len(missed), len(wrong), f1)
			if !(f1 >= test.leastF1) {
				t.Errorf("want F1 %v\nmissed:\n%s\nwrong:\n%s", test.leastF1, strings.Join(missed, "\n"), strings.Join(wrong, "\n"))
			}
		})
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
