package catalog

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

func FuzzTermsAreEncodedAsReflectionWould(f *testing.F) {
	type reflected []Term // another type, so it has the library's own encoding
	f.Add([]byte{0xc0})
	f.Add([]byte{0x90})
	f.Add([]byte("\x92" + termLayout + "\x82\xa4Hash\xce\xff\x01\x02\x03\xa5Count\xce\x00\x00\x01\x07"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var terms []Term
		if msgpack.Unmarshal(data, &terms) != nil {
			return
		}
		var want reflected
		if err := msgpack.Unmarshal(data, &want); err != nil || !reflect.DeepEqual([]Term(want), terms) {
			t.Fatalf("read %v, want %v: %v", terms, want, err)
		}
		ours, _ := msgpack.Marshal(terms)
		if theirs, err := msgpack.Marshal(want); err != nil || !bytes.Equal(ours, theirs) {
			t.Fatalf("wrote %x, want %x: %v", ours, theirs, err)
		}
	})
}

func TestTermsAreReadBackAndDamageIsRefused(t *testing.T) {
	column := Column{Terms: []Term{{1, 2}, {1 << 31, 300}}}
	data, err := msgpack.Marshal(column)
	if err != nil {
		t.Fatal(err)
	}
	var read Column
	if err := msgpack.Unmarshal(data, &read); err != nil || !reflect.DeepEqual(read, column) {
		t.Errorf("read %v: %v", read, err)
	}
	for _, damaged := range [][]byte{data[:len(data)-1], bytes.Replace(data, []byte("Count"), []byte("Mount"), 1)} {
		if msgpack.Unmarshal(damaged, new(Column)) == nil {
			t.Errorf("%x was read", damaged)
		}
	}
}
