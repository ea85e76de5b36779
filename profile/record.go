package profile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/profile/internal/sketch"
	"aurum/profile/internal/valueindex"
	"aurum/profile/source"
)

// tableSuffix ends the name of the file of one version of a table.
const tableSuffix = ".table"

// tableName names a table within the site.
type tableName struct {
	Source string `msgpack:"Source"`
	Table  string `msgpack:"Table"`
}

func compareNames(a, b tableName) int {
	return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Table, b.Table))
}

// record is what stays in memory of one version of a table. It is never changed once published.
type record struct {
	Name tableName `msgpack:"Name"`
	// Sequence rises with each version, and tells the later of two files that a crash left.
	Sequence uint64        `msgpack:"Sequence"`
	Version  string        `msgpack:"Version"` // as listed before the read
	ReadAt   int64         `msgpack:"ReadAt"`  // Unix milliseconds
	Settings uint64        `msgpack:"Settings"`
	Revision uint64        `msgpack:"Revision"`
	Rows     int64         `msgpack:"Rows"`
	Warnings []string      `msgpack:"Warnings"`
	Columns  []columnLists `msgpack:"Columns"`
	// Reduced holds the columns' values under their forms. No search looks there.
	Reduced []columnLists `msgpack:"Reduced,omitempty"`
	// Traced is clear in a record from before columns had a provenance. Its table is read again.
	Traced bool          `msgpack:"Traced"`
	Layout source.Layout `msgpack:"Layout"`
	// Counted is clear in a record from before values had their rows. Its table is read again.
	Counted  bool `msgpack:"Counted"`
	OwnNulls bool `msgpack:"OwnNulls"`
	// Further labels the other tables that the read came upon.
	Further []string       `msgpack:"Further,omitempty"`
	LeftOut source.LeftOut `msgpack:"LeftOut,omitempty"`

	file string
}

// columnLists places a column's hashes in its table's file, and its cells in the source.
type columnLists struct {
	Name   string          `msgpack:"Name"`
	Values valueindex.List `msgpack:"Values"`
	// Rows holds each value's rows less one, and Spellings how it is written if it is text.
	Rows      valueindex.Packed `msgpack:"Rows"`
	Spellings valueindex.Packed `msgpack:"Spellings"`
	// Stored is the column's type in a database, as that names it.
	Stored   source.StoredType `msgpack:"Stored,omitempty"`
	Hint     source.Hint       `msgpack:"Hint,omitempty"`
	Words    valueindex.List   `msgpack:"Words"`
	Position int               `msgpack:"Position"` // in the source's rows
	Reading  sketch.Reading    `msgpack:"Reading"`
	Derived  bool              `msgpack:"Derived,omitempty"` // listed in source.Schema.Derived
}

// header is the header of a table's file.
type header struct {
	Record *record `msgpack:"Record"`
	// Profile is an encoded catalog.Table without a site, which only Store.Profile needs to decode.
	Profile []byte `msgpack:"Profile"`
	// Figures is an encoded catalog.Figures for each column.
	Figures []byte `msgpack:"Figures"`
}

// tableState is a table as the store has it now.
type tableState struct {
	*record
	stale bool
	// unread is set when a read fails, and has every refresh try again until one succeeds.
	unread bool
	// verified is set once this process has written or checked all of the file.
	verified bool
	// damaged is set when a reader finds the file unusable, and has the next refresh read the table again.
	damaged bool
	// passed saves sampling a version twice, and samples counts the samples that found no change.
	passed  passedSample
	samples uint64
}

func (t tableState) entry() Entry {
	entry := Entry{Source: t.Name.Source, Table: t.Name.Table, Revision: t.Revision, Version: t.Version, Stale: t.stale}
	if !t.Traced {
		entry.Revision++ // the same profile is shared at other levels once it is traced
	}
	return entry
}

// settingsHash covers the settings that can change what is read from a source, or kept of it.
func settingsHash(settings config.Source) uint64 {
	settings.Contact, settings.Share, settings.Columns, settings.Limits = "", "", nil, config.Limits{}
	data, _ := json.Marshal(settings) // plain data always encodes
	return xxh3.Hash(data)
}

// index returns a column's place in Columns, or -1.
func (r *record) index(column string) int {
	return slices.IndexFunc(r.Columns, func(c columnLists) bool { return c.Name == column })
}

// lists finds a column, or its values under a form.
func (r *record) lists(name string) *columnLists {
	for _, all := range [...][]columnLists{r.Columns, r.Reduced} {
		if at := slices.IndexFunc(all, func(c columnLists) bool { return c.Name == name }); at >= 0 {
			return &all[at]
		}
	}
	return nil
}

// verify reads all of a table's hashes.
func (r *record) verify(ctx context.Context, f *valueindex.File) error {
	for _, column := range slices.Concat(r.Columns, r.Reduced) {
		for _, list := range []valueindex.List{column.Values, column.Rows.List, column.Spellings.List, column.Words} {
			if err := f.Each(ctx, list, func([]uint64) {}); err != nil {
				return err
			}
		}
	}
	return nil
}

func unusable(err error) bool {
	return errors.Is(err, datadir.ErrDamaged) || errors.Is(err, fs.ErrNotExist)
}

func (s *Store) tableID(name tableName) catalog.TableID {
	return catalog.TableID{Site: s.options.Site, Source: name.Source, Table: name.Table}
}
