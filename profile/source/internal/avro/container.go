package avro

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"aurum/profile/source/internal/block"
)

const (
	magic       = "Obj\x01"
	markerBytes = 16
)

var errLargeBlock = fmt.Errorf("a block is larger than %d MiB", MaxBlockBytes>>20)

// container yields the blocks of a file.
type container struct {
	in       *bufio.Reader
	schema   []byte
	marker   []byte
	codec    block.Codec
	expander block.Expander
	stored   bytes.Buffer
	expanded []byte
	err      error // the first failure to read
}

func hasMagic(in io.Reader) bool {
	var start [len(magic)]byte
	_, err := io.ReadFull(in, start[:])
	return err == nil && string(start[:]) == magic
}

func openContainer(in io.Reader) (*container, error) {
	c := &container{in: bufio.NewReader(in)}
	if _, err := c.in.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !hasMagic(c.in) {
		return nil, errors.New("the file does not start like an Avro container file")
	}
	codec, room := "", int64(MaxHeaderBytes)
	field := func() []byte {
		size := c.long()
		if c.err == nil && size >= room {
			c.err = fmt.Errorf("the header is larger than %d MiB", MaxHeaderBytes>>20)
		}
		room -= size + 1
		return c.take(size)
	}
	for count := c.long(); count != 0 && c.err == nil; count = c.long() {
		if count < 0 {
			count = -count
			c.long() // the size in bytes
		}
		for ; count > 0 && c.err == nil; count-- {
			key := string(field())
			switch value := field(); key {
			case "avro.schema":
				c.schema = bytes.Clone(value)
			case "avro.codec":
				codec = string(value)
			}
		}
	}
	if c.marker = bytes.Clone(c.take(markerBytes)); c.err != nil {
		return nil, c.err
	}
	if c.codec = codecOf(codec); c.codec == nil {
		return nil, fmt.Errorf("compression %.20q is not supported; write the file with deflate, snappy, zstandard or bzip2", codec)
	}
	return c, nil
}

func codecOf(name string) block.Codec {
	return map[string]block.Codec{
		"":          (*block.Expander).Stored,
		"null":      (*block.Expander).Stored,
		"deflate":   (*block.Expander).Deflate,
		"zstandard": (*block.Expander).Zstd,
		"bzip2":     (*block.Expander).Bzip2,
		"snappy":    checkedSnappy,
	}[name]
}

func checkedSnappy(e *block.Expander, dst, src []byte, limit int) ([]byte, error) {
	end := len(src) - crc32.Size
	if end < 0 {
		return nil, block.ErrDamaged
	}
	dst, err := e.Snappy(dst, src[:end], limit)
	if err == nil && crc32.ChecksumIEEE(dst) != binary.BigEndian.Uint32(src[end:]) {
		return nil, block.ErrDamaged
	}
	return dst, err
}

// next returns a block and its number of records, or io.EOF.
func (c *container) next() (data []byte, records int64, err error) {
	if _, err := c.in.Peek(1); err != nil {
		return nil, 0, err
	}
	records, size := c.long(), c.long()
	if size > MaxBlockBytes {
		return nil, 0, errLargeBlock
	}
	stored := c.take(size + markerBytes)
	if c.err != nil {
		return nil, 0, c.err
	}
	if size < 0 || records < 0 || !bytes.Equal(stored[size:], c.marker) {
		return nil, 0, damaged("a block does not end where it should")
	}
	switch c.expanded, err = c.codec(&c.expander, c.expanded, stored[:size], MaxBlockBytes); {
	case errors.Is(err, block.ErrTooLarge):
		return nil, 0, errLargeBlock
	case err != nil:
		return nil, 0, damaged("a block cannot be decompressed")
	}
	return c.expanded, records, nil
}

func (c *container) long() int64 {
	ahead, err := c.in.Peek(binary.MaxVarintLen64)
	n, size := binary.Varint(ahead)
	if size <= 0 {
		c.fail(err)
		return 0
	}
	_, _ = c.in.Discard(size) // they were peeked at
	return n
}

// take returns the next bytes until it is called again. Its buffer grows only as they arrive.
func (c *container) take(size int64) []byte {
	if c.stored.Reset(); c.err != nil || size < 0 {
		c.fail(nil)
	} else if _, err := io.CopyN(&c.stored, c.in, size); err != nil {
		c.fail(err)
	}
	return c.stored.Bytes()
}

func (c *container) fail(err error) {
	switch {
	case c.err != nil:
	case err == nil:
		c.err = damaged("a length is impossible")
	case errors.Is(err, io.EOF):
		c.err = damaged("it is cut short")
	default:
		c.err = err
	}
}
