package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go/format"
)

// maxDeltaBlock bounds the values in a block of deltas. Writers use 128 to 2048.
const maxDeltaBlock = 1 << 20

var errValues = damaged("a page's values cannot be decoded")

// decoder holds the scratch space of the encodings. Each stops at the count that it is given, whatever the page declares.
type decoder struct {
	small             []int32
	deltas, prefixes  []int64
	padded, assembled []byte
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// unpack fills dst with packed integers, and reports whether src holds them all.
func unpack[T int32 | int64](d *decoder, dst []T, src []byte, width int) bool {
	size := (len(dst)*width + 7) / 8
	if size > len(src) {
		return false
	}
	if width == 0 {
		clear(dst)
		return true
	}
	if len(src) < size+bitpack.PaddingInt64 {
		d.padded = sized(d.padded, size+bitpack.PaddingInt64)
		copy(d.padded, src)
		src = d.padded
	}
	bitpack.Unpack(dst, src, uint(width))
	return true
}

// rleHybrid decodes the hybrid of repeated and bit-packed runs.
func (d *decoder) rleHybrid(dst []int32, src []byte, width, count int) ([]int32, error) {
	for dst = dst[:0]; len(dst) < count; {
		header, n := binary.Uvarint(src)
		if n <= 0 || width > 32 {
			return nil, errValues
		}
		src = src[n:]
		start, length := len(dst), int(min(header>>1, uint64(count)))
		if header&1 == 1 {
			dst = append(dst, make([]int32, min(8*length, count-start))...)
			if !unpack(d, dst[start:], src, width) {
				return nil, errValues
			}
			src = src[min(length*width, len(src)):]
			continue
		}
		var raw [4]byte
		size := (width + 7) / 8
		if copy(raw[:size], src) < size {
			return nil, errValues
		}
		src, dst = src[size:], append(dst, make([]int32, min(length, count-start))...)
		for i, value := start, int32(binary.LittleEndian.Uint32(raw[:])); i < len(dst); i++ {
			dst[i] = value
		}
	}
	return dst, nil
}

func (d *decoder) levels(dst []uint8, src []byte, highest uint8, count int) (_ []uint8, err error) {
	if highest == 0 {
		return nil, nil
	}
	if d.small, err = d.rleHybrid(d.small, src, bits.Len8(highest), count); err != nil {
		return nil, err
	}
	dst = sized(dst, count)
	for i, level := range d.small {
		if level > int32(highest) {
			return nil, errValues
		}
		dst[i] = uint8(level)
	}
	return dst, nil
}

// levelsV1 decodes the levels at the start of a page of the first version.
func (d *decoder) levelsV1(dst []uint8, encoding format.Encoding, src []byte, highest uint8, count int) (levels, rest []byte, err error) {
	if highest == 0 {
		return nil, src, nil
	}
	if width := bits.Len8(highest); encoding == format.BitPacked && count*width <= 8*len(src) {
		dst = sized(dst, count)
		clear(dst)
		for bit := range count * width { // unlike all else, from the highest bit down
			dst[bit/width] = dst[bit/width]<<1 | src[bit/8]>>(7-bit%8)&1
		}
		return dst, src[(count*width+7)/8:], nil
	}
	encoded, rest, ok := cutPrefixed(src)
	if !ok {
		return nil, nil, errValues
	}
	levels, err = d.levels(dst, encoded, highest, count)
	return levels, rest, err
}

// cutPrefixed takes bytes that follow their length.
func cutPrefixed(src []byte) (value, rest []byte, ok bool) {
	if len(src) < 4 {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(src))
	if end > len(src) {
		return nil, nil, false
	}
	return src[4:end], src[end:], true
}

func (d *decoder) indexes(dst []int32, src []byte, count, entries int) ([]int32, error) {
	if count == 0 {
		return dst[:0], nil
	}
	if len(src) == 0 {
		return nil, errValues
	}
	dst, err := d.rleHybrid(dst, src[1:], int(src[0]), count)
	for _, index := range dst {
		if uint32(index) >= uint32(entries) {
			return nil, damaged("a value is not in its dictionary")
		}
	}
	return dst, err
}

// deltaBinaryPacked decodes integers that are stored as blocks of packed differences. Those of 32 bits are right in their low half.
func (d *decoder) deltaBinaryPacked(dst []int64, src []byte, count int) (values []int64, rest []byte, err error) {
	var header [3]uint64
	for i := range header {
		var n int
		if header[i], n = binary.Uvarint(src); n <= 0 {
			return nil, nil, errValues
		}
		src = src[n:]
	}
	block, parts, total := header[0], header[1], header[2]
	last, n := binary.Varint(src)
	if n <= 0 || total != uint64(count) || parts == 0 || block < parts || block > maxDeltaBlock {
		return nil, nil, errValues
	}
	src, dst = src[n:], append(dst[:0], last)
	for perPart := int(block / parts); len(dst) < count; {
		least, n := binary.Varint(src)
		if n <= 0 || len(src)-n < int(parts) {
			return nil, nil, errValues
		}
		widths := src[n : n+int(parts)]
		src = src[n+len(widths):]
		for ; len(widths) > 0 && len(dst) < count; widths = widths[1:] {
			start, width := len(dst), int(widths[0])
			dst = append(dst, make([]int64, min(perPart, count-start))...)
			if width > 64 || !unpack(d, dst[start:], src, width) {
				return nil, nil, errValues
			}
			src = src[min(perPart*width/8, len(src)):]
			for i := start; i < len(dst); i++ {
				last += least + dst[i]
				dst[i] = last
			}
		}
	}
	return dst, src, nil
}
