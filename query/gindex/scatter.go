package gindex

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"aurum/lshshard"
)

// lookupBatch is how many lookups run side by side.
const lookupBatch = 32

// ErrExpired means that an owner no longer has the snapshot. The query should start again on a newer one.
var ErrExpired = errors.New("the snapshot has expired")

// Partitions is the partitions that one member holds, by number. The others are nil.
type Partitions [lshshard.Partitions]*Partition

// Holders reaches the members that hold the partitions which this one lacks.
type Holders interface {
	// Of lists the members to ask for a partition, the most promising first.
	Of(partition int) []string
	// Rows asks one member for links. Node i of the request lies in partitions[i].
	Rows(ctx context.Context, member string, partitions []uint32, request Request) ([][]lshshard.Link, error)
}

// Scatter reads a partitioned graph: own partitions directly, the rest with one call to each holder.
type Scatter struct {
	PartitionOf func(lshshard.Node) int
	Own         *Partitions
	Holders     Holders
}

// Neighbours implements Reader. When a holder fails, its nodes are asked of the next one.
func (s *Scatter) Neighbours(ctx context.Context, request Request) (Adjacency, error) {
	answer := Adjacency{Links: make([][]lshshard.Link, len(request.Nodes))}
	var pending []int
	var memory [lookupBatch]lookup
	var own, previous *Partition
	batch := memory[:0]
	for i, node := range request.Nodes {
		previous, own = own, s.Own[s.PartitionOf(node)]
		if own == nil {
			pending = append(pending, i)
			continue
		}
		if own == previous && node == request.Nodes[i-1]+1 {
			last := &batch[len(batch)-1]
			last.rows = last.rows[:len(last.rows)+1]
			continue
		}
		if len(batch) == lookupBatch {
			readRows(batch, request.Kinds)
			batch = batch[:0]
		}
		batch = append(batch, lookup{in: own, node: node, rows: answer.Links[i : i+1]})
	}
	readRows(batch, request.Kinds)
	if len(pending) > 0 {
		return answer, s.gather(ctx, request, pending, &answer)
	}
	return answer, ctx.Err()
}

// readRows takes each step for a whole batch before the next.
func readRows(batch []lookup, kinds KindSet) {
	for i := range batch {
		batch[i].findBucket()
	}
	for i := range batch {
		batch[i].findNode()
	}
	for i := range batch {
		batch[i].fillRows()
	}
	for i := range batch {
		preload(batch[i].rows)
	}
	for i := range batch {
		rows := batch[i].rows
		for j, row := range rows {
			rows[j] = ofKinds(row, kinds)
		}
	}
}

// preload prefetches the first cache lines of each row, by reading a link in each.
func preload(rows [][]lshshard.Link) {
	const linksPerLine = 5
	var read lshshard.Node
	for _, row := range rows {
		if last := len(row) - 1; last >= 0 {
			read |= row[0].To | row[min(linksPerLine, last)].To | row[min(2*linksPerLine, last)].To | row[min(3*linksPerLine, last)].To | row[last].To
		}
	}
	runtime.KeepAlive(read)
}

func (s *Scatter) gather(ctx context.Context, request Request, pending []int, answer *Adjacency) error {
	failed, missing := map[string]error{}, map[string]bool{}
	var holders [lshshard.Partitions][]string
	for len(pending) > 0 {
		asks := map[string][]int{}
		for _, i := range pending {
			partition := s.PartitionOf(request.Nodes[i])
			if holders[partition] == nil {
				holders[partition] = s.Holders.Of(partition)
			}
			if next := slices.IndexFunc(holders[partition], func(m string) bool { return failed[m] == nil }); next >= 0 {
				asks[holders[partition][next]] = append(asks[holders[partition][next]], i)
				continue
			}
			for _, member := range holders[partition] {
				if errors.Is(failed[member], ErrExpired) {
					return failed[member]
				}
				missing[member] = true
			}
		}
		pending = nil
		var calls sync.WaitGroup
		var mu sync.Mutex
		for member, rows := range asks {
			calls.Go(func() {
				if err := s.ask(ctx, member, request, rows, answer.Links); err != nil {
					mu.Lock()
					defer mu.Unlock()
					failed[member], pending = err, append(pending, rows...)
				}
			})
		}
		calls.Wait()
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	answer.Missing = slices.Sorted(maps.Keys(missing))
	return nil
}

func (s *Scatter) ask(ctx context.Context, member string, request Request, rows []int, links [][]lshshard.Link) error {
	part := Request{Nodes: make([]lshshard.Node, len(rows)), Kinds: request.Kinds}
	partitions := make([]uint32, len(rows))
	for j, i := range rows {
		part.Nodes[j] = request.Nodes[i]
		partitions[j] = uint32(s.PartitionOf(request.Nodes[i]))
	}
	got, err := s.Holders.Rows(ctx, member, partitions, part)
	if err != nil {
		return err
	}
	if len(got) != len(rows) {
		return ErrBadPartition
	}
	for j, i := range rows {
		links[i] = got[j]
	}
	return nil
}
