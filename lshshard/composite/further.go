package composite

import (
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/names"
)

// Rest is what a join has beyond the pair of columns that carries its edge.
type Rest struct {
	Pairs []Pair
	// Condition is set for a polymorphic key.
	Condition *Condition
	// Forms is empty, or has an entry for the edge's pair and then for each of Pairs.
	Forms []form.Pair
	// Child and Key are zero if the join was not measured.
	Child, Key Size
}

// FormsAt returns the forms of a pair, counted from the one that carries the edge.
func (r Rest) FormsAt(pair int) form.Pair {
	if r.Forms == nil {
		return form.Pair{}
	}
	return r.Forms[pair]
}

// RestUnder is the rest of a join of two columns under forms. It is measured if both have signatures.
func RestUnder(cat *catalog.Catalog, pair Pair, forms form.Pair) Rest {
	rest := Rest{Forms: []form.Pair{forms}}
	if child, key := cat.Column(pair.Child).Under(forms.Child), cat.Column(pair.Key).Under(forms.Key); child != nil && key != nil {
		rest.Child, rest.Key = Size{child.Values, child.Distinct}, Size{key.Values, key.Distinct}
	}
	return rest
}

// Size counts the rows that take part in a join at one of its ends, and their distinct combinations.
type Size struct {
	Rows     int64 `msgpack:"Rows"`
	Distinct int64 `msgpack:"Distinct"`
}

// Further holds the rest of each join, by the pair that carries its edge.
type Further map[Pair]Rest

// FurtherOf indexes joins.
func FurtherOf(joins []Join) Further {
	further := make(Further, len(joins))
	for _, j := range joins {
		further[j.Pairs[0]] = Rest{j.Pairs[1:], j.Condition, j.Forms, j.Child, j.Key}
	}
	return further
}

// Of returns the rest of an edge that is seen from either end. Its pairs still run from the child to the key.
func (f Further) Of(edge lshshard.Edge) Rest {
	switch {
	case edge.Flags&(lshshard.Composite|lshshard.Reduced) == 0:
		return Rest{}
	case edge.Flags&lshshard.Reversed != 0:
		return f[Pair{edge.To, edge.From}]
	}
	return f[Pair{edge.From, edge.To}]
}

// Condition picks the rows of a child whose id refers to one parent.
type Condition struct {
	// Type is the child's column that says which table its id refers to.
	Type string `msgpack:"Type"`
	// Lookup, if set, is a table of the child's source to whose LookupKey the type refers. The tests are then on its columns.
	Lookup    string `msgpack:"Lookup,omitempty"`
	LookupKey string `msgpack:"LookupKey,omitempty"`
	Tests     []Test `msgpack:"Tests"`
}

// Test passes if a column, whatever its letter case and outer spaces, holds a text after its first Skip characters.
// The text is made of the parent's name, so it is no cell.
type Test struct {
	Column string `msgpack:"Column"`
	Text   string `msgpack:"Text"`
	Skip   int    `msgpack:"Skip,omitempty"`
}

// String says the condition in words, as in: commentable_type is article.
func (c *Condition) String() string {
	tests := make([]string, len(c.Tests))
	for i, test := range c.Tests {
		if tests[i] = test.Column + " is " + test.Text; test.Skip > 0 {
			tests[i] = test.Column + " ends in " + test.Text
		}
	}
	if c.Lookup != "" {
		return c.Type + " is the " + names.TableStem(c.Lookup) + " whose " + strings.Join(tests, " and ")
	}
	return strings.Join(tests, " and ")
}
