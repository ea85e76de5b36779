// Package hashset collects exact sets of hashes in bounded memory, by spilling sorted runs to disk.
package hashset

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Sizes, in hashes.
const (
	firstCapacity = 64
	freeCapacity  = 1 << 10 // a set may hold this much when the budget is spent
	maxCapacity   = 1 << 20
	mergeMemory   = 1 << 20 // shared by the runs of one merge
	minMergeRead  = 64
)

// Set gathers hashes, and after Finish yields them ascending and distinct. It is for one goroutine at a time.
type Set struct {
	space  *Space
	hashes []uint64
	runs   []run
	err    error
	// behind delivers the run that is being spilled in the background, if there is one.
	behind chan spilled
}

type spilled struct {
	run run
	err error
}

// New returns an empty set that lives in space.
func New(space *Space) Set { return Set{space: space} }

// Add adds a hash. A failure to spill is kept for Err and Finish.
func (s *Set) Add(hash uint64) {
	if len(s.hashes) == cap(s.hashes) {
		s.makeRoom()
	}
	s.hashes = append(s.hashes, hash)
}

// Err returns the first failure to spill.
func (s *Set) Err() error { return s.err }

func (s *Set) makeRoom() {
	size := max(4*cap(s.hashes), firstCapacity)
	if size <= freeCapacity || size <= maxCapacity && s.space.Take(size-cap(s.hashes)) {
		s.hashes = append(make([]uint64, 0, size), s.hashes...)
		return
	}
	if cap(s.hashes) == maxCapacity && s.spillBehind() {
		return
	}
	if s.hashes = SortDistinct(s.hashes); len(s.hashes) > cap(s.hashes)/4 {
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
	full, space, behind := s.hashes, s.space, make(chan spilled, 1)
	s.hashes, s.behind = spare, behind
	space.spilling.Go(func() {
		full = SortDistinct(full)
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
		r := s.space.reserve(int64(len(s.hashes)))
		s.err = s.space.extend(&r, s.hashes)
		s.runs = append(s.runs, r)
	}
	s.hashes = s.hashes[:0]
}

// Finish sorts the set. Nothing may be added afterwards.
func (s *Set) Finish(ctx context.Context) error {
	s.hashes = SortDistinct(s.hashes)
	if s.catchUp(); len(s.runs) == 0 {
		return s.err
	}
	if s.spill(); s.err != nil {
		return s.err
	}
	s.hashes = nil
	return s.merge(ctx)
}

// merge joins all runs into one. Each round sorts together all that lies below the least unread hash,
// which is quicker than a heap because the runs are equally dense.
func (s *Set) merge(ctx context.Context) error {
	var total int64
	buffers, heads := make([][]uint64, len(s.runs)), make([][]uint64, len(s.runs))
	for i, r := range s.runs {
		total += r.count
		buffers[i] = make([]uint64, min(max(mergeMemory/len(s.runs), minMergeRead), transferHashes))
	}
	merged := s.space.reserve(total)
	var round []uint64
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
				bound = min(bound, heads[i][len(heads[i])-1])
			}
		}
		round = round[:0]
		for i, head := range heads {
			end, found := slices.BinarySearch(head, bound)
			if found {
				end++
			}
			round, heads[i] = append(round, head[:end]...), head[end:]
		}
		if len(round) == 0 {
			s.runs = []run{merged}
			return nil
		}
		if err := s.space.extend(&merged, SortDistinct(round)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Each yields a finished set in ascending pieces, each valid only during its call.
func (s *Set) Each(yield func([]uint64)) error {
	if len(s.runs) == 0 {
		yield(s.hashes)
		return nil
	}
	buffer := make([]uint64, transferHashes)
	for rest := s.runs[0]; rest.count > 0; {
		piece, err := s.space.consume(&rest, buffer)
		if err != nil {
			return err
		}
		yield(piece)
	}
	return nil
}
