// Package block expands the compressed blocks of binary formats. It allocates only what the input can really
// expand to, whatever size that declares.
package block

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// The ways in which a block fails.
var (
	ErrDamaged  = errors.New("compressed data is damaged")
	ErrTooLarge = errors.New("compressed data expands beyond its limit")
)

const (
	snappyRatio   = 32 // the most that each format can expand by
	lz4Ratio      = 256
	maxZstdWindow = 128 << 20 // that of the highest level
)

// Codec expands src into at most limit bytes, and may use the room of dst.
type Codec func(e *Expander, dst, src []byte, limit int) ([]byte, error)

// Expander keeps decoders from one block to the next. Its methods are the codecs; it serves one goroutine.
type Expander struct {
	zstd *zstd.Decoder
	gzip gzip.Reader
}

// Stored is the codec of data that is not compressed.
func (*Expander) Stored(dst, src []byte, _ int) ([]byte, error) { return append(dst[:0], src...), nil }

// Snappy expands a Snappy block.
func (*Expander) Snappy(dst, src []byte, limit int) ([]byte, error) {
	size, err := snappy.DecodedLen(src)
	if err != nil || size > snappyRatio*len(src) {
		return nil, ErrDamaged
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	if dst, err = snappy.Decode(dst[:cap(dst)], src); err != nil {
		return nil, ErrDamaged
	}
	return dst, nil
}

// LZ4 expands a bare LZ4 block.
func (*Expander) LZ4(dst, src []byte, limit int) ([]byte, error) {
	return appendLZ4(dst[:0], src, limit)
}

// HadoopLZ4 expands LZ4 blocks that each follow their two sizes, or the bare block that some writers put instead.
func (*Expander) HadoopLZ4(dst, src []byte, limit int) ([]byte, error) {
	out, rest := dst[:0], src
	for len(rest) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(rest)), int(binary.BigEndian.Uint32(rest[4:]))
		if stored > len(rest)-8 || size > limit-len(out) {
			break
		}
		var err error
		if out, err = appendLZ4(out, rest[8:8+stored], size); err != nil {
			break
		}
		if rest = rest[8+stored:]; len(rest) == 0 {
			return out, nil
		}
	}
	return appendLZ4(dst[:0], src, limit)
}

func appendLZ4(dst, src []byte, limit int) ([]byte, error) {
	limit = min(limit, lz4Ratio*len(src))
	dst = slices.Grow(dst, limit)
	n, err := lz4.UncompressBlock(src, dst[len(dst):len(dst)+limit])
	if err != nil {
		return nil, ErrDamaged
	}
	return dst[:len(dst)+n], nil
}

// Gzip expands gzip members.
func (e *Expander) Gzip(dst, src []byte, limit int) ([]byte, error) {
	if e.gzip.Reset(bytes.NewReader(src)) != nil {
		return nil, ErrDamaged
	}
	return drain(dst, &e.gzip, limit)
}

// Zstd expands Zstandard frames.
func (e *Expander) Zstd(dst, src []byte, limit int) ([]byte, error) {
	if e.zstd == nil {
		var err error // with a concurrency of one it starts no goroutine, and so needs no Close
		if e.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)); err != nil {
			return nil, err
		}
	}
	if e.zstd.Reset(bytes.NewReader(src)) != nil {
		return nil, ErrDamaged
	}
	return drain(dst, e.zstd, limit)
}

// Deflate expands a bare deflate stream.
func (*Expander) Deflate(dst, src []byte, limit int) ([]byte, error) {
	return drain(dst, flate.NewReader(bytes.NewReader(src)), limit)
}

// Brotli expands a Brotli stream.
func (*Expander) Brotli(dst, src []byte, limit int) ([]byte, error) {
	return drain(dst, brotli.NewReader(bytes.NewReader(src)), limit)
}

// Bzip2 expands a bzip2 stream.
func (*Expander) Bzip2(dst, src []byte, limit int) ([]byte, error) {
	return drain(dst, bzip2.NewReader(bytes.NewReader(src)), limit)
}

func drain(dst []byte, stream io.Reader, limit int) ([]byte, error) {
	out := bytes.NewBuffer(dst[:0])
	if _, err := out.ReadFrom(io.LimitReader(stream, int64(limit)+1)); err != nil {
		return nil, ErrDamaged
	}
	if out.Len() > limit {
		return nil, ErrTooLarge
	}
	return out.Bytes(), nil
}
