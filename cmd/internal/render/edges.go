package render

import (
	"io"
	"slices"
	"strconv"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// EdgeList writes edges and classes as they arrive. A class takes one numbered row for each of its columns.
type EdgeList struct {
	Rows
	edgeCells   func(wire.Edge) []string
	memberCells func(class int, kind string, column wire.Column) []string
	classes     int
}

// NewEdgeTable starts a list for reading.
func NewEdgeTable(to io.Writer, names Names) *EdgeList {
	return &EdgeList{
		Rows: NewTable(to, Left("KIND"), Right("WEIGHT"), Left("FROM"), Left("TO"), Left("NOTE")),
		edgeCells: func(e wire.Edge) []string {
			from, to := joinEnds(e, names)
			return []string{e.Kind, Score(e.Weight), from, to, joinParts(joinOrigin(e), briefNote(e.Note))}
		},
		memberCells: func(class int, kind string, column wire.Column) []string {
			return []string{kind, Score(1), names.Column(column), "(class " + strconv.Itoa(class) + ")", ""}
		},
	}
}

// NewEdgeCSV starts a list with full names.
func NewEdgeCSV(to io.Writer) *EdgeList {
	return &EdgeList{
		Rows:      NewCSV(to, append(edgeHeader(), "class")...),
		edgeCells: func(e wire.Edge) []string { return append(edgeCells(e), "") },
		memberCells: func(class int, kind string, column wire.Column) []string {
			return append(edgeCells(wire.Edge{From: column, Kind: kind, Weight: 1}), Exact(class))
		},
	}
}

// Add writes an edge or a class.
func (l *EdgeList) Add(item client.EdgeItem) error {
	if item.Columns == nil {
		return l.Row(l.edgeCells(item.Edge)...)
	}
	l.classes++
	for _, column := range item.Columns {
		if err := l.Row(l.memberCells(l.classes, item.Kind, column)...); err != nil {
			return err
		}
	}
	return nil
}

func edgeHeader() []string {
	return []string{
		"from_site", "from_source", "from_table", "from_column", "to_site", "to_source", "to_table", "to_column",
		"kind", "weight", "declared", "also",
	}
}

func edgeCells(e wire.Edge) []string {
	return slices.Concat(columnCells(e.From), columnCells(e.To),
		[]string{e.Kind, Exact(e.Weight), strconv.FormatBool(e.Declared), furtherPairs(e)})
}
