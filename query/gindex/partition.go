package gindex

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	"aurum/lshshard"
)

// Partition holds the links of some nodes in compressed sparse rows. It is never changed.
type Partition struct {
	nodes  []lshshard.Node // ascending
	starts []uint32        // a row's first link; one extra entry ends the last row
	links  []lshshard.Link // each row ordered by kind, then by far end
}

const partitionHeader = 8 // the counts of nodes and links

// ErrBadPartition means that bytes do not hold a partition.
var ErrBadPartition = errors.New("the partition is malformed")

func compareEdges(a, b lshshard.Edge) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To), cmp.Compare(a.Flags, b.Flags))
}

// Build stores each edge at its From end only. It sorts edges in place.
func Build(edges []lshshard.Edge) *Partition {
	slices.SortFunc(edges, compareEdges)
	p := &Partition{links: make([]lshshard.Link, len(edges))}
	for i, edge := range edges {
		if i == 0 || edge.From != edges[i-1].From {
			p.nodes = append(p.nodes, edge.From)
			p.starts = append(p.starts, uint32(i))
		}
		p.links[i] = edge.Link
	}
	p.starts = append(p.starts, uint32(len(edges)))
	return p
}

// Row returns a node's links of the given kinds.
func (p *Partition) Row(node lshshard.Node, kinds KindSet) []lshshard.Link {
	i, found := slices.BinarySearch(p.nodes, node)
	if !found {
		return nil
	}
	row := p.links[p.starts[i]:p.starts[i+1]]
	for len(row) > 0 && !kinds.Has(row[0].Kind) {
		row = row[1:]
	}
	for len(row) > 0 && !kinds.Has(row[len(row)-1].Kind) {
		row = row[:len(row)-1]
	}
	// A node has links of two kinds at most in a built graph, so the copy is rare.
	if len(row) > 0 && row[len(row)-1].Kind-row[0].Kind > 1 {
		return slices.DeleteFunc(slices.Clone(row), func(link lshshard.Link) bool { return !kinds.Has(link.Kind) })
	}
	return row
}

// Neighbours makes a partition that holds a whole graph a Reader.
func (p *Partition) Neighbours(ctx context.Context, request Request) (Adjacency, error) {
	links := make([][]lshshard.Link, len(request.Nodes))
	for i, node := range request.Nodes {
		links[i] = p.Row(node, request.Kinds)
	}
	return Adjacency{Links: links}, ctx.Err()
}

// Size is the length of the partition's encoding, a multiple of four.
func (p *Partition) Size() int {
	return partitionHeader + len(Bytes(p.nodes)) + len(Bytes(p.starts)) + len(Bytes(p.links))
}

// AppendTo appends the partition's encoding to data.
func (p *Partition) AppendTo(data []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(len(p.nodes)))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(p.links)))
	data = append(data, Bytes(p.nodes)...)
	data = append(data, Bytes(p.starts)...)
	return append(data, Bytes(p.links)...)
}

// Open reads the partition at the start of data without copying it.
func Open(data []byte) (*Partition, error) {
	if len(data) < partitionHeader {
		return nil, ErrBadPartition
	}
	nodes, links := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	data = data[partitionHeader:]
	linksAt := 4 * (2*nodes + 1)
	end := linksAt + links*int(unsafe.Sizeof(lshshard.Link{}))
	if end > len(data) {
		return nil, ErrBadPartition
	}
	p := &Partition{
		nodes:  View[uint32](data[:4*nodes]),
		starts: View[uint32](data[4*nodes : linksAt]),
		links:  View[lshshard.Link](data[linksAt:end]),
	}
	if !slices.IsSorted(p.starts) || int(p.starts[nodes]) != links {
		return nil, ErrBadPartition
	}
	return p, nil
}
