package gindex

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"unsafe"

	"aurum/lshshard"
)

// Partition holds the links of some nodes in compressed sparse rows. It is never changed.
type Partition struct {
	nodes  []lshshard.Node // ascending
	starts []uint32        // a row's first link; one extra entry ends the last row
	links  []lshshard.Link // each row ordered by kind, then by far end
	// buckets[b] is the position of the first node that gives at least b when shifted. It is not stored.
	buckets []uint32
	shift   int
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
	p.fillBuckets()
	return p
}

// fillBuckets makes a bucket for every few nodes, so that finding a row reads few cache lines.
func (p *Partition) fillBuckets() {
	const nodesPerBucket = 4
	if len(p.nodes) == 0 {
		return
	}
	p.shift = bits.Len32(p.nodes[len(p.nodes)-1] / uint32(len(p.nodes)/nodesPerBucket+1))
	p.buckets = make([]uint32, 0, p.nodes[len(p.nodes)-1]>>p.shift+2)
	for i, node := range p.nodes {
		for len(p.buckets) <= int(node>>p.shift) {
			p.buckets = append(p.buckets, uint32(i))
		}
	}
	p.buckets = append(p.buckets, uint32(len(p.nodes)))
}

// wholeRow returns a node's links of every kind, without reading them.
func (p *Partition) wholeRow(node lshshard.Node) []lshshard.Link {
	bucket := int(node >> p.shift)
	if bucket+1 >= len(p.buckets) {
		return nil
	}
	first := int(p.buckets[bucket])
	i, found := slices.BinarySearch(p.nodes[first:p.buckets[bucket+1]], node)
	if !found {
		return nil
	}
	return p.links[p.starts[first+i]:p.starts[first+i+1]]
}

// Row returns a node's links of the given kinds.
func (p *Partition) Row(node lshshard.Node, kinds KindSet) []lshshard.Link {
	return ofKinds(p.wholeRow(node), kinds)
}

func ofKinds(row []lshshard.Link, kinds KindSet) []lshshard.Link {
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
	if !slices.IsSorted(p.nodes) || !slices.IsSorted(p.starts) || int(p.starts[nodes]) != links {
		return nil, ErrBadPartition
	}
	p.fillBuckets()
	return p, nil
}
