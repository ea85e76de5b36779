package hashset

import (
	"encoding/binary"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

const (
	hashBytes = 8
	// transferHashes is how many hashes move to or from disk at once.
	transferHashes = 4096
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
	end    atomic.Int64 // in hashes
	create func() (*os.File, error)
	file   *os.File

	// spare is the one buffer that a full set may swap for its own, which is then spilled in the background.
	spare    chan []uint64
	spilling sync.WaitGroup
}

// NewSpace returns a space that spills into a temporary file in dir.
func NewSpace(budget *Budget, dir string) *Space {
	s := &Space{budget: budget, spare: make(chan []uint64, 1)}
	s.spare <- nil
	s.create = sync.OnceValues(func() (*os.File, error) {
		var err error
		s.file, err = os.CreateTemp(dir, "spill-*.tmp")
		return s.file, err
	})
	return s
}

// Take claims memory for so many hashes, if the budget has it.
func (s *Space) Take(hashes int) bool {
	bytes := int64(hashes) * hashBytes
	if s.budget.free.Add(-bytes) < 0 {
		s.budget.free.Add(bytes)
		return false
	}
	s.taken.Add(bytes)
	return true
}

// TakeSurplus is like Take for memory that only saves time. It leaves a third of the budget to the sets.
func (s *Space) TakeSurplus(hashes int) bool {
	return s.budget.free.Load()-int64(hashes)*hashBytes >= s.budget.size/3 && s.Take(hashes)
}

// takeSpare returns an empty buffer of the greatest capacity, or nil if it is in use or the budget lacks it.
func (s *Space) takeSpare() []uint64 {
	select {
	case spare := <-s.spare:
		if spare != nil {
			return spare
		}
		if s.Take(maxCapacity) {
			return make([]uint64, 0, maxCapacity)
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

func (s *Space) reserve(hashes int64) run { return run{start: s.end.Add(hashes) - hashes} }

// extend writes hashes at the end of a run, into room that was reserved.
func (s *Space) extend(r *run, hashes []uint64) error {
	file, err := s.create()
	var buffer [transferHashes * hashBytes]byte
	for err == nil && len(hashes) > 0 {
		count := min(len(hashes), transferHashes)
		for i, h := range hashes[:count] {
			binary.LittleEndian.PutUint64(buffer[i*hashBytes:], h)
		}
		_, err = file.WriteAt(buffer[:count*hashBytes], (r.start+r.count)*hashBytes)
		r.count += int64(count)
		hashes = hashes[count:]
	}
	if err != nil {
		return fmt.Errorf("spill hashes: %w", err)
	}
	return nil
}

// consume moves the head of a run into the capacity of into, which is at most transferHashes.
func (s *Space) consume(r *run, into []uint64) ([]uint64, error) {
	into = into[:min(int64(cap(into)), r.count)]
	var buffer [transferHashes * hashBytes]byte
	if _, err := s.file.ReadAt(buffer[:len(into)*hashBytes], r.start*hashBytes); err != nil {
		return nil, fmt.Errorf("read spilled hashes: %w", err)
	}
	for i := range into {
		into[i] = binary.LittleEndian.Uint64(buffer[i*hashBytes:])
	}
	r.start += int64(len(into))
	r.count -= int64(len(into))
	return into, nil
}
