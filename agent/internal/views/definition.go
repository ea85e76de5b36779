// Package views holds a site's virtual datasets: their SQL text, their state, and their rows.
package views

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query/knowledge"
	"aurum/query/lineage"
	"aurum/query/sql"
)

// Limits on a site's views.
const (
	MaxViews     = 1000
	MaxNameBytes = 128
	// MaxDepth is how many views may stand on each other. Each takes an engine of its own.
	MaxDepth = 16
)

var validName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// Definition is all that a site keeps of a view. It names no site, so it survives a change of the site's name.
type Definition struct {
	// ID tells a view from an earlier one of the same name.
	ID     string `json:"id"`
	Name   string `json:"name"`
	SQL    string `json:"sql"`
	Author string `json:"author"`
	Time   int64  `json:"time"` // Unix milliseconds

	Inputs     []Input  `json:"inputs"`
	Columns    []Column `json:"columns"`
	Conditions []Origin `json:"conditions,omitempty"`
}

// Input is what a name in the SQL stood for when the view was made. Later tables and columns do not change
// the view's meaning, and so cannot reach it past its lineage.
type Input struct {
	Named   string        `json:"named"`
	Source  string        `json:"source"`
	Table   string        `json:"table"`
	Columns []InputColumn `json:"columns"`
}

// InputColumn ties the name that the catalog gave a column, which share levels can change, to its name at the site.
type InputColumn struct {
	Named   string `json:"named"`
	Private string `json:"private"`
}

// Column is a column of a view. Its type is the one that it had when it was last read.
type Column struct {
	Name    string       `json:"name"`
	Type    catalog.Type `json:"type,omitempty"`
	Origins []Origin     `json:"origins,omitempty"`
}

// Origin is a column of this site, by its private name.
type Origin struct {
	Source string `json:"source"`
	Table  string `json:"table"`
	Column string `json:"column"`
}

// RefusalError is a reason, fit for the caller, why a view cannot be made, dropped or read.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

func refuse(format string, args ...any) error { return RefusalError(fmt.Sprintf(format, args...)) }

// Define checks a statement and traces its columns. It reads no rows.
// privateNames gives the name at the site of each column that tables shows.
func Define(ctx context.Context, name, statement string, tables sql.Tables, privateNames func(catalog.TableID) (map[string]string, error)) (Definition, error) {
	if !validName.MatchString(name) || len(name) > MaxNameBytes {
		return Definition{}, refuse("%q cannot name a view: use up to %d letters, digits and underscores, and no digit first", name, MaxNameBytes)
	}
	d := Definition{ID: rand.Text(), Name: name, SQL: statement}
	private := map[catalog.TableID]map[string]string{}
	bind := func(ctx context.Context, named string) (*sql.Table, error) {
		table, err := tables(ctx, named)
		switch {
		case err != nil && (strings.EqualFold(named, name) || strings.HasSuffix(strings.ToLower(named), share.ViewSource+"/"+strings.ToLower(name))):
			return nil, refuse("the view %s would use itself, which is a cycle", name)
		case err != nil || d.Input(named) != nil:
			return table, err
		}
		private[table.ID], err = privateNames(table.ID)
		input := Input{Named: named, Source: table.ID.Source, Table: table.ID.Table}
		for _, column := range table.Columns {
			input.Columns = append(input.Columns, InputColumn{column.Name, private[table.ID][column.Name]})
		}
		d.Inputs = append(d.Inputs, input)
		return table, err
	}
	described, _, err := sql.Describe(ctx, bind, statement)
	if err != nil {
		return Definition{}, err
	}
	traced, err := lineage.Analyze(statement, func(named string) (catalog.TableID, []string, error) {
		table, err := bind(ctx, named)
		if err != nil {
			return catalog.TableID{}, nil, err
		}
		return table.ID, namesOf(table.Columns), nil
	})
	if err != nil {
		return Definition{}, err
	}
	if len(traced.Columns) != len(described) {
		return Definition{}, refuse("the statement has %d columns, of which %d can be traced: name them instead of *", len(described), len(traced.Columns))
	}
	d.Conditions = originsOf(traced.Conditions, private)
	for i, name := range distinctNames(traced.Columns) {
		d.Columns = append(d.Columns, Column{name, described[i].Type, originsOf(traced.Columns[i].Origins, private)})
	}
	whole := d.Lineage("")
	record := knowledge.ViewRecord{ID: d.TableID(""), Conditions: whole.Conditions, Uses: whole.Tables}
	for _, column := range whole.Columns {
		record.Columns = append(record.Columns, knowledge.ViewColumn(column))
	}
	if err := record.Check(); err != nil {
		return Definition{}, RefusalError(err.Error())
	}
	return d, nil
}

// distinctNames names an expression by its position, because its text may hold values, and numbers repeated names.
func distinctNames(columns []lineage.Column) []string {
	names, taken := make([]string, len(columns)), map[string]bool{}
	for i, column := range columns {
		if key := strings.ToLower(column.Name); key != "" && !taken[key] {
			names[i], taken[key] = column.Name, true
		}
	}
	for i, column := range columns {
		if names[i] != "" {
			continue
		}
		base := column.Name
		if base == "" {
			base = "column_" + strconv.Itoa(i+1)
		}
		names[i] = base
		for repeat := 2; taken[strings.ToLower(names[i])]; repeat++ {
			names[i] = base + "_" + strconv.Itoa(repeat)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

func namesOf(columns []sql.Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

func originsOf(ids []catalog.ColumnID, private map[catalog.TableID]map[string]string) (origins []Origin) {
	for _, id := range ids {
		origins = append(origins, Origin{id.Source, id.Table, private[id.TableID][id.Column]})
	}
	return origins
}

// Input returns what a name in the SQL stands for, or nil.
func (d *Definition) Input(named string) *Input {
	if at := slices.IndexFunc(d.Inputs, func(in Input) bool { return in.Named == named }); at >= 0 {
		return &d.Inputs[at]
	}
	return nil
}

// uses reports whether the view names another.
func (d *Definition) uses(view string) bool {
	return slices.ContainsFunc(d.Inputs, func(in Input) bool { return in.Source == share.ViewSource && in.Table == view })
}

// TableID is the view's name in the catalog.
func (d *Definition) TableID(site string) catalog.TableID {
	return catalog.TableID{Site: site, Source: share.ViewSource, Table: d.Name}
}

// Lineage says what the view is made from, under the private names of a site.
func (d *Definition) Lineage(site string) share.Lineage {
	at := func(origins []Origin) (ids []catalog.ColumnID) {
		for _, o := range origins {
			ids = append(ids, catalog.ColumnID{TableID: catalog.TableID{Site: site, Source: o.Source, Table: o.Table}, Column: o.Column})
		}
		return ids
	}
	view := share.Lineage{Name: d.Name, Conditions: at(d.Conditions)}
	for _, column := range d.Columns {
		view.Columns = append(view.Columns, share.ColumnLineage{Name: column.Name, Origins: at(column.Origins)})
	}
	for _, in := range d.Inputs {
		view.Tables = append(view.Tables, catalog.TableID{Site: site, Source: in.Source, Table: in.Table})
	}
	slices.SortFunc(view.Tables, catalog.CompareTables)
	view.Tables = slices.Compact(view.Tables)
	return view
}
