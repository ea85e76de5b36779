package sketch

import (
	"cmp"
	"slices"
)

// Bounds of the cells that are kept as perhaps the commonest.
const (
	// maxTop is how many of the commonest values a column lists. As many are kept on first sight.
	maxTop          = 10
	maxCommonCells  = 8192
	maxCommonBytes  = 128 << 10
	longestTopValue = 256
)

// common keeps the text of the cells that have come most often. Their exact rows are known only at the end.
type common struct {
	cells []commonCell
	text  []byte
	from  uint64 // the rows from which a cell is kept
}

type commonCell struct {
	raw        uint64
	rows       uint32 // at least
	start, end uint32
}

// wants reports whether a cell is to be kept, which is asked again whenever its rows have doubled.
func (c *common) wants(rows uint64) bool { return rows >= c.from && rows&(rows-1) == 0 }

func (c *common) add(raw, rows uint64, cell []byte) {
	if len(cell) > longestTopValue {
		return
	}
	c.cells = append(c.cells, commonCell{raw, uint32(rows), uint32(len(c.text)), uint32(len(c.text) + len(cell))})
	c.text = append(c.text, cell...)
	if len(c.cells) == maxTop {
		c.from = max(c.from, 2)
	}
	if len(c.cells) == maxCommonCells || len(c.text) > maxCommonBytes {
		c.prune()
	}
}

// distinct leaves each cell once.
func (c *common) distinct() {
	slices.SortFunc(c.cells, func(a, b commonCell) int { return cmp.Or(cmp.Compare(a.raw, b.raw), cmp.Compare(b.rows, a.rows)) })
	c.cells = slices.CompactFunc(c.cells, func(a, b commonCell) bool { return a.raw == b.raw })
}

// prune keeps the commoner cells in half the room, and asks more of new ones if it had to drop any.
func (c *common) prune() {
	c.distinct()
	slices.SortStableFunc(c.cells, func(a, b commonCell) int { return cmp.Compare(b.rows, a.rows) })
	text := make([]byte, 0, cap(c.text))
	for i := range c.cells {
		cell := &c.cells[i]
		if i == maxCommonCells/2 || len(text) > maxCommonBytes/2 {
			c.cells, c.from = c.cells[:i], min(max(c.from, 2*uint64(cell.rows)), 2*carriedRows)
			break
		}
		start := len(text)
		text = append(text, c.text[cell.start:cell.end]...)
		cell.start, cell.end = uint32(start), uint32(len(text))
	}
	c.text = text
}
