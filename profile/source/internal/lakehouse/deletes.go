package lakehouse

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"aurum/profile/source"
	"aurum/profile/source/files"
)

// vectorMagic starts a deletion vector, which both formats write alike.
const vectorMagic = "\xd1\xd3\x39\x64"

var errVector = damaged("a deletion vector cannot be read")

// readVector reads the vector at an offset of a file: its length, its bytes and their checksum.
func readVector(ctx context.Context, folder files.Folder, name string, offset, rows int64) (vector *roaring64.Bitmap, err error) {
	err = folder.Use(ctx, name, func(file *files.File) error {
		content := io.NewSectionReader(file, offset, file.Size-offset)
		var length, sum uint32
		if err := binary.Read(content, binary.BigEndian, &length); err != nil || length > MaxMetadataBytes || int64(length) > content.Size() {
			return errVector
		}
		data := make([]byte, length)
		if _, err := io.ReadFull(content, data); err != nil {
			return errors.Join(errVector, err)
		}
		if binary.Read(content, binary.BigEndian, &sum) != nil || sum != crc32.ChecksumIEEE(data) {
			return errVector
		}
		vector, err = decodeVector(data, rows)
		return err
	})
	return vector, err
}

// decodeVector checks that a vector holds so many rows.
func decodeVector(data []byte, rows int64) (*roaring64.Bitmap, error) {
	data, known := bytes.CutPrefix(data, []byte(vectorMagic))
	// The library makes room for as many bitmaps as the first number says.
	if !known || len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)/8) {
		return nil, errVector
	}
	vector := roaring64.New()
	if _, err := vector.ReadFrom(bytes.NewReader(data)); err != nil || vector.GetCardinality() != uint64(rows) {
		return nil, errVector
	}
	return vector, nil
}

// deletedKeys is the values, in some columns, of rows that are gone. Each has the sequence number of its last delete.
type deletedKeys struct {
	columns []string
	keys    map[string]int64
}

// appendKey spells a row's values so that null, empty text and each boundary differ.
func appendKey(key []byte, batch *source.Batch, row int, places []int, defaults [][]byte) []byte {
	for i, place := range places {
		cell := defaults[i]
		if place >= 0 {
			cell = batch.Cell(row, place)
		}
		length := uint64(len(cell))
		if length > 0 || place >= 0 && batch.IsEmptyText(row, place) {
			length++
		}
		key = append(binary.AppendUvarint(key, length), cell...)
	}
	return key
}

// goneRows returns the test for a file's deleted rows, or nil if it has none.
func (f dataFile) goneRows(ctx context.Context, own columnPlaces) (func(batch *source.Batch, row int, number uint64) bool, error) {
	if f.deleted == nil && len(f.equalities) == 0 {
		return nil, nil
	}
	numbers := roaring64.New()
	if f.deleted != nil {
		var err error
		if numbers, err = f.deleted(ctx); err != nil {
			return nil, err
		}
	}
	places, defaults := make([][]int, len(f.equalities)), make([][][]byte, len(f.equalities))
	for i, set := range f.equalities {
		places[i], defaults[i] = own.pick(set.columns, f.constants)
	}
	return func(batch *source.Batch, row int, number uint64) bool {
		for i, set := range f.equalities {
			var room [64]byte
			if set.keys[string(appendKey(room[:0], batch, row, places[i], defaults[i]))] > f.sequence {
				return true
			}
		}
		return numbers.Contains(number)
	}, nil
}
