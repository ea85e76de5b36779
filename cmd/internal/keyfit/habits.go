package keyfit

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// A habit is a database of habits.txt. Each line is "table rows: column…", and a column is one of
//
//	name=@7+3      counts from 7 in steps of 3
//	name=1-50      random integers
//	name=code      unique text; uuid is longer, and text repeats
//	name>table.col refers to a column, by default the first. It may end in ? (half are null), ~ (a few orphans),
//	               ! (one to one), ^ (a tree) or < (only its first few values).
type habit struct {
	name   string
	tables []habitTable
}

type habitTable struct {
	name    string
	rows    int
	columns []string
}

//go:embed habits.txt
var habitsText string

func readHabits() (habits []habit) {
	for line := range strings.Lines(habitsText) {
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
	name, column, _ := strings.Cut(strings.TrimRight(target, "?~!^<"), ".")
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
			case mark == '<':
				values[i] = keys[rng.IntN(1+len(keys)/8)]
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

// write lays the database out in a folder, as a real one is.
func (h habit) write(dir string) error {
	keys := [][]string{{"child", "column", "parent", "key", "composite"}}
	for _, table := range h.tables {
		rows := make([][]string, table.rows+1)
		for _, spec := range table.columns {
			for i, cell := range append([]string{columnNameOf(spec)}, h.values(table, spec)...) {
				rows[i] = append(rows[i], cell)
			}
			if _, target, refers := strings.Cut(spec, ">"); refers {
				parent, key := h.parentOf(target)
				keys = append(keys, []string{table.name, columnNameOf(spec), parent.name, columnNameOf(key), ""})
			}
		}
		if err := writeCSV(filepath.Join(dir, tablesFolder, table.name+".csv"), rows); err != nil {
			return err
		}
	}
	return writeCSV(filepath.Join(dir, keysFile), keys)
}

func writeCSV(path string, rows [][]string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(rows), file.Close())
}
