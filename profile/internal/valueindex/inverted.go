package valueindex

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"aurum/config/datadir"
	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

// SegmentSuffix ends the name of a segment of the inverted index.
const SegmentSuffix = ".postings"

const (
	// A posting is one word: a hash, with its lowest bits replaced by the number of a list in the segment.
	memberBits = 16
	memberMask = 1<<memberBits - 1
	// segmentPostings bounds a segment, and so the memory that making one takes.
	segmentPostings = 2 << 20
	// maxInvertedList is the longest list that is inverted. A longer one costs less to search than to copy.
	maxInvertedList = 32 << 10
	// maxLooseLists is how many short lists are searched one by one before a segment is made for them.
	maxLooseLists = 512
)

// ListID names a list by its file, which lies in the index's folder, and its place there.
type ListID struct {
	File string `msgpack:"File"`
	List List   `msgpack:"List"`
}

// segment inverts some lists. It is the header of its file.
type segment struct {
	Files    []string `msgpack:"Files"`
	Members  []member `msgpack:"Members"`
	Postings List     `msgpack:"Postings"`

	path string
}

type member struct {
	_msgpack      struct{} `msgpack:",as_array"` //nolint:unused // read by the encoder
	File          int
	Offset, Count int64
}

func (s *segment) listID(m member) ListID { return ListID{s.Files[m.File], List{m.Offset, m.Count}} }

// byFile yields the members of each file.
func (s *segment) byFile(yield func([]member) bool) {
	for start, end := 0, 0; start < len(s.Members); start = end {
		for end < len(s.Members) && s.Members[end].File == s.Members[start].File {
			end++
		}
		if !yield(s.Members[start:end]) {
			return
		}
	}
}

// Inverted finds the lists that may hold a hash. Its caller lets one goroutine use it at a time.
type Inverted struct {
	dir      string
	key      values.Key
	segments []*segment
	loose    []ListID // in no segment
}

// NewInverted returns the index of a folder, which knows no list before Update.
func NewInverted(dir string, key values.Key) *Inverted { return &Inverted{dir: dir, key: key} }

// Adopt takes in a segment that an earlier process made. It fails as File.Header does.
func (x *Inverted) Adopt(path string) error {
	s := &segment{path: path}
	if err := ReadHeader(path, x.key, s); err != nil {
		return err
	}
	x.segments = append(x.segments, s)
	return nil
}

// Update makes the index cover exactly these lists, which are grouped by file.
// Segments that are mostly dead, and small ones when there is another to make, are made anew.
func (x *Inverted) Update(ctx context.Context, lists []ListID) error {
	wanted := map[string]bool{}
	for i, id := range lists {
		if i == 0 || id.File != lists[i-1].File {
			wanted[id.File] = true
		}
	}
	x.dropSegments(func(s *segment) bool {
		var alive int64
		for members := range s.byFile {
			if wanted[s.Files[members[0].File]] {
				for _, m := range members {
					alive += m.Count
				}
			}
		}
		return 2*alive <= s.Postings.Count
	})
	short := x.findLoose(lists)
	if len(short) <= maxLooseLists {
		return nil
	}
	x.dropSegments(func(s *segment) bool { return s.Postings.Count < segmentPostings/4 && len(s.Members) < memberMask/4 })
	defer x.findLoose(lists)
	for short = x.findLoose(lists); len(short) > 0; {
		count, postings := 0, int64(0)
		for ; count < min(len(short), memberMask) && postings < segmentPostings; count++ {
			postings += short[count].List.Count
		}
		if err := x.invert(ctx, short[:count], postings); err != nil {
			return err
		}
		short = short[count:]
	}
	return nil
}

func (x *Inverted) dropSegments(drop func(*segment) bool) {
	x.segments = slices.DeleteFunc(x.segments, func(s *segment) bool {
		if !drop(s) {
			return false
		}
		_ = os.Remove(s.path) // a segment that stays is dropped again after a restart
		return true
	})
}

// findLoose records the lists that no segment covers, and returns those short enough to invert.
func (x *Inverted) findLoose(lists []ListID) (short []ListID) {
	byFile := map[string][][]member{}
	for _, s := range x.segments {
		for members := range s.byFile {
			file := s.Files[members[0].File]
			byFile[file] = append(byFile[file], members)
		}
	}
	x.loose = nil
	covered := map[List]bool{} // of one file
	for i, id := range lists {
		if i == 0 || id.File != lists[i-1].File {
			clear(covered)
			for _, members := range byFile[id.File] {
				for _, m := range members {
					covered[List{m.Offset, m.Count}] = true
				}
			}
		}
		if covered[id.List] {
			continue
		}
		x.loose = append(x.loose, id)
		if id.List.Count <= maxInvertedList {
			short = append(short, id)
		}
	}
	return short
}

// invert makes one segment. Lists that cannot be read stay loose, for whoever searches them to report.
func (x *Inverted) invert(ctx context.Context, lists []ListID, size int64) error {
	s := &segment{path: filepath.Join(x.dir, rand.Text()+SegmentSuffix)}
	postings := make([]uint64, 0, size)
	for len(lists) > 0 {
		count := 1
		for count < len(lists) && lists[count].File == lists[0].File {
			count++
		}
		postings = s.addFile(ctx, x.dir, lists[:count], postings)
		lists = lists[count:]
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	w, err := Create(s.path, x.key)
	if err != nil {
		return err
	}
	defer w.Discard()
	w.Append(hashset.SortDistinct(postings))
	s.Postings = w.EndList()
	if err := w.Commit(s); err != nil {
		return err
	}
	x.segments = append(x.segments, s)
	return nil
}

func (s *segment) addFile(ctx context.Context, dir string, lists []ListID, postings []uint64) []uint64 {
	f, err := Open(filepath.Join(dir, lists[0].File))
	if err != nil {
		return postings
	}
	defer f.Close()
	s.Files = append(s.Files, lists[0].File)
	for _, id := range lists {
		before, number := len(postings), uint64(len(s.Members))
		err := f.Each(ctx, id.List, func(hashes []uint64) {
			for _, hash := range hashes {
				postings = append(postings, hash&^memberMask|number)
			}
		})
		if err != nil {
			return postings[:before]
		}
		s.Members = append(s.Members, member{File: len(s.Files) - 1, Offset: id.List.Offset, Count: id.List.Count})
	}
	return postings
}

// Candidates yields every list that holds one of the hashes, some more than once, and others that do not or are gone.
// A damaged segment is dropped, and its lists are searched one by one until the next Update.
func (x *Inverted) Candidates(ctx context.Context, hashes []uint64, yield func(ListID)) error {
	for _, s := range slices.Clone(x.segments) {
		err := s.lookUp(ctx, hashes, yield)
		if errors.Is(err, datadir.ErrDamaged) || errors.Is(err, fs.ErrNotExist) {
			x.dropSegments(func(other *segment) bool { return other == s })
			for _, m := range s.Members {
				x.loose = append(x.loose, s.listID(m))
			}
		} else if err != nil {
			return fmt.Errorf("search the value index: %w", err)
		}
	}
	for _, id := range x.loose {
		yield(id)
	}
	return nil
}

func (s *segment) lookUp(ctx context.Context, hashes []uint64, yield func(ListID)) error {
	f, err := Open(s.path)
	if err != nil {
		return err
	}
	defer f.Close()
	for _, hash := range hashes {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := f.between(s.Postings, hash&^memberMask, hash|memberMask, func(posting uint64) {
			yield(s.listID(s.Members[posting&memberMask]))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
