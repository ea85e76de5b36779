package valueindex

import (
	"context"
	"math/bits"

	"aurum/profile/internal/hashset"
)

const wordBits = 8 * wordBytes

// Packed places a small number for each hash of a list. With no Bits they are all zero, and take no room.
type Packed struct {
	List List `msgpack:"List"`
	Bits int  `msgpack:"Bits"`
}

// WriteSet writes the hashes of a finished set as one list.
func (w *Writer) WriteSet(set *hashset.Set) (List, error) {
	err := set.Each(func(spellings []hashset.Entry) { w.appendWord(spellings[0].Hash) })
	return w.EndList(), err
}

// WritePacked writes a number, of at most most, for each hash of a finished set.
func (w *Writer) WritePacked(set *hashset.Set, most uint64, number func(spellings []hashset.Entry) uint64) (Packed, error) {
	width := bits.Len64(most)
	if width == 0 {
		return Packed{}, nil
	}
	var word uint64
	used := 0
	err := set.Each(func(spellings []hashset.Entry) {
		if used+width > wordBits {
			w.appendWord(word)
			word, used = 0, 0
		}
		word |= number(spellings) << used
		used += width
	})
	w.appendWord(word)
	return Packed{w.EndList(), width}, err
}

// Unpack returns the numbers at some ascending positions.
func (f *File) Unpack(packed Packed, positions []int64) ([]uint64, error) {
	numbers := make([]uint64, len(positions))
	if packed.Bits == 0 {
		return numbers, nil
	}
	perWord, loaded := int64(wordBits/packed.Bits), int64(-1)
	var words []uint64
	for i, position := range positions {
		word := position / perWord
		if block := word / blockHashes; block != loaded {
			var err error
			if words, err = f.block(packed.List, block); err != nil {
				return nil, err
			}
			loaded = block
		}
		numbers[i] = words[word%blockHashes] >> (position % perWord * int64(packed.Bits)) & (1<<packed.Bits - 1)
	}
	return numbers, nil
}

// Locate returns the indexes of those of the ascending distinct wanted hashes that a list holds, and their positions in it.
func (f *File) Locate(ctx context.Context, list List, wanted []uint64) (indexes []int, positions []int64, err error) {
	err = f.locate(ctx, list, wanted, func(index int, position int64) {
		indexes, positions = append(indexes, index), append(positions, position)
	})
	return indexes, positions, err
}
