package peer

import (
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const (
	// MaxMessageBytes bounds one encoded request or response.
	MaxMessageBytes = 128 << 20
	// MaxDepth bounds how deeply arrays and maps nest.
	MaxDepth = 256

	timeExtension = 0xff
)

var errCutShort = errors.New("it declares more than it holds")

// Check reports whether encoded is exactly one msgpack value that holds all that it declares, and nests no deeper than
// MaxDepth. The decoder trusts both. Times are the only extension allowed.
func Check(encoded []byte) error {
	var awaited [MaxDepth + 1]uint64 // values still to come, at each depth
	awaited[0] = 1
	for at, depth := 0, 0; ; {
		for awaited[depth] == 0 {
			if depth--; depth >= 0 {
				continue
			}
			if at < len(encoded) {
				return fmt.Errorf("bad message at byte %d: it goes on after its end", at)
			}
			return nil
		}
		awaited[depth]--
		size, children, err := measure(encoded[at:])
		if err == nil && size+children > uint64(len(encoded)-at) {
			err = errCutShort
		}
		if err == nil && children > 0 && depth == MaxDepth {
			err = fmt.Errorf("it nests deeper than %d levels", MaxDepth)
		}
		if err != nil {
			return fmt.Errorf("bad message at byte %d: %w", at, err)
		}
		at += int(size)
		if children > 0 {
			depth++
			awaited[depth] = children
		}
	}
}

// measure returns the bytes that the first value takes without its children, and how many children follow.
func measure(rest []byte) (size, children uint64, err error) {
	if len(rest) == 0 {
		return 0, 0, errCutShort
	}
	code := rest[0]
	switch {
	case msgpcode.IsFixedNum(code), code == msgpcode.Nil, code == msgpcode.False, code == msgpcode.True:
		return 1, 0, nil
	case msgpcode.IsFixedString(code):
		return 1 + uint64(code&msgpcode.FixedStrMask), 0, nil
	case msgpcode.IsFixedArray(code):
		return 1, uint64(code & msgpcode.FixedArrayMask), nil
	case msgpcode.IsFixedMap(code):
		return 1, 2 * uint64(code&msgpcode.FixedMapMask), nil
	}
	switch code {
	case msgpcode.Uint8, msgpcode.Int8:
		return 2, 0, nil
	case msgpcode.Uint16, msgpcode.Int16:
		return 3, 0, nil
	case msgpcode.Uint32, msgpcode.Int32, msgpcode.Float:
		return 5, 0, nil
	case msgpcode.Uint64, msgpcode.Int64, msgpcode.Double:
		return 9, 0, nil
	case msgpcode.Str8, msgpcode.Bin8:
		return 2 + declared(rest, 1), 0, nil
	case msgpcode.Str16, msgpcode.Bin16:
		return 3 + declared(rest, 2), 0, nil
	case msgpcode.Str32, msgpcode.Bin32:
		return 5 + declared(rest, 4), 0, nil
	case msgpcode.Array16:
		return 3, declared(rest, 2), nil
	case msgpcode.Array32:
		return 5, declared(rest, 4), nil
	case msgpcode.Map16:
		return 3, 2 * declared(rest, 2), nil
	case msgpcode.Map32:
		return 5, 2 * declared(rest, 4), nil
	case msgpcode.FixExt4, msgpcode.FixExt8:
		if declared(rest, 1) == timeExtension {
			return 2 + 4<<(code-msgpcode.FixExt4), 0, nil
		}
	case msgpcode.Ext8:
		if declared(rest, 2) == 12<<8|timeExtension {
			return 3 + 12, 0, nil
		}
	}
	return 0, 0, fmt.Errorf("it has a value of unknown type 0x%02x", code)
}

// declared reads the big-endian number after a value's first byte. If that is cut short, the value's size shows it.
func declared(value []byte, width int) (number uint64) {
	for _, b := range value[1:min(1+width, len(value))] {
		number = number<<8 | uint64(b)
	}
	return number
}

// Decode checks a message, then decodes it.
func Decode(encoded []byte, into any) (err error) {
	if err := Check(encoded); err != nil {
		return err
	}
	defer func() {
		if recover() != nil { // the decoder panics on some mismatches, such as an array as a map's key
			err = fmt.Errorf("bad message: it does not fit a %T", into)
		}
	}()
	return msgpack.Unmarshal(encoded, into)
}
