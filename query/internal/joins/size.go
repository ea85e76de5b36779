package joins

import (
	"aurum/lshshard"
	"aurum/profile/catalog"
)

// End counts the rows of one table of a join: all, those with a value to join by, and those that find a match.
type End struct{ Rows, Filled, Matched float64 }

// Kept is the share of the table's rows that the join keeps.
func (e End) Kept() float64 { return min(e.Matched/max(e.Rows, 1), 1) }

// Size is what an inner join does to the rows of its two tables.
type Size struct {
	From, To End
	Rows     float64
	// Known is false for a key that was declared or confirmed, but never measured. Its child is taken to match in full.
	Known bool
}

// Size estimates a key's rows from signatures alone, as if every value were as common as any other.
func (k Key) Size(c *catalog.Catalog) Size {
	pair := k.Columns()[0]
	child, key := c.Column(pair.Child), c.Column(pair.Key)
	childSize, keySize := k.Child, k.Key
	size := Size{Known: k.Contained > 0}
	if childSize.Rows == 0 || keySize.Rows == 0 {
		childSize.Rows, childSize.Distinct, keySize.Rows, keySize.Distinct = child.Values, child.Stored(), key.Values, key.Stored()
		if len(k.Pairs) > 0 { // one column's counts say nothing of the combinations
			keySize.Distinct, size.Known = keySize.Rows, false
		}
	}
	contained := k.Contained.Float()
	switch {
	case k.Kind == lshshard.Jaccard:
		shared := k.Weight.Float() / (1 + k.Weight.Float()) * float64(child.Distinct+key.Distinct)
		contained, size.Known = min(shared, float64(child.Distinct), float64(key.Distinct))/float64(max(child.Distinct, 1)), true
	case contained == 0:
		contained = 1
	}
	repeats := float64(keySize.Rows) / float64(max(keySize.Distinct, 1))
	size.From = End{float64(c.Tables[c.TableOf(pair.Child)].Rows), float64(childSize.Rows), contained * float64(childSize.Rows)}
	if k.Forms != nil && len(k.Pairs) == 0 {
		size.From.Filled = float64(k.filled(c))
	}
	size.To = End{float64(c.Tables[c.TableOf(pair.Key)].Rows), float64(keySize.Rows), min(contained*float64(childSize.Distinct)*repeats, float64(keySize.Rows))}
	if size.Rows = size.From.Matched * repeats; !k.Up() {
		size.From, size.To = size.To, size.From
	}
	return size
}

// filled counts the rows with a value in a child of one column. One that its form makes nothing of still has a value,
// and no match; but a JSON cell without the field has none.
func (k Key) filled(c *catalog.Catalog) int64 {
	if k.FormsAt(0).Child.Field() != "" && k.Child.Rows > 0 {
		return k.Child.Rows
	}
	return c.Column(k.first().Child).Values
}

func (h *Hop) key() Key { return Key{Edge: h.edge, Rest: h.rest} }

// size prefers what the sites counted.
func (h *Hop) size() Size {
	size := h.key().Size(h.catalog)
	if h.count != nil {
		size.From.Matched, size.To.Matched, size.Rows, size.Known = float64(h.count.Child), float64(h.count.Key), float64(h.count.Rows), true
		if h.Reversed {
			size.From.Matched, size.To.Matched = size.To.Matched, size.From.Matched
		}
	}
	return size
}
