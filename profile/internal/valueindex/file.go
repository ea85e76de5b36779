package valueindex

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
	"aurum/profile/values"
)

// interpolations is how often a search guesses a block before it turns to halving, which suits uneven lists.
const interpolations = 4

// File reads one file. It is for one goroutine, and is not used after Close.
type File struct {
	file   *os.File
	raw    [blockBytes]byte
	hashes [blockHashes]uint64
	loaded int64 // the offset of the block in hashes, or zero
}

var files = sync.Pool{New: func() any { return new(File) }}

// Open opens a file and reads nothing yet.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := files.Get().(*File)
	f.file, f.loaded = file, 0
	return f, nil
}

// Close releases the file.
func (f *File) Close() {
	_ = f.file.Close() // nothing was written
	files.Put(f)
}

// ReadHeader decodes the header of the file at path.
func ReadHeader(path string, key values.Key, header any) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Header(key, header)
}

// Header checks the file's versions and key, and decodes its header.
// It fails with datadir.ErrNewer, or with datadir.ErrDamaged if the file must be made again.
func (f *File) Header(key values.Key, header any) error {
	prefix, suffix := f.raw[:prefixBytes], f.raw[:suffixBytes]
	if err := f.readAt(prefix, 0); err != nil {
		return err
	}
	if err := checkPrefix(prefix, key); err != nil {
		return fmt.Errorf("%s: %w", f.file.Name(), err)
	}
	size, err := f.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if err := f.readAt(suffix, size-suffixBytes); err != nil {
		return err
	}
	length := int64(binary.LittleEndian.Uint64(suffix))
	if length < 0 || length > size-prefixBytes-suffixBytes {
		return f.damaged()
	}
	data, offset := make([]byte, length+suffixBytes), size-suffixBytes-length
	if err := f.readAt(data, offset); err != nil {
		return err
	}
	if !intact(data, offset) || msgpack.Unmarshal(data[:length], header) != nil {
		return f.damaged()
	}
	return nil
}

func (f *File) damaged() error { return fmt.Errorf("%s: %w", f.file.Name(), datadir.ErrDamaged) }

func (f *File) readAt(data []byte, offset int64) error {
	_, err := f.file.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		return f.damaged()
	}
	return err
}

// block returns one block of a list, valid until the next is read.
func (f *File) block(list List, number int64) ([]uint64, error) {
	hashes := f.hashes[:min(list.Count-number*blockHashes, blockHashes)]
	offset := list.Offset + number*blockBytes
	if f.loaded == offset {
		return hashes, nil
	}
	raw := f.raw[:(len(hashes)+1)*wordBytes]
	if err := f.readAt(raw, offset); err != nil {
		return nil, err
	}
	if !intact(raw, offset) {
		return nil, f.damaged()
	}
	for i := range hashes {
		hashes[i] = binary.LittleEndian.Uint64(raw[i*wordBytes:])
	}
	f.loaded = offset
	return hashes, nil
}

// Each yields a list in ascending pieces, each valid only during its call.
func (f *File) Each(ctx context.Context, list List, yield func([]uint64)) error {
	for number := range list.blocks() {
		hashes, err := f.block(list, number)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		yield(hashes)
	}
	return nil
}

// seek returns the number of the first block that reaches hash, or the count of blocks if none does.
// The blocks before low end at or below floor, which is at most hash.
func (f *File) seek(list List, hash uint64, low int64, floor uint64) (int64, error) {
	high, ceiling := list.blocks(), uint64(math.MaxUint64)
	for step := 0; low < high; step++ {
		share := 0.5
		if step < interpolations {
			share = float64(hash-floor) / (float64(ceiling-floor) + 1)
		}
		guess := min(low+int64(share*float64(high-low)), high-1)
		hashes, err := f.block(list, guess)
		switch {
		case err != nil:
			return 0, err
		case hashes[len(hashes)-1] < hash:
			low, floor = guess+1, hashes[len(hashes)-1]
		case hashes[0] > hash:
			high, ceiling = guess, hashes[0]
		default:
			return guess, nil
		}
	}
	return low, nil
}

// Intersect calls found, in order, with the index of each of the ascending distinct wanted hashes that the list holds.
// It reads only blocks where one may lie, and its work follows the shorter side.
func (f *File) Intersect(ctx context.Context, list List, wanted []uint64, found func(index int)) error {
	return f.locate(ctx, list, wanted, func(index int, _ int64) { found(index) })
}

// locate is Intersect, and also tells each hash's position in the list.
func (f *File) locate(ctx context.Context, list List, wanted []uint64, found func(index int, position int64)) error {
	var low int64
	var floor uint64
	for next := 0; next < len(wanted); {
		if err := ctx.Err(); err != nil {
			return err
		}
		number, err := f.seek(list, wanted[next], low, floor)
		if err != nil || number == list.blocks() {
			return err
		}
		hashes, err := f.block(list, number)
		if err != nil {
			return err
		}
		low, floor = number+1, hashes[len(hashes)-1]
		end := number*blockHashes + int64(len(hashes))
		for len(hashes) > 0 && next < len(wanted) {
			switch {
			case hashes[0] < wanted[next]:
				hashes = hashes[gallop(hashes, wanted[next]):]
			case hashes[0] > wanted[next]:
				next += gallop(wanted[next:], hashes[0])
			default:
				found(next, end-int64(len(hashes)))
				hashes, next = hashes[1:], next+1
			}
		}
	}
	return nil
}

// gallop counts the leading hashes below target. The first is one of them.
func gallop(hashes []uint64, target uint64) int {
	reach := 1
	for reach < len(hashes) && hashes[reach] < target {
		reach *= 2
	}
	start := reach/2 + 1
	more, _ := slices.BinarySearch(hashes[start:min(reach, len(hashes))], target)
	return start + more
}

// between yields the list's hashes from first to last, both included.
func (f *File) between(list List, first, last uint64, yield func(uint64)) error {
	number, err := f.seek(list, first, 0, 0)
	if err != nil {
		return err
	}
	for ; number < list.blocks(); number++ {
		hashes, err := f.block(list, number)
		if err != nil {
			return err
		}
		start, _ := slices.BinarySearch(hashes, first)
		for _, hash := range hashes[start:] {
			if hash > last {
				return nil
			}
			yield(hash)
		}
	}
	return nil
}
