package render

import (
	"io"
	"maps"
	"slices"
	"strconv"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// EdgeList writes edges and classes as they arrive. A class takes one numbered row for each of its columns.
type EdgeList struct {
	Rows
	names   Names // nil in CSV, which has full names
	classes int
}

// NewEdgeTable starts a list for reading. Its items need their labels.
func NewEdgeTable(to io.Writer) *EdgeList {
	return &EdgeList{Rows: NewTable(to, Left("KIND"), Right("WEIGHT"), Left("FROM"), Left("TO"), Left("NOTE")), names: Names{}}
}

// NewEdgeCSV starts a list with full names.
func NewEdgeCSV(to io.Writer) *EdgeList {
	return &EdgeList{Rows: NewCSV(to, append(edgeHeader(), "class")...)}
}

// Add writes an edge or a class.
func (l *EdgeList) Add(item client.EdgeItem) (err error) {
	maps.Copy(l.names, item.ShortNames)
	switch {
	case item.Columns == nil && l.names == nil:
		return l.Row(append(edgeCells(item.Edge), "")...)
	case item.Columns == nil:
		from, to := joinEnds(item.Edge, l.names)
		return l.Row(item.Kind, item.WeightText, from, to, joinParts(basis(item.Labels), briefNote(item.Note)))
	}
	l.classes++
	for _, column := range item.Columns {
		if l.names == nil {
			err = l.Row(append(edgeCells(wire.Edge{From: column, Kind: item.Kind, Weight: 1}), Exact(l.classes))...)
		} else {
			err = l.Row(item.Kind, item.WeightText, l.names.Column(column), "(class "+Exact(l.classes)+")", "")
		}
		if err != nil {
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
