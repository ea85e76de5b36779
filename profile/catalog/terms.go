package catalog

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"
)

// Terms are most of a signature's fields, and reflection over each is slow.
// These functions read and write the same bytes without it.
func init() { msgpack.Register([]Term(nil), encodeTerms, decodeTerms) }

const (
	// termLayout is a zero Term in MessagePack: a map of two 32-bit numbers.
	termLayout              = "\x82\xa4Hash\xce\x00\x00\x00\x00\xa5Count\xce\x00\x00\x00\x00"
	termHashAt, termCountAt = 7, 18
	// termsAhead bounds what is allocated on the word of a length alone.
	termsAhead = 1024
)

func encodeTerms(e *msgpack.Encoder, value reflect.Value) error {
	terms, _ := reflect.TypeAssert[[]Term](value)
	if terms == nil {
		return e.EncodeNil()
	}
	if err := e.EncodeArrayLen(len(terms)); err != nil {
		return err
	}
	data := make([]byte, 0, len(terms)*len(termLayout))
	for _, term := range terms {
		data = append(data, termLayout...)
		encoded := data[len(data)-len(termLayout):]
		binary.BigEndian.PutUint32(encoded[termHashAt:], term.Hash)
		binary.BigEndian.PutUint32(encoded[termCountAt:], term.Count)
	}
	_, err := e.Writer().Write(data)
	return err
}

func decodeTerms(d *msgpack.Decoder, value reflect.Value) error {
	count, err := d.DecodeArrayLen()
	if err != nil || count < 0 {
		value.SetZero()
		return err
	}
	terms, encoded := make([]Term, 0, min(count, termsAhead)), make([]byte, len(termLayout))
	for i := range count {
		if err := d.ReadFull(encoded); err != nil {
			return err
		}
		if string(encoded[:termHashAt]) != termLayout[:termHashAt] || string(encoded[termHashAt+4:termCountAt]) != termLayout[termHashAt+4:termCountAt] {
			return fmt.Errorf("term %d is not a hash and a count", i)
		}
		terms = append(terms, Term{binary.BigEndian.Uint32(encoded[termHashAt:]), binary.BigEndian.Uint32(encoded[termCountAt:])})
	}
	value.Set(reflect.ValueOf(terms))
	return nil
}
