// Package hashset collects exact sets of hashes, with the rows of each, in bounded memory, by spilling sorted runs to disk.
package hashset

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
)

// Sizes, in entries.
const (
	firstCapacity = 64
	freeCapacity  = 1 << 10 // a set may hold this much when the budget is spent
	maxCapacity   = 1 << 18
	mergeMemory   = 1 << 19 // shared by the runs of one merge
	minMergeRead  = 64
)

// Entry is a hash, with rows that hold its value in one spelling.
type Entry struct {
	Hash uint64
	Rows uint32
	// Spelling tells apart the cells that are normalised to one value.
	Spelling uint32
}

// RowsOf adds up some entries.
func RowsOf(entries []Entry) (rows int64) {
	for _, e := range entries {
		rows += int64(e.Rows)
	}
	return rows
}

// Set gathers hashes, and after Finish yields them ascending and distinct. It is for one goroutine at a time.
type Set struct {
	space   *Space
	entries []Entry
	runs    []run
	err     error
	// behind delivers the run that is being spilled in the background, if there is one.
	behind chan spilled
}

type spilled struct {
	run run
	err error
}

// New returns an empty set that lives in space.
func New(space *Space) Set { return Set{space: space} }

// Add adds rows to a hash. A failure to spill is kept for Err and Finish.
func (s *Set) Add(hash uint64, spelling uint32, rows int64) {
	for ; rows > math.MaxUint32; rows -= math.MaxUint32 {
		s.Add(hash, spelling, math.MaxUint32)
	}
	if len(s.entries) == cap(s.entries) {
		s.makeRoom()
	}
	s.entries = append(s.entries, Entry{hash, uint32(rows), spelling})
}

// Err returns the first failure to spill.
func (s *Set) Err() error { return s.err }

func (s *Set) makeRoom() {
	size := max(4*cap(s.entries), firstCapacity)
	if size <= freeCapacity || size <= maxCapacity && s.space.Take((size-cap(s.entries))*entryBytes) {
		s.entries = append(make([]Entry, 0, size), s.entries...)
		return
	}
	if cap(s.entries) == maxCapacity && s.spillBehind() {
		return
	}
	if s.entries = sortAndSum(s.entries); len(s.entries) > cap(s.entries)/4 {
		s.spill()
	}
}

// spillBehind sorts and spills on another goroutine, so that adding to the set can go on.
func (s *Set) spillBehind() bool {
	spare := s.space.takeSpare()
	if spare == nil {
		return false
	}
	s.catchUp()
	full, space, behind := s.entries, s.space, make(chan spilled, 1)
	s.entries, s.behind = spare, behind
	space.spilling.Go(func() {
		full = sortAndSum(full)
		r := space.reserve(int64(len(full)))
		err := space.extend(&r, full)
		space.spare <- full[:0]
		behind <- spilled{r, err}
	})
	return true
}

func (s *Set) catchUp() {
	if s.behind != nil {
		done := <-s.behind
		s.runs, s.err, s.behind = append(s.runs, done.run), cmp.Or(s.err, done.err), nil
	}
}

func (s *Set) spill() {
	if s.err == nil {
		r := s.space.reserve(int64(len(s.entries)))
		s.err = s.space.extend(&r, s.entries)
		s.runs = append(s.runs, r)
	}
	s.entries = s.entries[:0]
}

// Finish sorts the set. Nothing may be added afterwards.
func (s *Set) Finish(ctx context.Context) error {
	s.entries = sortAndSum(s.entries)
	if s.catchUp(); len(s.runs) == 0 {
		return s.err
	}
	if s.spill(); s.err != nil {
		return s.err
	}
	s.entries = nil
	return s.merge(ctx)
}

// merge joins all runs into one. Each round sorts together all that lies below the least unread hash,
// which is quicker than a heap because the runs are equally dense.
func (s *Set) merge(ctx context.Context) error {
	var total int64
	buffers, heads := make([][]Entry, len(s.runs)), make([][]Entry, len(s.runs))
	for i, r := range s.runs {
		total += r.count
		buffers[i] = make([]Entry, min(max(mergeMemory/len(s.runs), minMergeRead), transferEntries))
	}
	merged := s.space.reserve(total)
	var round []Entry
	for ctx.Err() == nil {
		bound := uint64(math.MaxUint64)
		for i := range s.runs {
			if kept := len(heads[i]); kept <= len(buffers[i])/2 && s.runs[i].count > 0 {
				copy(buffers[i], heads[i])
				read, err := s.space.consume(&s.runs[i], buffers[i][kept:])
				if err != nil {
					return err
				}
				heads[i] = buffers[i][:kept+len(read)]
			}
			if s.runs[i].count > 0 {
				bound = min(bound, heads[i][len(heads[i])-1].Hash)
			}
		}
		round = round[:0]
		for i, head := range heads {
			end := sort.Search(len(head), func(at int) bool { return head[at].Hash > bound })
			round, heads[i] = append(round, head[:end]...), head[end:]
		}
		if len(round) == 0 {
			s.runs = []run{merged}
			return nil
		}
		if err := s.space.extend(&merged, sortAndSum(round)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Each yields each hash of a finished set, ascending, as its entries in the order of their spellings.
// They are valid only during the call. A spelling has several entries only if its rows overflow one.
func (s *Set) Each(yield func(spellings []Entry)) error {
	if len(s.runs) == 0 {
		if last := yieldGroups(s.entries, yield); len(last) > 0 {
			yield(last)
		}
		return nil
	}
	var buffer []Entry
	for rest := s.runs[0]; rest.count > 0; {
		kept := len(buffer)
		buffer = slices.Grow(buffer, transferEntries)
		piece, err := s.space.consume(&rest, buffer[kept:kept:kept+transferEntries])
		if err != nil {
			return err
		}
		buffer = append(buffer[:0], yieldGroups(buffer[:kept+len(piece)], yield)...)
	}
	if len(buffer) > 0 {
		yield(sumSpellings(buffer))
	}
	return nil
}

// yieldGroups yields the entries of each hash but the last, which it returns as more may follow.
func yieldGroups(entries []Entry, yield func([]Entry)) (last []Entry) {
	start := 0
	for end := 1; end < len(entries); end++ {
		switch {
		case entries[end].Hash == entries[start].Hash:
			continue
		case end-start == 1:
			yield(entries[start:end])
		default: // two rounds of a merge may each have some of a hash's entries
			yield(sumSpellings(slices.Clone(entries[start:end])))
		}
		start = end
	}
	return entries[start:]
}
