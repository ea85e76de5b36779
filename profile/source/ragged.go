package source

import "aurum/profile/catalog"

// Ragged watches the widths of rows whose cells go by position. In a row with a separator too many or too few,
// the cells after it lie in other columns than their own. The zero value has seen no row.
type Ragged struct {
	// Named is how many columns the header names, up to its last name. It is zero without a header.
	Named int

	rows   []int64 // by width, of those that have no value beyond the header
	widest int
	spill  int // the most columns beyond the header that a row's values reach
}

// Row notes a row of width cells, the empty ones included, whose values end after so many.
func (r *Ragged) Row(width, filled int) {
	r.widest = max(r.widest, width)
	if r.Named > 0 && filled > r.Named {
		r.spill = max(r.spill, filled-r.Named)
		return
	}
	if width >= len(r.rows) {
		r.rows = append(r.rows, make([]int64, width+1-len(r.rows))...)
	}
	r.rows[width]++
}

// usualWidth is wider than the header where most rows end with a separator.
func (r *Ragged) usualWidth() int {
	usual := r.Named
	for width := usual + 1; width < len(r.rows); width++ {
		if r.rows[width] > r.rows[usual] {
			usual = width
		}
	}
	return usual
}

// Trace notes in each of a table's columns whose cells it may hold.
func (r *Ragged) Trace(columns []Column) {
	usual, own := r.usualWidth(), r.Named
	if own == 0 {
		own = usual
	}
	own = min(own, len(columns))
	right := max(r.spill, r.widest-usual)
	short := 0 // the width of the shortest row that reaches a column
	for i := range columns[:own] {
		for short < min(usual, len(r.rows)) && (short <= i || r.rows[short] == 0) {
			short++
		}
		left := 0
		if short < len(r.rows) {
			left = usual - short
		}
		before, after := columns[max(i-right, 0):i], columns[i+1:min(i+1+left, own)]
		if count := len(before) + len(after); count > catalog.MaxNeighbours {
			columns[i].Trace(catalog.Provenance{AnyColumn: true})
		} else if count > 0 {
			columns[i].Trace(catalog.Provenance{Before: namesOf(before), After: namesOf(after)})
		}
	}
	for i := own; i < len(columns) && own > 0; i++ {
		columns[i].Trace(catalog.Provenance{AnyColumn: true})
	}
}

func namesOf(columns []Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}
