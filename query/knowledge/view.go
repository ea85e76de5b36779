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

// Check returns the reason why a view cannot be entered in any base.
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

// CheckChange returns the reason why a view cannot be created or dropped now.
func (s Views) CheckChange(v *ViewRecord) error {
	if err := v.Check(); err != nil {
		return err
	}
	if v.Drop {
		return s.checkDrop(v.ID)
	}
	for _, other := range s.All() {
		if other.ID.Site == v.ID.Site && other.ID.Source == v.ID.Source && strings.EqualFold(other.ID.Table, v.ID.Table) {
			return fmt.Errorf("the view %s already exists: drop it first, or choose another name", other.ID)
		}
	}
	seen := map[catalog.TableID]bool{}
	for _, used := range v.Uses {
		if path := s.pathTo(v.ID, used, seen); path != nil {
			return fmt.Errorf("the view would use itself: %s uses %s", v.ID, strings.Join(path, ", which uses "))
		}
		if s.dropped[used] {
			return fmt.Errorf("the view uses %s, which has been dropped", used)
		}
	}
	return nil
}

func (s Views) checkDrop(id catalog.TableID) error {
	if s.Of(id) == nil {
		return fmt.Errorf("there is no view %s", id)
	}
	var users []string
	for _, user := range s.Using(id) {
		users = append(users, user.ID.String())
	}
	if len(users) > 0 {
		return fmt.Errorf("the view %s is used by %s: drop what uses it first", id, strings.Join(users, ", "))
	}
	return nil
}

// pathTo names the tables through which from uses goal, with both ends, or returns nil.
func (s Views) pathTo(goal, from catalog.TableID, seen map[catalog.TableID]bool) []string {
	if from == goal {
		return []string{goal.String()}
	}
	view := s.Of(from)
	if view == nil || seen[from] {
		return nil
	}
	seen[from] = true
	for _, used := range view.Uses {
		if path := s.pathTo(goal, used, seen); path != nil {
			return append([]string{from.String()}, path...)
		}
	}
	return nil
}
