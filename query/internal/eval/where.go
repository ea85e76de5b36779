package eval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/shapes"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/spelling"
	"aurum/query/srql"
)

// condition is what where asks of a column and its table.
type condition struct {
	snapshot.Filter
	types, shapes snapshot.Choice
	unique        *srql.Boolean
	minRows       float64
}

func (c *condition) asksOfColumns() bool { return c.types != nil || c.shapes != nil || c.unique != nil }

func (c *condition) fitsColumn(column *catalog.Column) bool {
	if c.unique != nil && (column.Withheld || c.unique.Value != (column.Values > 0 && column.Distinct == column.Values)) {
		return false
	}
	return c.types.Allows(string(column.Type)) &&
		(c.shapes == nil || slices.ContainsFunc(column.Shapes, func(shape catalog.Fraction) bool { return c.shapes.Allows(shape.Label) }))
}

func (r *run) where(ctx context.Context, call invocation) (any, error) {
	wanted, err := r.conditionOf(call.arguments)
	if err != nil {
		return nil, err
	}
	var set *drs.Set
	if wanted.asksOfColumns() {
		set, err = r.setAs(ctx, call.arguments["x"], drs.Columns)
	} else {
		set, err = r.set(ctx, call.arguments["x"])
	}
	if err != nil {
		return nil, err
	}
	c := r.Catalog
	return r.keep(call.Pos, set.Filter(call.Name, func(item drs.Item) bool {
		if set.Grain == drs.Tables {
			return r.Passes(item.ID, &wanted.Filter) && float64(c.Tables[item.ID].Rows) >= wanted.minRows
		}
		return r.ColumnPasses(item.ID, &wanted.Filter) && float64(c.Tables[c.TableOf(item.ID)].Rows) >= wanted.minRows && wanted.fitsColumn(c.Column(item.ID))
	}))
}

func (r *run) conditionOf(arguments scope) (c condition, err error) {
	for _, property := range []struct {
		name  string
		into  *snapshot.Choice
		check func(string, srql.Pos) error
	}{
		{"type", &c.types, r.checkType}, {"shape", &c.shapes, r.checkShape}, {"site", &c.Sites, nil}, {"source", &c.Sources, nil},
		{"kind", &c.Kinds, r.checkKind}, {"tag", &c.Tags, nil}, {"owner", &c.Owners, nil},
	} {
		if *property.into, err = r.choiceOf(arguments[property.name], property.check); err != nil {
			return c, err
		}
	}
	if v := arguments["unique"]; v.given() {
		if c.unique, _ = v.content.(*srql.Boolean); c.unique == nil {
			return c, r.expected("true or false", v, "write unique=true, without quotes")
		}
	}
	if v := arguments["min_rows"]; v.given() {
		number, ok := v.content.(*srql.Number)
		if !ok || number.Value < 0 || number.Value != math.Trunc(number.Value) {
			return c, r.expected("a number of rows", v, "write a whole number, as in min_rows=1000")
		}
		c.minRows = number.Value
	}
	return c, nil
}

func (r *run) choiceOf(v value, check func(name string, at srql.Pos) error) (names snapshot.Choice, err error) {
	if v.given() {
		names = snapshot.Choice{}
		for _, item := range v.items() {
			text, ok := item.content.(*srql.String)
			if !ok {
				return nil, r.expected("a name", item, "write a string in double quotes, or a list of them")
			}
			name := strings.ToLower(text.Value)
			if names[name] {
				continue
			}
			if check != nil {
				if err = check(name, item.at); err != nil {
					return nil, err
				}
			}
			names[name] = true
		}
	}
	return names, nil
}

func (r *run) checkType(name string, at srql.Pos) error {
	switch catalog.Type(name) {
	case catalog.Integer, catalog.Number, catalog.Text, catalog.Date, catalog.Timestamp, catalog.Boolean, catalog.Binary:
		return nil
	}
	return r.program.ErrorAt(at, fmt.Sprintf("unknown type %.40q", name), "use integer, number, text, date, timestamp, boolean or binary")
}

func (r *run) checkKind(name string, at srql.Pos) error {
	if slices.Contains(snapshot.TableKinds(), name) {
		return nil
	}
	return r.program.ErrorAt(at, fmt.Sprintf("unknown kind of table %.40q", name), "use one of "+strings.Join(snapshot.TableKinds(), ", "))
}

// checkShape refuses only a misspelling of a built-in shape, since a site may define shapes that no column has yet.
func (r *run) checkShape(name string, at srql.Pos) error {
	nearest, near := spelling.Nearest(name, slices.Values(shapes.BuiltIn()))
	if !near || slices.Contains(shapes.BuiltIn(), name) {
		return nil
	}
	c, wanted := r.Catalog, condition{shapes: snapshot.Only(name)}
	for column := range c.ColumnCount() {
		if wanted.fitsColumn(c.Column(column)) {
			return nil
		}
	}
	return r.program.ErrorAt(at, fmt.Sprintf("no column has the shape %.40q", name), "did you mean "+nearest+"?")
}
