package avro

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/ocf"

	"aurum/profile/source/internal/block"
)

const magic = "Obj\x01"

var (
	errLargeBlock = fmt.Errorf("a block is larger than %d MiB", MaxBlockBytes>>20)

	codecs = map[string]block.Codec{
		"":          (*block.Expander).Stored,
		"null":      (*block.Expander).Stored,
		"deflate":   (*block.Expander).Deflate,
		"zstandard": (*block.Expander).Zstd,
		"bzip2":     (*block.Expander).Bzip2,
		"snappy":    checkedSnappy,
	}
	headerConfig = avro.Config{MaxByteSliceSize: MaxHeaderBytes}.Freeze()
)

// container yields the blocks of a file.
type container struct {
	in       *bufio.Reader
	header   ocf.Header
	codec    block.Codec
	expander block.Expander
	stored   bytes.Buffer
	expanded []byte
}

func openContainer(in io.Reader) (*container, error) {
	c := &container{in: bufio.NewReader(in)}
	if start, err := c.in.Peek(len(magic)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(start) != magic {
		return nil, errors.New("the file does not start like an Avro container file")
	}
	// With a buffer of one byte, the library takes nothing of the first block.
	header := avro.NewReader(io.LimitReader(c.in, MaxHeaderBytes), 1, avro.WithReaderConfig(headerConfig))
	if header.ReadVal(ocf.HeaderSchema, &c.header); header.Error != nil {
		return nil, fmt.Errorf("the header is damaged, cut short or larger than %d MiB", MaxHeaderBytes>>20)
	}
	name := string(c.header.Meta["avro.codec"])
	if c.codec = codecs[name]; c.codec == nil {
		return nil, fmt.Errorf("compression %.20q is not supported; write the file with deflate, snappy, zstandard or bzip2", name)
	}
	return c, nil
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
	var size int64
	if records, err = binary.ReadVarint(c.in); err == nil {
		size, err = binary.ReadVarint(c.in)
	}
	if size > MaxBlockBytes {
		return nil, 0, errLargeBlock
	}
	if c.stored.Reset(); err == nil {
		_, err = io.CopyN(&c.stored, c.in, size+int64(len(c.header.Sync))) // the buffer grows only as bytes arrive
	}
	stored, ended := bytes.CutSuffix(c.stored.Bytes(), c.header.Sync[:])
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, damaged("it is cut short")
	case err != nil:
		return nil, 0, err
	case records < 0 || !ended:
		return nil, 0, damaged("a block does not end where it should")
	}
	switch c.expanded, err = c.codec(&c.expander, c.expanded, stored, MaxBlockBytes); {
	case errors.Is(err, block.ErrTooLarge):
		return nil, 0, errLargeBlock
	case err != nil:
		return nil, 0, damaged("a block cannot be decompressed")
	}
	return c.expanded, records, nil
}
