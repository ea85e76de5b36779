// Package source is the contract between the profiler and every kind of database or file.
package source

import (
	"context"
	"slices"
	"strings"

	"aurum/profile/catalog"
)

// Source lists tables and streams their rows. It never writes, and is safe for concurrent use.
// No error or warning from it holds a cell or a password.
type Source interface {
	// List names the tables. An error means that nothing is known, not that there is nothing.
	List(ctx context.Context) (Listing, error)
	// Scan streams one listed table, and returns its schema last because some formats reveal columns late.
	Scan(ctx context.Context, table Table, options ScanOptions, emit Emit) (Schema, error)
	Close() error
}

// Emit receives rows and takes the batch over: the source must not touch it again. An error stops the scan.
type Emit func(*Batch) error

// ScanOptions tunes one scan.
type ScanOptions struct {
	// Concurrent lets the source call Emit from several goroutines, with batches in any order.
	Concurrent bool
	// Anew has every file read again, also those whose rows the source has kept.
	Anew bool
}

// Listing is what a source holds now.
type Listing struct {
	Tables   []Table
	Problems []Problem
	// Others names the files that are of no kind that can be read.
	Others []string
}

// Find returns a listed table by its name, or one that a scan of a listed table may come upon.
func Find(name string, listed func(name string) (Table, bool)) (Table, bool) {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') {
		if table, found := listed(name[:end]); found && end == len(name) {
			return table, true
		} else if found {
			return table.Further(name[end+1:]), true
		}
	}
	return Table{}, false
}

// Table is one entry of a listing.
type Table struct {
	Name string
	// Version is free evidence of change, such as a file's size and time. Empty means that there is none.
	Version string
	// Bytes is the rough size, for progress and scheduling. Zero means unknown.
	Bytes int64
	// Partitioned says that its schema may name partitions.
	Partitioned bool
	// Within is set for a table that no listing names. It is the listed table whose scan came upon this one.
	Within string
}

// Further returns the table that a scan of t named in Schema.Further.
func (t Table) Further(label string) Table {
	return Table{Name: t.Name + "#" + label, Version: t.Version, Within: t.Name}
}

// Problem is a file, folder or table that could not be listed.
// Known tables named Name, or Name followed by "/" or "#", are kept and marked stale.
type Problem struct {
	Name string
	Err  error
}

// Schema describes a scanned table.
type Schema struct {
	Columns     []Column // cell i of every row belongs to Columns[i]
	Comment     string
	PrimaryKey  []string
	ForeignKeys []ForeignKey
	// UniqueKeys holds the other sets of columns that are declared unique over all rows. SetUniqueKeys fills it.
	UniqueKeys [][]string
	// DoubtfulNames says that the columns' names may be data, such as a guessed header. They then stay at the site.
	DoubtfulNames bool
	// Partitions names the partitions whose rows were read, as a share rule would name them.
	Partitions []string
	// Inherited says that other tables inherit from this one. Their rows were not read.
	Inherited bool
	// OwnNulls says that the format has a null of its own, so that text such as N/A is only text.
	OwnNulls bool
	// Derived names the columns that a Selector cannot find by name, such as the keys of a map.
	Derived []string
	Layout  Layout
	// Further labels the other tables that the scan came upon in the same file or sheet.
	Further []string
	LeftOut LeftOut
	// Warnings tell the owner of doubts about a table that was read all the same.
	Warnings []string
}

// Index returns the position of a column, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return c.Name == name })
}

// SetUniqueKeys keeps each set of columns once, and not that of the primary key. It sorts them,
// so that a signature does not depend on the names of indexes or the order in which they were made.
func (s *Schema) SetUniqueKeys(keys [][]string) {
	s.UniqueKeys = nil
	for _, key := range slices.SortedFunc(slices.Values(keys), slices.Compare) {
		same := func(other []string) bool {
			return slices.Equal(slices.Sorted(slices.Values(key)), slices.Sorted(slices.Values(other)))
		}
		if !same(s.PrimaryKey) && !slices.ContainsFunc(s.UniqueKeys, same) {
			s.UniqueKeys = append(s.UniqueKeys, key)
		}
	}
}

// Column is one column of a schema. Names are distinct within a table.
type Column struct {
	Name    string
	Comment string
	Hint    Hint
	// Stored is empty unless the source is a database server.
	Stored StoredType
	// Unnamed marks a name that the source made up. Such a column is dropped if it has no values.
	Unnamed bool
	// Provenance is nil for a column that holds only its own cells.
	Provenance *catalog.Provenance
}

// StoredType is a column's type as its database names it, in lower case and without a length.
type StoredType struct {
	Name string `msgpack:"Name"`
	// Collation is set for text, unless it is PostgreSQL's default.
	Collation string `msgpack:"Collation,omitempty"`
	Unsigned  bool   `msgpack:"Unsigned,omitempty"`
}

// IsZero lets a record leave out a type that is not known.
func (t StoredType) IsZero() bool { return t.Name == "" }

// Hint is what the source knows of a column beyond the text of its cells.
type Hint uint8

// The hints.
const (
	HintNone   Hint = iota
	HintText        // stored as text, whatever it looks like
	HintNumber      // machine-written numbers: a point is the decimal mark
	HintBinary      // bytes, which are hashed as they are
)

// ForeignKey is a key that the source declares, to another of its tables as the listing names it.
type ForeignKey struct {
	Columns       []string
	Parent        string
	ParentColumns []string
}
