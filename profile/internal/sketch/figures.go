package sketch

import (
	"bytes"
	"cmp"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/values"
)

// weighedValues is how many of the commonest values count for their own rows in the shares of patterns and shapes.
// A sample stands for the others.
const weighedValues = 256

// census picks, from one pass over a column's values, the rows of those whose text is known.
type census struct {
	text    bool          // spellings count apart
	common  []commonValue // by hash
	next    int
	sampled []int64 // the rows of the first values, which are those of the sample
	// unknown is the most rows of a value whose text was not kept.
	unknown int64
}

// commonValue is a common value.
type commonValue struct {
	hash        uint64
	spelling    uint32
	rows        int64
	cell, value []byte // as SQL gives it, and normalised
}

func (c *Column) newCensus(columnType catalog.Type) *census {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	n := &census{text: columnType == catalog.Text}
	c.common.distinct()
	for _, kept := range c.common.cells {
		cell := c.common.text[kept.start:kept.end]
		value := c.valueOf(s, cell, columnType)
		if value.Kind == values.Null {
			continue
		}
		found := commonValue{hash: c.key.Hash(value.Text), cell: cell, value: cell}
		if !bytes.Equal(cell, value.Text) {
			found.value = bytes.Clone(value.Text)
		}
		if n.text {
			found.spelling = spellingOf(kept.raw, cell, value)
		} else {
			found.cell = found.value
		}
		n.common = append(n.common, found)
	}
	slices.SortFunc(n.common, func(a, b commonValue) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.spelling, b.spelling))
	})
	n.common = slices.CompactFunc(n.common, func(a, b commonValue) bool { return a.hash == b.hash && a.spelling == b.spelling })
	return n
}

// valueOf reads a cell as its settled column does.
func (c *Column) valueOf(s *scratch, cell []byte, columnType catalog.Type) values.Value {
	value := s.cell.Normalize(cell)
	if word := values.BooleanOf(value.Text); columnType == catalog.Boolean && word != "" {
		return values.Value{Kind: values.Boolean, Text: []byte(word)}
	}
	if value.Kind == values.NA {
		value.Kind = values.Text
	}
	if value.Kind == values.Text && c.outcome == asWritten {
		return value
	}
	switch readings := s.reader.Read(cell, value); {
	case readings == nil:
		return value
	case c.outcome == asWritten:
		return readings.Written
	default:
		return readings.Under[c.Reading().Convention]
	}
}

// add takes the entries of the next value, and returns its rows.
func (n *census) add(spellings []hashset.Entry) int64 {
	hash, rows := spellings[0].Hash, hashset.RowsOf(spellings)
	if len(n.sampled) < sampleValues {
		n.sampled = append(n.sampled, rows)
	}
	for n.next < len(n.common) && n.common[n.next].hash < hash {
		n.next++
	}
	unknown := rows
	for ; n.next < len(n.common) && n.common[n.next].hash == hash; n.next++ {
		known := &n.common[n.next]
		for _, e := range spellings {
			if !n.text || e.Spelling == known.spelling {
				known.rows, unknown = known.rows+int64(e.Rows), unknown-int64(e.Rows)
			}
		}
	}
	n.unknown = max(n.unknown, unknown)
	return rows
}

func (c *Column) figures(signature *catalog.Column, n *census, known shapes.Set) (figures catalog.Figures) {
	if signature.Type == catalog.Binary {
		return figures
	}
	if signature.Type.Numeric() || signature.Type.Temporal() {
		c.sizes.describe(&figures, signature.Type)
	}
	slices.SortFunc(n.common, func(a, b commonValue) int { return cmp.Or(cmp.Compare(b.rows, a.rows), bytes.Compare(a.cell, b.cell)) })
	// The list ends where a value that was not kept might come next.
	for _, value := range n.common[:min(len(n.common), maxTop)] {
		if value.rows >= max(n.unknown, 1) {
			figures.Top = append(figures.Top, catalog.Frequent{Value: string(value.cell), Rows: value.rows})
		}
	}
	if figures.Patterns, figures.Shapes = signature.Patterns, signature.Shapes; signature.Distinct < signature.Values {
		texts, shares := c.weighedTexts(n, signature)
		figures.Patterns, figures.Shapes = patternsOf(texts, shares), known.Weighed(signature.Name, signature.Type, texts, shares)
	}
	return figures
}

// weighedTexts returns values, each with the share of the rows that it stands for.
func (c *Column) weighedTexts(n *census, signature *catalog.Column) (texts [][]byte, shares []float64) {
	all, left := float64(signature.Values), float64(signature.Values)
	weighed := map[uint64]bool{}
	if int64(len(c.sample.values)) < signature.Distinct {
		for _, value := range n.common[:min(len(n.common), weighedValues)] {
			texts, shares = append(texts, value.value), append(shares, float64(value.rows)/all)
			weighed[value.hash], left = true, left-float64(value.rows)
		}
	}
	first, sampledRows := len(texts), 0.0
	for i := range c.sample.values {
		if v := &c.sample.values[i]; !weighed[v.hash] {
			texts, shares = append(texts, c.sample.textOf(v)), append(shares, float64(n.sampled[i]))
			sampledRows += float64(n.sampled[i])
		}
	}
	for i := first; i < len(shares); i++ {
		shares[i] *= left / sampledRows / all
	}
	return texts, shares
}
