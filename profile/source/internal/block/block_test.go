package block

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func TestExpandsUpToTheLimit(t *testing.T) {
	text := bytes.Repeat([]byte("abc"), 10_000)
	bare := make([]byte, len(text))
	n, err := lz4.CompressBlock(text, bare, nil)
	if err != nil {
		t.Fatal(err)
	}
	framed := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(text))), uint32(n)), bare[:n]...)
	for name, test := range map[string]struct {
		codec  Codec
		stored []byte
	}{
		"snappy":       {(*Expander).Snappy, snappy.Encode(nil, text)},
		"zstd":         {(*Expander).Zstd, zstd.EncodeTo(nil, text)},
		"lz4":          {(*Expander).LZ4, bare[:n]},
		"Hadoop":       {(*Expander).HadoopLZ4, framed},
		"Hadoop, bare": {(*Expander).HadoopLZ4, bare[:n]},
	} {
		var e Expander
		if _, err := test.codec(&e, nil, test.stored, len(text)-1); err == nil {
			t.Errorf("%s passed its limit", name)
		}
		if got, err := test.codec(&e, nil, test.stored, len(text)); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%s: %d bytes, error %v", name, len(got), err)
		}
	}
}

func TestRefusesAnImpossibleSize(t *testing.T) {
	if _, err := new(Expander).Snappy(nil, binary.AppendUvarint(nil, 1<<27), 1<<28); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
