package inputs

import (
	"os"
	"runtime"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"aurum/profile/catalog"
)

const (
	// slabBytes is the size of a shelf's files. One is given back when the last table in it is.
	slabBytes = 4 << 20
	// itemBytes is the size of a hash, and of a term.
	itemBytes = 8
)

// shelf moves the samples and words of signatures, which are most of their size, into mapped files. The system then
// keeps in memory only those that are in use, and only while it has room. It is safe for concurrent use.
type shelf struct {
	dir string

	mu   sync.Mutex
	open *slab
}

// slab is a file that is filled once, from the start. It is written as a file, so that a full disk is an error.
type slab struct {
	file   *os.File
	mapped mmap.MMap
	used   int
}

// shelved says where a table's sketches are.
type shelved struct {
	slab  *slab
	bytes int
}

// put moves a table's sketches. If it cannot, they stay in memory.
// They remain valid for as long as the table, or any of its columns, is reachable.
func (s *shelf) put(table *catalog.Table) shelved {
	var data []byte
	eachSketch(table, func(sample *[]uint64) { data = appendItems(data, *sample) }, func(terms *[]catalog.Term) { data = appendItems(data, *terms) })
	if len(data) == 0 {
		return shelved{}
	}
	into, at, err := s.write(data)
	if err != nil {
		return shelved{}
	}
	rest := into.mapped[at:]
	eachSketch(table, func(sample *[]uint64) { rest = point(sample, rest) }, func(terms *[]catalog.Term) { rest = point(terms, rest) })
	runtime.AddCleanup(&table.Columns[0], func(*slab) {}, into) // keeps the slab reachable
	return shelved{into, len(data)}
}

func (s *shelf) write(data []byte) (into *slab, at int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil || s.open.used+len(data) > len(s.open.mapped) {
		if s.open != nil {
			_ = s.open.file.Close() // the mapping stays, and all of it was written
		}
		if s.open, err = newSlab(s.dir, max(slabBytes, len(data))); err != nil {
			return nil, 0, err
		}
	}
	at = s.open.used
	if _, err = s.open.file.WriteAt(data, int64(at)); err == nil {
		s.open.used += len(data)
	}
	return s.open, at, err
}

func newSlab(dir string, size int) (*slab, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "sketches-")
	if err != nil {
		return nil, err
	}
	// Windows removes no file that is open, so it is tried again at the end.
	_ = os.Remove(file.Name())
	var mapped mmap.MMap
	if err = file.Truncate(int64(size)); err == nil {
		mapped, err = mmap.Map(file, mmap.RDONLY, 0)
	}
	release := func(mapped mmap.MMap) {
		if mapped != nil {
			_ = mapped.Unmap()
		}
		_, _ = file.Close(), os.Remove(file.Name())
	}
	if err != nil {
		release(mapped)
		return nil, err
	}
	s := &slab{file: file, mapped: mapped}
	runtime.AddCleanup(s, release, mapped)
	return s, nil
}

func eachSketch(table *catalog.Table, sample func(*[]uint64), terms func(*[]catalog.Term)) {
	for i := range table.Columns {
		column := &table.Columns[i]
		sample(&column.Sample)
		terms(&column.Terms)
		for f := range column.Forms {
			sample(&column.Forms[f].Sample)
		}
		for s := range column.Splits {
			sample(&column.Splits[s][0].Sample)
			sample(&column.Splits[s][1].Sample)
		}
	}
}

func appendItems[T uint64 | catalog.Term](data []byte, items []T) []byte {
	return append(data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*itemBytes)...)
}

// point makes a list refer to its copy at the start of data, and returns the rest.
func point[T uint64 | catalog.Term](items *[]T, data []byte) []byte {
	if len(*items) > 0 {
		*items = unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(*items))
	}
	return data[len(*items)*itemBytes:]
}
