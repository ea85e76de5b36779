package keyfit

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/profile/source/registry"
	"aurum/profile/values"
)

// What a database's folder holds.
const (
	tablesFolder = "tables"
	keysFile     = "foreign_keys.csv"
)

const (
	site = "fit"
	// minHolding is the share of a declared key's values that its parent must hold for the key to count.
	minHolding = 0.95
)

// column is named as in a keysFile.
type column struct{ table, name string }

func (c column) String() string { return c.table + ":" + c.name }

type reference struct{ child, key column }

// verdict is what a database's authors say of a reference. The zero value is that it is none.
type verdict uint8

const (
	wrong   verdict = iota
	chained         // it is true, but yields to a declared key, from two of which it may follow
	partial         // it is a part of a composite or polymorphic key
	broken          // it is declared, but too few values match
	right
)

// database is a profiled folder of tables, with its known keys.
type database struct {
	name   string
	tables []*catalog.Table
	index  *profile.Index
	known  map[reference]verdict
	joined map[[2]string]bool // pairs of a child table and its parent
	keys   int                // how many are right
	// madeUp marks a habit, and keyless a folder of which only the integers are known to refer to nothing.
	madeUp, keyless bool
}

func columnOf(id catalog.ColumnID) column { return column{names.TableStem(id.Table), id.Column} }

// profileFolder reads a folder of tables as a source of the store.
func profileFolder(ctx context.Context, stores *[]*profile.Store, scratch, name, folder string) (*database, error) {
	dir, err := os.MkdirTemp(scratch, "profiles")
	if err != nil {
		return nil, err
	}
	store, err := profile.Open(dir, profile.Options{Site: site, Key: values.DefaultKey()})
	if err != nil {
		return nil, err
	}
	*stores = append(*stores, store)
	settings := config.Source{Name: name, Path: folder}
	opened, err := registry.Open(settings, registry.Options{})
	if err != nil {
		return nil, err
	}
	_, err = store.Refresher.Refresh(ctx, []profile.Source{{Name: name, Config: settings, Source: opened}}, profile.RefreshOptions{})
	if err = errors.Join(err, opened.Close()); err != nil {
		return nil, err
	}
	db := &database{name: name, index: store.Index, known: map[reference]verdict{}, joined: map[[2]string]bool{}}
	for _, entry := range store.Entries() {
		table, err := store.Profile(entry.Source, entry.Table)
		if err != nil {
			return nil, err
		}
		db.tables = append(db.tables, table)
	}
	if len(db.tables) == 0 {
		return nil, fmt.Errorf("%s holds no table that can be read", folder)
	}
	return db, nil
}

func (db *database) readKeys(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 5
	rows, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	ids, distinct := map[column]catalog.ColumnID{}, map[column]int64{}
	for _, table := range db.tables {
		for _, c := range table.Columns {
			id := catalog.ColumnID{TableID: table.ID, Column: c.Name}
			ids[columnOf(id)], distinct[columnOf(id)] = id, c.Distinct
		}
	}
	for line, row := range rows[min(len(rows), 1):] {
		r := reference{column{row[0], row[1]}, column{row[2], row[3]}}
		for _, c := range []column{r.child, r.key} {
			if _, found := ids[c]; !found {
				return fmt.Errorf("%s, line %d: there is no column %s in %s", path, line+2, c, filepath.Join(filepath.Dir(path), tablesFolder))
			}
		}
		db.joined[[2]string{r.child.table, r.key.table}] = true
		shared, err := db.index.Shared(ctx, ids[r.child], ids[r.key])
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(row[4]) != "":
			db.known[r] = max(db.known[r], partial)
		case shared == 0 || float64(shared) < minHolding*float64(distinct[r.child]):
			db.known[r] = broken
		case db.known[r] != right:
			db.known[r], db.keys = right, db.keys+1
		}
	}
	db.addChains()
	return nil
}

func (db *database) addChains() {
	for grown := true; grown; {
		grown = false
		onward := map[column][]column{}
		for r := range db.known {
			onward[r.child] = append(onward[r.child], r.key)
		}
		for child, keys := range onward {
			for _, key := range keys {
				for _, further := range onward[key] {
					if r := (reference{child, further}); db.known[r] == wrong {
						db.known[r], grown = chained, true
					}
				}
			}
		}
	}
}
