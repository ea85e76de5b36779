package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"aurum/profile/source/internal/block"
)

const (
	readAheadBytes = 8 << 20 // shared by the columns, to spare an object store many small reads
	minReadBytes   = 4 << 10
	maxHeaderBytes = 64 << 20 // it may hold the page's least and greatest values
	itemBytes      = 8        // what a value weighs in a batch, beyond its text
)

var errLargePage = fmt.Errorf("a page holds more than %d MiB, or more than %d values", MaxPageBytes>>20, MaxPageValues)

// pages is the stored form of a column chunk.
type pages struct {
	codec     block.Codec
	unread    int64 // entries in the pages to come
	next, end int64 // the part of the chunk that is not buffered yet
	buffer    []byte
	taken     int
}

var codecs = map[format.CompressionCodec]block.Codec{
	format.Uncompressed: (*block.Expander).Stored,
	format.Snappy:       (*block.Expander).Snappy,
	format.Gzip:         (*block.Expander).Gzip,
	format.Brotli:       (*block.Expander).Brotli,
	format.Zstd:         (*block.Expander).Zstd,
	format.Lz4:          (*block.Expander).HadoopLZ4,
	format.Lz4Raw:       (*block.Expander).LZ4,
}

func (c *cursor) start(chunk *chunk) error {
	place := &chunk.Place
	first := place.DataAt
	if place.DictionaryAt > 0 && (place.DictionaryAt < first || first == 0) {
		first = place.DictionaryAt
	}
	switch {
	case chunk.Encryption.Valid:
		return errEncrypted
	case chunk.OtherFile != "":
		return errors.New("its data is in another file, which is not supported")
	case first < 0 || first > c.reader.size || place.Bytes < 0 || place.Bytes > c.reader.size-first:
		return damaged("its data lies outside the file")
	case codecs[place.Codec] == nil:
		return fmt.Errorf("compression %s is not supported; write the file with Snappy or Zstandard", place.Codec)
	}
	c.pages = pages{codec: codecs[place.Codec], unread: place.Values, next: first, end: first + place.Bytes, buffer: c.buffer[:0]}
	c.at, c.count = 0, 0
	c.dictionary.reset()
	return nil
}

// peek returns at least the next n bytes of the chunk, or all that is left.
func (c *cursor) peek(n int) ([]byte, error) {
	if have := len(c.buffer) - c.taken; have < n && c.next < c.end {
		more := int(min(int64(max(n-have, readAheadBytes/max(8, len(c.reader.cursors)))), c.end-c.next))
		c.buffer = slices.Grow(append(c.buffer[:0], c.buffer[c.taken:]...), more)[:have+more]
		if err := readAt(c.reader.file, c.buffer[have:], c.next); err != nil {
			return nil, err
		}
		c.taken, c.next = 0, c.next+int64(more)
	}
	return c.buffer[c.taken:], nil
}

func (c *cursor) nextHeader() (*format.PageHeader, error) {
	for n := minReadBytes; ; n *= 4 {
		data, err := c.peek(n)
		if err != nil {
			return nil, err
		}
		var header format.PageHeader
		if length, ok := decodeThrift(data, &header); ok {
			c.taken += length
			return &header, nil
		}
		if len(data) < n || n >= maxHeaderBytes {
			return nil, damaged("a page's header cannot be decoded")
		}
	}
}

func (c *cursor) nextPage() error {
	header, err := c.nextHeader()
	if err != nil {
		return err
	}
	size, expanded := int(header.CompressedPageSize), int(header.UncompressedPageSize)
	values := max(uint32(header.DictionaryPageHeader.V.NumValues), uint32(header.DataPageHeader.V.NumValues), uint32(header.DataPageHeaderV2.V.NumValues))
	if max(size, expanded) > MaxPageBytes || values > MaxPageValues { // as unsigned, a negative count is too large
		return errLargePage
	}
	stored, err := c.peek(size)
	if err != nil {
		return err
	}
	if min(size, expanded) < 0 || len(stored) < size {
		return damaged("a page is cut short")
	}
	stored, c.taken = stored[:size], c.taken+size
	if header.CRC != 0 && crc32.ChecksumIEEE(stored) != uint32(header.CRC) {
		return damaged("a page does not match its checksum")
	}
	switch header.Type {
	case format.DictionaryPage:
		err = c.loadDictionary(&header.DictionaryPageHeader.V, stored, expanded)
	case format.DataPage:
		err = c.loadV1(&header.DataPageHeader.V, stored, expanded)
	case format.DataPageV2:
		err = c.loadV2(&header.DataPageHeaderV2.V, stored, expanded)
	default:
	}
	held := cap(c.buffer) + cap(c.defs) + cap(c.reps) + 4*cap(c.indexes) + c.dictionary.bytes() + c.plain.bytes()
	if c.reader.held, c.held = c.reader.held+held-c.held, held; c.reader.held > MaxHeldBytes {
		return fmt.Errorf("one page of each column takes more than %d MiB; write the file with smaller pages", MaxHeldBytes>>20)
	}
	return err
}

func (c *cursor) expand(stored []byte, size int) (page []byte, err error) {
	if len(stored) == 0 {
		return nil, nil
	}
	if c.reader.page, err = c.codec(&c.reader.blocks, c.reader.page, stored, size); err != nil {
		return nil, damaged("a page cannot be decompressed")
	}
	return c.reader.page, nil
}

func (c *cursor) loadDictionary(header *format.DictionaryPageHeader, stored []byte, size int) error {
	data, err := c.expand(stored, size)
	if err != nil {
		return err
	}
	return c.reader.decoder.values(&c.dictionary, c.leaf, format.Plain, data, int(header.NumValues))
}

func (c *cursor) loadV1(header *format.DataPageHeader, stored []byte, size int) error {
	data, err := c.expand(stored, size)
	if err != nil {
		return err
	}
	d, count := &c.reader.decoder, int(header.NumValues)
	if c.reps, data, err = d.levelsV1(c.reps, header.RepetitionLevelEncoding, data, c.leaf.rep, count); err != nil {
		return err
	}
	if c.defs, data, err = d.levelsV1(c.defs, header.DefinitionLevelEncoding, data, c.leaf.def, count); err != nil {
		return err
	}
	return c.loadValues(header.Encoding, data, count)
}

func (c *cursor) loadV2(header *format.DataPageHeaderV2, stored []byte, size int) (err error) {
	d, count := &c.reader.decoder, int(header.NumValues)
	reps, defs := int(header.RepetitionLevelsByteLength), int(header.DefinitionLevelsByteLength)
	if reps < 0 || defs < 0 || reps+defs > min(len(stored), size) {
		return errValues
	}
	if c.reps, err = d.levels(c.reps, stored[:reps], c.leaf.rep, count); err != nil {
		return err
	}
	if c.defs, err = d.levels(c.defs, stored[reps:reps+defs], c.leaf.def, count); err != nil {
		return err
	}
	data := stored[reps+defs:]
	if !header.IsCompressed.Valid || header.IsCompressed.V {
		if data, err = c.expand(data, size-reps-defs); err != nil {
			return err
		}
	}
	return c.loadValues(header.Encoding, data, count)
}

func (c *cursor) loadValues(encoding format.Encoding, data []byte, entries int) (err error) {
	values := entries
	if c.leaf.def > 0 {
		values = bytes.Count(c.defs, []byte{c.leaf.def})
	}
	c.at, c.value, c.count, c.unread = 0, 0, entries, c.unread-int64(entries)
	from := &c.plain
	if c.indexed = encoding == format.PlainDictionary || encoding == format.RLEDictionary; c.indexed { //nolint:staticcheck // old files still use it
		from = &c.dictionary
		c.indexes, err = c.reader.decoder.indexes(c.indexes, data, values, c.dictionary.len())
	} else {
		err = c.reader.decoder.values(&c.plain, c.leaf, encoding, data, values)
	}
	if c.rowBytes = from.longest + itemBytes; c.leaf.rep > 0 {
		c.rowBytes *= 1 + entries/max(1, bytes.Count(c.reps, []byte{0}))
	}
	return err
}
