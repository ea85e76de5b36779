package render

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	// heldRows is how many rows a table holds back to measure. Longer tables are written in blocks of this size.
	heldRows = 2000
	// maxPadding is the widest that a column gets; a wider cell shifts only its own row.
	maxPadding = 60
	gutter     = "  "
)

// Heading is the top of one column of a Table.
type Heading struct {
	Title   string
	Numeric bool // aligned to the right
}

// Left is the heading of a column of text.
func Left(title string) Heading { return Heading{Title: title} }

// Right is the heading of a column of numbers.
func Right(title string) Heading { return Heading{Title: title, Numeric: true} }

// Table aligns rows by display width, in bounded memory. It leaves out columns that are empty in every row.
type Table struct {
	to       io.Writer
	headings []Heading
	widths   []int
	held     [][]string
	below    map[int][]string // by position in held
	begun    bool
}

// NewTable starts a table. It has a heading line if any heading has a title.
func NewTable(to io.Writer, headings ...Heading) *Table {
	return &Table{to: to, headings: headings, widths: make([]int, len(headings)), below: map[int][]string{}}
}

// Row adds a row with one cell for each heading.
func (t *Table) Row(cells ...string) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Escape(cell)
		t.widen(i, row[i])
	}
	if t.held = append(t.held, row); len(t.held) == heldRows {
		return t.Flush()
	}
	return nil
}

// NotedRow adds a row with lines below it, which are indented and take no part in the alignment.
func (t *Table) NotedRow(cells, below []string) error {
	if len(below) > 0 {
		t.below[len(t.held)] = below
	}
	return t.Row(cells...)
}

func (t *Table) widen(column int, cell string) {
	t.widths[column] = max(t.widths[column], min(runewidth.StringWidth(cell), maxPadding))
}

// Flush writes the rows that are held back.
func (t *Table) Flush() error {
	if len(t.held) == 0 {
		return nil
	}
	var block []byte
	if !t.begun && slices.ContainsFunc(t.headings, func(h Heading) bool { return h.Title != "" }) {
		titles := make([]string, len(t.headings))
		for i, heading := range t.headings {
			if t.widths[i] > 0 {
				titles[i] = heading.Title
				t.widen(i, heading.Title)
			}
		}
		block = t.appendLine(block, titles)
	}
	for i, row := range t.held {
		block = t.appendLine(block, row)
		for _, line := range t.below[i] {
			block = append(block, strings.Repeat(" ", t.widths[0])+gutter+gutter+Escape(line)+"\n"...)
		}
	}
	clear(t.below)
	t.held, t.begun = t.held[:0], true
	_, err := t.to.Write(block)
	return err
}

func (t *Table) appendLine(block []byte, cells []string) []byte {
	owed := 0 // spaces are written only before text, so no line ends in them
	for i, cell := range cells {
		if t.widths[i] == 0 {
			continue
		}
		before, after := 0, max(t.widths[i]-runewidth.StringWidth(cell), 0)
		if t.headings[i].Numeric {
			before, after = after, before
		}
		if owed += before; cell != "" {
			block, owed = append(append(block, strings.Repeat(" ", owed)...), cell...), 0
		}
		owed += after + len(gutter)
	}
	return append(block, '\n')
}
