package source

import "slices"

// MaxListedLines is how many lines of each kind a table lists. It counts the others.
const MaxListedLines = 20

// LeftOut counts, by kind, the rows of a file that were not read as data. It holds no cell.
type LeftOut []Omission

// Omission is the rows of one kind.
type Omission struct {
	// Kind is the value of the setting keep that has them read.
	Kind  string `msgpack:"Kind"`
	Rows  int64  `msgpack:"Rows"`
	Lines []Line `msgpack:"Lines"`
}

// Line is a line of text, or a row as Excel numbers it. File is set in a table of several files.
type Line struct {
	File   string `msgpack:"File,omitempty"`
	Number int    `msgpack:"Number"`
}

func (l *LeftOut) of(kind string) *Omission {
	at := slices.IndexFunc(*l, func(o Omission) bool { return o.Kind == kind })
	if at < 0 {
		at, *l = len(*l), append(*l, Omission{Kind: kind})
	}
	return &(*l)[at]
}

// Add counts a row. It asks for the line only while it lists them, as finding one may be slow.
func (l *LeftOut) Add(kind string, line func() int) {
	o := l.of(kind)
	if o.Rows++; len(o.Lines) < MaxListedLines {
		o.Lines = append(o.Lines, Line{Number: line()})
	}
}

// Merge adds what was left out of a file.
func (l *LeftOut) Merge(file string, other LeftOut) {
	for _, more := range other {
		o := l.of(more.Kind)
		o.Rows += more.Rows
		for _, line := range more.Lines[:min(len(more.Lines), MaxListedLines-len(o.Lines))] {
			o.Lines = append(o.Lines, Line{file, line.Number})
		}
	}
}
