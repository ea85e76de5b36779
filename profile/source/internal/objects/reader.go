package objects

import (
	"errors"
	"io"
	"slices"
	"sync"
)

// A request costs as much time as some hundred kilobytes do, so reads are rounded up, and grow while they are in order.
const (
	blockBytes   = 256 << 10
	aheadBlocks  = 32  // the largest request
	cachedBlocks = 256 // enough for one in each column of a wide Parquet file
)

// reader reads an object by ranges, so that no connection stays open while its rows are being used.
type reader struct {
	size  int64
	fetch func(into []byte, offset int64) error

	// For Read, which keeps nothing that it has passed.
	buffer, unread []byte
	offset         int64

	// For ReadAt.
	mutex     sync.Mutex
	blocks    []block // the most recently used last
	next, run int64   // the block after the last request, and that request's length
}

type block struct {
	index int64
	data  []byte
}

func newReader(size int64, fetch func(into []byte, offset int64) error) *reader {
	return &reader{size: size, fetch: fetch}
}

func (r *reader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		length := int(min(max(blockBytes, 3*r.offset), aheadBlocks*blockBytes, r.size-r.offset))
		if length <= 0 {
			return 0, io.EOF
		}
		r.buffer = slices.Grow(r.buffer[:0], length)[:length]
		if err := r.fetch(r.buffer, r.offset); err != nil {
			return 0, err
		}
		r.unread, r.offset = r.buffer, r.offset+int64(length)
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *reader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for n < len(p) {
		at := offset + int64(n)
		if at >= r.size {
			return n, io.EOF
		}
		data, err := r.block(at/blockBytes, (at%blockBytes+int64(len(p)-n)-1)/blockBytes+1)
		if err != nil {
			return n, err
		}
		n += copy(p[n:], data[at%blockBytes:])
	}
	return n, nil
}

// block returns one block, of which the caller needs so many in a row.
func (r *reader) block(index, needed int64) ([]byte, error) {
	for i, cached := range slices.Backward(r.blocks) {
		if cached.index == index {
			r.blocks = append(slices.Delete(r.blocks, i, i+1), cached)
			return cached.data, nil
		}
	}
	if index == r.next {
		needed = max(needed, 2*r.run)
	}
	r.run = min(needed, aheadBlocks)
	r.next = index + r.run
	data := make([]byte, min(r.run*blockBytes, r.size-index*blockBytes))
	if err := r.fetch(data, index*blockBytes); err != nil {
		return nil, err
	}
	for piece := range slices.Chunk(data, blockBytes) {
		// A copy, so that one block which stays in use does not hold its whole request in memory.
		r.blocks = append(r.blocks, block{index, slices.Clone(piece)})
		index++
	}
	r.blocks = slices.Delete(r.blocks, 0, max(0, len(r.blocks)-cachedBlocks))
	return data[:min(len(data), blockBytes)], nil
}

func (*reader) Close() error { return nil }
