// Package catalog holds signatures, and numbers the tables and columns of a snapshot.
package catalog

import (
	"cmp"
	"math/bits"
	"slices"
)

// Catalog is the sorted tables of one snapshot. Tables and columns are numbered by position, so a table's columns
// are consecutive, and comparing numbers is the total order that breaks every tie. It is never changed.
type Catalog struct {
	Tables  []*Table
	first   []uint32 // table → its first column; one extra entry ends the last table
	columns uint32
	// blocks tell a column's table in two bits a column, so that a walk over a large graph finds them in the cache.
	blocks []columnBlock
	filled []uint32  // the tables that have columns; nil if all do
	traits []*traits // by table
}

const blockColumns = 32

// columnBlock stands for blockColumns columns in a row.
type columnBlock struct {
	ended uint32 // how many tables end in earlier blocks, not counting those without columns
	lasts uint32 // a bit for each column that is its table's last
}

// CompareTables orders by source, table, then site, so that the order does not depend on where a source lives.
func CompareTables(a, b TableID) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table), cmp.Compare(a.Site, b.Site))
}

// New sorts tables and takes them over.
func New(tables []*Table) *Catalog { return (*Catalog)(nil).Next(tables) }

func number(tables []*Table) *Catalog {
	slices.SortFunc(tables, func(a, b *Table) int { return CompareTables(a.ID, b.ID) })
	c := &Catalog{Tables: tables, first: make([]uint32, 1, len(tables)+1), traits: make([]*traits, len(tables))}
	for t, table := range tables {
		end := c.first[t] + uint32(len(table.Columns))
		if c.first = append(c.first, end); len(table.Columns) == 0 {
			continue
		}
		last := end - 1
		for len(c.blocks) <= int(last/blockColumns) {
			c.blocks = append(c.blocks, columnBlock{ended: uint32(len(c.filled))})
		}
		c.blocks[last/blockColumns].lasts |= 1 << (last % blockColumns)
		c.filled = append(c.filled, uint32(t))
	}
	if c.columns = c.first[len(tables)]; len(c.filled) == len(tables) {
		c.filled = nil
	}
	return c
}

// ColumnCount is the number of columns of all tables.
func (c *Catalog) ColumnCount() uint32 { return c.columns }

// TableOf returns the number of a column's table.
func (c *Catalog) TableOf(column uint32) uint32 {
	block := c.blocks[column/blockColumns]
	table := block.ended + uint32(bits.OnesCount32(block.lasts&(1<<(column%blockColumns)-1)))
	if c.filled != nil {
		return c.filled[table]
	}
	return table
}

// ColumnsOf returns the half-open range of a table's column numbers.
func (c *Catalog) ColumnsOf(table uint32) (first, end uint32) {
	return c.first[table], c.first[table+1]
}

// Column returns a column's signature.
func (c *Catalog) Column(column uint32) *Column {
	table := c.TableOf(column)
	return &c.Tables[table].Columns[column-c.first[table]]
}

// ColumnID returns a column's full name.
func (c *Catalog) ColumnID(column uint32) ColumnID {
	return ColumnID{c.Tables[c.TableOf(column)].ID, c.Column(column).Name}
}

// FindTable returns the number of the table with exactly this name.
func (c *Catalog) FindTable(id TableID) (uint32, bool) {
	table, found := slices.BinarySearchFunc(c.Tables, id, func(t *Table, id TableID) int { return CompareTables(t.ID, id) })
	return uint32(table), found
}

// FindColumn returns the number of the column with exactly this name.
func (c *Catalog) FindColumn(id ColumnID) (uint32, bool) {
	table, found := c.FindTable(id.TableID)
	if !found {
		return 0, false
	}
	columns := c.Tables[table].Columns
	if len(columns) > wideTable {
		position, found := (*positions.Of(c, table))[id.Column]
		return c.first[table] + position, found
	}
	for i := range columns {
		if columns[i].Name == id.Column {
			return c.first[table] + uint32(i), true
		}
	}
	return 0, false
}

// wideTable is the most columns that are searched one by one.
const wideTable = 64

var positions = NewTrait(func(table *Table) *map[string]uint32 {
	byName := make(map[string]uint32, len(table.Columns))
	for i := range slices.Backward(table.Columns) {
		byName[table.Columns[i].Name] = uint32(i)
	}
	return &byName
})
