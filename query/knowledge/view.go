package knowledge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
)

// Limits on a view.
const (
	MaxViewColumns = 2000
	MaxViewOrigins = 20_000 // summed over its columns, with its conditions and tables
)

// ViewRecord creates a virtual dataset, or drops it. It never holds SQL text, which may hold values.
type ViewRecord struct {
	ID   catalog.TableID `msgpack:"ID"`
	Drop bool            `msgpack:"Drop,omitempty"`

	Columns []ViewColumn `msgpack:"Columns,omitempty"`
	// Conditions are the columns that filter, join, group or order its rows.
	Conditions []catalog.ColumnID `msgpack:"Conditions,omitempty"`
	// Uses lists the tables and views that it names.
	Uses []catalog.TableID `msgpack:"Uses,omitempty"`
}

// ViewColumn is a view's column, and the columns that its values are made from. A constant has none.
type ViewColumn struct {
	Name    string             `msgpack:"Name"`
	Origins []catalog.ColumnID `msgpack:"Origins,omitempty"`
}

// Check returns the reason why a view cannot be entered.
func (v *ViewRecord) Check() error {
	switch {
	case v.ID.Source == "" || v.ID.Table == "":
		return errors.New("the view has no name")
	case v.Drop:
		return nil
	case len(v.Columns) == 0 || len(v.Columns) > MaxViewColumns:
		return fmt.Errorf("a view has from 1 to %d columns, not %d", MaxViewColumns, len(v.Columns))
	}
	named := map[string]bool{}
	for i, column := range v.Columns {
		name := strings.ToLower(column.Name)
		switch {
		case name == "":
			return fmt.Errorf("column %d of the view has no name: give it one with AS", i+1)
		case named[name]:
			return fmt.Errorf("the view has two columns named %q: rename one with AS", column.Name)
		}
		named[name] = true
	}
	reads := v.reads()
	if size := len(reads) + len(v.Uses); size > MaxViewOrigins {
		return fmt.Errorf("the view has %d origins, over the limit of %d", size, MaxViewOrigins)
	}
	for _, read := range reads {
		if !slices.Contains(v.Uses, read.TableID) {
			return fmt.Errorf("the view reads %s, but does not list its table", read)
		}
	}
	return nil
}

// reads lists the conditions and every column's origins, with repeats.
func (v *ViewRecord) reads() []catalog.ColumnID {
	reads := slices.Clone(v.Conditions)
	for _, column := range v.Columns {
		reads = append(reads, column.Origins...)
	}
	return reads
}

// places lists the view, its columns, and the tables and columns that it reads, with repeats.
func (v *ViewRecord) places() []Place {
	places := []Place{TablePlace(v.ID)}
	for _, column := range v.Columns {
		places = append(places, ColumnPlace(catalog.ColumnID{TableID: v.ID, Column: column.Name}))
	}
	for _, used := range v.Uses {
		places = append(places, TablePlace(used))
	}
	for _, read := range v.reads() {
		places = append(places, ColumnPlace(read))
	}
	return places
}
