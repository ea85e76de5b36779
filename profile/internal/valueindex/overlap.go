package valueindex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"aurum/config/datadir"
)

// Sought is a set of hashes whose overlap with lists is counted. It need not fit in memory.
type Sought struct {
	hashes []uint64
	file   *File
	list   List
}

// SoughtHashes is a set of ascending distinct hashes.
func SoughtHashes(hashes []uint64) Sought { return Sought{hashes: hashes} }

// SoughtList is a list of an open file, which nothing else may read meanwhile.
func SoughtList(f *File, list List) Sought { return Sought{file: f, list: list} }

// Len is the number of hashes.
func (s Sought) Len() int64 { return int64(len(s.hashes)) + s.list.Count }

// each yields the hashes in ascending pieces, until the first error.
func (s Sought) each(ctx context.Context, yield func([]uint64) error) error {
	if s.file == nil {
		return yield(s.hashes)
	}
	for number := range s.list.blocks() {
		hashes, err := s.file.block(s.list, number)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := yield(hashes); err != nil {
			return err
		}
	}
	return nil
}

// Overlap counts the hashes that a list of another file holds too. Only the shorter side is read in full.
func (s Sought) Overlap(ctx context.Context, f *File, list List) (count int64, err error) {
	if s.file != nil && list.Count < s.list.Count {
		return SoughtList(f, list).Overlap(ctx, s.file, s.list)
	}
	err = s.each(ctx, func(hashes []uint64) error { return f.Intersect(ctx, list, hashes, func(int) { count++ }) })
	return count, err
}

// Bounds returns, for every list that may overlap the sought hashes, a count that the overlap cannot exceed.
// A list that is gone may be among them.
func (x *Inverted) Bounds(ctx context.Context, sought Sought) (map[ListID]int64, error) {
	bounds := map[ListID]int64{}
	unseen := func(id ListID) { bounds[id] = min(id.List.Count, sought.Len()) }
	for _, s := range x.segments {
		counts, err := s.tally(ctx, sought)
		damaged := errors.Is(err, datadir.ErrDamaged) || errors.Is(err, fs.ErrNotExist)
		if err != nil && !damaged {
			return nil, fmt.Errorf("search the value index: %w", err)
		}
		for i, m := range s.Members {
			if damaged {
				unseen(s.listID(m))
			} else if counts[i] > 0 {
				bounds[s.listID(m)] = counts[i]
			}
		}
	}
	for _, id := range x.loose {
		unseen(id)
	}
	return bounds, nil
}

// tally counts, for each member, the sought hashes that agree with one of its postings.
func (s *segment) tally(ctx context.Context, sought Sought) ([]int64, error) {
	f, err := Open(s.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	counts := make([]int64, len(s.Members))
	return counts, sought.each(ctx, func(hashes []uint64) error {
		var low int64
		var floor uint64
		for len(hashes) > 0 {
			number, err := f.seek(s.Postings, max(hashes[0]&^memberMask, floor), low, floor)
			if err != nil || number == s.Postings.blocks() {
				return err
			}
			postings, err := f.block(s.Postings, number)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			low, floor = number+1, postings[len(postings)-1]
			hashes = tallyBlock(postings, hashes, counts)
		}
		return nil
	})
}

// tallyBlock merges a block of postings with hashes, and returns those that a later block may hold.
func tallyBlock(postings, hashes []uint64, counts []int64) []uint64 {
	for _, posting := range postings {
		for len(hashes) > 0 && hashes[0] < posting&^memberMask {
			hashes = hashes[1:]
		}
		for i := 0; i < len(hashes) && hashes[i] <= posting|memberMask; i++ {
			counts[posting&memberMask]++
		}
	}
	return hashes
}
