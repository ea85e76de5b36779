package sketch

import (
	"aurum/profile/source"
	"aurum/profile/values"
)

// marks counts the cells that stand for a missing figure if their column turns out to hold figures, and are text if not.
type marks struct {
	counting []uint64 // the raw hashes of those whose rows are not yet known
	rows     int64
	any      bool
	unsure   bool // some may be a code
}

func (m *marks) flush(recent *counter) {
	for _, raw := range m.counting {
		at, _ := recent.find(raw)
		m.rows += recent.rows(recent.slots[at], raw)
	}
	m.counting = m.counting[:0]
}

// addMark keeps a mark as text for a column that is read as written. It fails for a cell that is no mark after all.
func (c *Column) addMark(s *scratch, raw uint64, cell []byte, value values.Value) bool {
	readings := s.reader.Read(cell, value)
	if readings == nil || readings.Mark == values.NoMark {
		return false
	}
	c.marks.counting, c.marks.any = append(c.marks.counting, raw), true
	c.marks.unsure = c.marks.unsure || readings.Mark == values.LikelyMark
	c.evidence.worded = true
	c.noteSpelling(cell, value.Kind, string(cell) == string(value.Text))
	c.side(asWritten).add(s, raw, c.key.Hash(value.Text), spellingOf(raw, cell, value), value)
	return true
}

// keepsMarks reports a column whose marks are values: text in a source with types, lists, and codes.
func (c *Column) keepsMarks(hint source.Hint) bool {
	return c.marks.any && (hint == source.HintText || c.items != tally{} || c.marks.unsure && !c.evidence.measured)
}
