package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerBytes   = 8
	maxThriftDepth = 32
	maxThriftList  = 1 << 20
	maxThriftParts = 8 << 20 // structures in lists, all told
)

var errEncrypted = errors.New("encrypted Parquet is not supported")

// footer is the part of a file's metadata that reading needs.
type footer struct {
	Schema     []format.SchemaElement `thrift:"2,required"`
	Groups     []rowGroup             `thrift:"4,optional"`
	Properties []property             `thrift:"5,optional"`
}

type property struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

type rowGroup struct {
	Chunks []chunk `thrift:"1,required"`
	Rows   int64   `thrift:"3,required"`
}

type chunk struct {
	OtherFile string `thrift:"1,optional"`
	Place     struct {
		Codec        format.CompressionCodec `thrift:"4,required"`
		Values       int64                   `thrift:"5,required"`
		Bytes        int64                   `thrift:"7,required"`
		DataAt       int64                   `thrift:"9,required"`
		DictionaryAt int64                   `thrift:"11,optional"`
	} `thrift:"3,optional"`
	Encryption thrift.Null[struct{}] `thrift:"8,optional"`
}

func readAt(file io.ReaderAt, into []byte, offset int64) error {
	if n, err := file.ReadAt(into, offset); n < len(into) {
		return err
	}
	return nil
}

func readFooter(file io.ReaderAt, size int64) (*footer, error) {
	var trailer [trailerBytes]byte
	if size >= int64(len(magic)+trailerBytes) {
		if err := readAt(file, trailer[:], size-trailerBytes); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch ending := string(trailer[4:]); {
	case ending == encryptedMagic:
		return nil, errEncrypted
	case ending != magic:
		return nil, errors.New("the file has no Parquet footer: it is cut short, or of another kind")
	case length > size-trailerBytes:
		return nil, damaged("its footer is longer than the file")
	case length > MaxFooterBytes:
		return nil, fmt.Errorf("the footer is larger than %d MiB", MaxFooterBytes>>20)
	}
	encoded := make([]byte, length)
	if err := readAt(file, encoded, size-trailerBytes-length); err != nil {
		return nil, err
	}
	var meta footer
	if _, ok := decodeThrift(encoded, &meta); !ok {
		return nil, damaged("its footer cannot be decoded")
	}
	return &meta, nil
}

// decodeThrift decodes the structure at the start of data, and returns its length.
// It walks the structure first, since the decoder trusts declared sizes and nests without limit.
func decodeThrift(data []byte, into any) (length int, ok bool) {
	var protocol thrift.CompactProtocol
	walk := thriftWalk{Reader: protocol.NewReaderFromBytes(data)}
	if !walk.value(thrift.STRUCT, 0) {
		return 0, false
	}
	length = walk.BytesRead()
	return length, thrift.NewDecoder(protocol.NewReaderFromBytes(data[:length])).Decode(into) == nil
}

type thriftWalk struct {
	thrift.Reader
	parts int
}

func (w *thriftWalk) value(kind thrift.Type, depth int) bool {
	var err error
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.ReadFloat64()
	case thrift.BINARY:
		_, err = w.ReadBytes()
	case thrift.LIST, thrift.SET:
		return depth < maxThriftDepth && w.list(depth+1)
	case thrift.STRUCT:
		return depth < maxThriftDepth && w.fields(depth+1)
	default:
		return false
	}
	return err == nil
}

func (w *thriftWalk) list(depth int) bool {
	list, err := w.ReadList()
	if list.Type == thrift.STRUCT {
		w.parts += int(list.Size)
	}
	ok := err == nil && list.Size <= maxThriftList && w.parts <= maxThriftParts
	for i := int32(0); ok && i < list.Size; i++ {
		ok = w.value(list.Type, depth)
	}
	return ok
}

func (w *thriftWalk) fields(depth int) bool {
	for {
		field, err := w.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err == nil
		}
		if field.Type != thrift.TRUE && field.Type != thrift.FALSE && !w.value(field.Type, depth) {
			return false
		}
	}
}
