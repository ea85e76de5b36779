package hashset

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	entryBytes = 16
	// transferEntries is how many entries are read from disk at once.
	transferEntries = 4096
)

// Budget is the memory that all tables being read share.
type Budget struct {
	size int64
	free atomic.Int64
}

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{size: bytes}
	b.free.Store(bytes)
	return b
}

// Space is one table's share of a budget, and its file for what does not fit. It is safe for concurrent use.
type Space struct {
	budget *Budget
	taken  atomic.Int64
	end    atomic.Int64 // in entries
	create func() (*os.File, error)
	file   *os.File

	// spare is the one buffer that a full set may swap for its own, which is then spilled in the background.
	spare    chan []Entry
	spilling sync.WaitGroup
}

// NewSpace returns a space that spills into a temporary file in dir.
func NewSpace(budget *Budget, dir string) *Space {
	s := &Space{budget: budget, spare: make(chan []Entry, 1)}
	s.spare <- nil
	s.create = sync.OnceValues(func() (*os.File, error) {
		var err error
		s.file, err = os.CreateTemp(dir, "spill-*.tmp")
		return s.file, err
	})
	return s
}

// Take claims so many bytes of memory, if the budget has them.
func (s *Space) Take(size int) bool {
	bytes := int64(size)
	if s.budget.free.Add(-bytes) < 0 {
		s.budget.free.Add(bytes)
		return false
	}
	s.taken.Add(bytes)
	return true
}

// TakeSurplus is like Take for memory that only saves time. It leaves a third of the budget to the sets.
func (s *Space) TakeSurplus(size int) bool {
	return s.budget.free.Load()-int64(size) >= s.budget.size/3 && s.Take(size)
}

// takeSpare returns an empty buffer of the greatest capacity, or nil if it is in use or the budget lacks it.
func (s *Space) takeSpare() []Entry {
	select {
	case spare := <-s.spare:
		if spare != nil {
			return spare
		}
		if s.Take(maxCapacity * entryBytes) {
			return make([]Entry, 0, maxCapacity)
		}
		s.spare <- nil
	default:
	}
	return nil
}

// Close returns the memory and removes the file.
func (s *Space) Close() {
	s.spilling.Wait()
	s.budget.free.Add(s.taken.Swap(0))
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name()) // a leftover goes when the store next opens
	}
}

// run is a stretch of ascending distinct hashes in the file.
type run struct{ start, count int64 }

func (s *Space) reserve(entries int64) run { return run{start: s.end.Add(entries) - entries} }

// bytesOf lets entries move to and from the file as they lie in memory. Only this process reads it.
func bytesOf(entries []Entry) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), len(entries)*entryBytes)
}

// extend writes entries at the end of a run, into room that was reserved.
func (s *Space) extend(r *run, entries []Entry) error { return s.extendBytes(r, bytesOf(entries)) }

func (s *Space) extendBytes(r *run, data []byte) error {
	file, err := s.create()
	if err == nil {
		_, err = file.WriteAt(data, (r.start+r.count)*entryBytes)
	}
	if err != nil {
		return fmt.Errorf("spill hashes: %w", err)
	}
	r.count += int64(len(data) / entryBytes)
	return nil
}

// consume moves the head of a run into the capacity of into.
func (s *Space) consume(r *run, into []Entry) ([]Entry, error) {
	into = into[:min(int64(cap(into)), r.count)]
	if _, err := s.file.ReadAt(bytesOf(into), r.start*entryBytes); err != nil {
		return nil, fmt.Errorf("read spilled hashes: %w", err)
	}
	r.start += int64(len(into))
	r.count -= int64(len(into))
	return into, nil
}
