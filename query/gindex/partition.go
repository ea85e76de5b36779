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

const (
	partitionHeader = 8 // the counts of nodes and links
	rowBytes        = 8 // a node, and the start of its links
	linkBytes       = int(unsafe.Sizeof(lshshard.Link{}))
)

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
	p, _ := Open(Encode(nil, edges)) // it is well formed
	return p
}

// Encode appends what Open reads to data. It sorts edges in place.
func Encode(data []byte, edges []lshshard.Edge) []byte {
	for i := 1; i < len(edges); i++ { // an epoch's edges are sorted already
		if a, b := &edges[i-1], &edges[i]; (a.From != b.From || a.Kind != b.Kind || a.To >= b.To) && compareEdges(*a, *b) > 0 {
			slices.SortFunc(edges, compareEdges)
			break
		}
	}
	var nodes, starts []uint32
	for i := range edges {
		if i == 0 || edges[i].From != edges[i-1].From {
			nodes, starts = append(nodes, edges[i].From), append(starts, uint32(i))
		}
	}
	data = binary.LittleEndian.AppendUint32(data, uint32(len(nodes)))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(edges)))
	data = append(append(data, Bytes(nodes)...), Bytes(append(starts, uint32(len(edges))))...)
	var chunk [256]lshshard.Link
	for part := range slices.Chunk(edges, len(chunk)) {
		for i := range part {
			chunk[i] = part[i].Link
		}
		data = append(data, Bytes(chunk[:len(part)])...)
	}
	return data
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

// lookup finds the rows of consecutive nodes, such as a table's columns. Each of its steps misses the cache once,
// so a caller with many lookups runs one step for all of them before the next, and the misses overlap.
type lookup struct {
	in         *Partition
	node       lshshard.Node     // the lowest
	rows       [][]lshshard.Link // to be filled in, one for each node
	first, end uint32            // the positions of the node's bucket
}

func (l *lookup) findBucket() {
	l.first, l.end = uint32(len(l.in.nodes)), uint32(len(l.in.nodes))
	if bucket := int(l.node >> l.in.shift); bucket+1 < len(l.in.buckets) {
		l.first, l.end = l.in.buckets[bucket], l.in.buckets[bucket+1]
	}
}

// findNode moves first to the node's position, or else to that of the next higher node.
func (l *lookup) findNode() {
	if l.first == l.end {
		return
	}
	// Among one table's columns there are seldom gaps, so a guess saves the search.
	nodes := l.in.nodes[l.first:l.end]
	at := int(min(l.end-l.first-1, l.node-nodes[0]))
	if nodes[at] != l.node {
		at, _ = slices.BinarySearch(nodes, l.node)
	}
	l.first += uint32(at)
}

// fillRows gives each node its links of every kind, without reading them.
func (l *lookup) fillRows() {
	p, at := l.in, int(l.first)
	for i := range l.rows {
		if at < len(p.nodes) && p.nodes[at] == l.node+lshshard.Node(i) {
			l.rows[i] = p.links[p.starts[at]:p.starts[at+1]]
			at++
		}
	}
}

// Row returns a node's links of the given kinds.
func (p *Partition) Row(node lshshard.Node, kinds KindSet) []lshshard.Link {
	var rows [1][]lshshard.Link
	l := lookup{in: p, node: node, rows: rows[:]}
	l.findBucket()
	l.findNode()
	l.fillRows()
	return ofKinds(rows[0], kinds)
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

// Open reads the partition at the start of data without copying it.
func Open(data []byte) (*Partition, error) {
	if len(data) < partitionHeader {
		return nil, ErrBadPartition
	}
	nodes, links := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	data = data[partitionHeader:]
	linksAt := 4 * (2*nodes + 1)
	end := linksAt + links*linkBytes
	if end > len(data) {
		return nil, ErrBadPartition
	}
	p := &Partition{
		nodes:  FromBytes[uint32](data[:4*nodes]),
		starts: FromBytes[uint32](data[4*nodes : linksAt]),
		links:  FromBytes[lshshard.Link](data[linksAt:end]),
	}
	if !slices.IsSorted(p.nodes) || !slices.IsSorted(p.starts) || int(p.starts[nodes]) != links {
		return nil, ErrBadPartition
	}
	p.fillBuckets()
	return p, nil
}
