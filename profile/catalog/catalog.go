// Package catalog holds signatures, and numbers the tables and columns of a snapshot.
package catalog

import (
	"cmp"
	"slices"
)

// Catalog is the sorted tables of one snapshot. Tables and columns are numbered by position, so a table's columns
// are consecutive, and comparing numbers is the total order that breaks every tie. It is never changed.
type Catalog struct {
	Tables  []*Table
	first   []uint32 // table → its first column; one extra entry ends the last table
	tableOf []uint32
}

// CompareTables orders by source, table, then site, so that the order does not depend on where a source lives.
func CompareTables(a, b TableID) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table), cmp.Compare(a.Site, b.Site))
}

// New sorts tables and takes them over.
func New(tables []*Table) *Catalog {
	slices.SortFunc(tables, func(a, b *Table) int { return CompareTables(a.ID, b.ID) })
	c := &Catalog{Tables: tables, first: make([]uint32, 1, len(tables)+1)}
	for t, table := range tables {
		for range table.Columns {
			c.tableOf = append(c.tableOf, uint32(t))
		}
		c.first = append(c.first, uint32(len(c.tableOf)))
	}
	return c
}

// ColumnCount is the number of columns of all tables.
func (c *Catalog) ColumnCount() uint32 { return uint32(len(c.tableOf)) }

// TableOf returns the number of a column's table.
func (c *Catalog) TableOf(column uint32) uint32 { return c.tableOf[column] }

// ColumnsOf returns the half-open range of a table's column numbers.
func (c *Catalog) ColumnsOf(table uint32) (first, end uint32) {
	return c.first[table], c.first[table+1]
}

// Column returns a column's signature.
func (c *Catalog) Column(column uint32) *Column {
	table := c.tableOf[column]
	return &c.Tables[table].Columns[column-c.first[table]]
}

// ColumnID returns a column's full name.
func (c *Catalog) ColumnID(column uint32) ColumnID {
	return ColumnID{c.Tables[c.tableOf[column]].ID, c.Column(column).Name}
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
	for i := range c.Tables[table].Columns {
		if c.Tables[table].Columns[i].Name == id.Column {
			return c.first[table] + uint32(i), true
		}
	}
	return 0, false
}
