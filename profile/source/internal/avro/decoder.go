package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hamba/avro/v2"

	"aurum/profile/source/internal/nested"
	"aurum/profile/source/internal/spell"
)

var (
	errValue       = damaged("a value does not fit the schema")
	errEndless     = fmt.Errorf("the file declares more than %d values for each of its bytes", MaxValuesPerByte)
	errLongDecimal = fmt.Errorf("a decimal has more than %d digits", spell.MaxDecimalDigits)
)

// decoder turns blocks into the events of a builder. After a fault it reads nothing.
type decoder struct {
	rows      *nested.Builder
	data      []byte
	text      []byte
	allowance int64 // values that may still be read
	repaired  bool
	err       error
}

func (d *decoder) readAll(blocks *container, root *shape) error {
	if d.declare(root, nil, nil); !d.ok() {
		return cmp.Or(d.rows.Err(), d.err)
	}
	for number := 1; ; number++ {
		data, records, err := blocks.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		d.data, d.err, d.allowance = data, err, d.allowance+MaxValuesPerByte*int64(len(data))
		for ; records > 0 && d.err == nil; records-- {
			if d.value(root); d.err != nil {
				break
			}
			if err := d.rows.EndRow(); err != nil {
				return err
			}
		}
		if len(d.data) > 0 {
			d.fail(damaged("it holds more than its records"))
		}
		if d.err != nil {
			return fmt.Errorf("block %d: %w", number, d.err)
		}
	}
}

// declare makes columns of the schema's fields, in its order, whatever the records hold.
func (d *decoder) declare(s *shape, path []string, around []*shape) {
	if d.allowance--; d.allowance < 0 {
		d.fail(nested.ErrColumns)
	}
	if len(around) > nested.MaxDepth {
		d.fail(nested.ErrDepth)
	}
	switch {
	case !d.ok() || slices.Contains(around, s):
	case s.kind == avro.Record:
		for i, field := range s.parts {
			d.declare(field, append(path, string(s.names[i])), append(around, s))
		}
	case s.kind == avro.Union || s.kind == avro.Array:
		for _, part := range s.parts {
			if part.kind != avro.Null {
				d.declare(part, path, around)
			}
		}
	default:
		d.rows.Declare(path...)
	}
}

func (d *decoder) ok() bool { return d.err == nil && d.rows.Err() == nil }

func (d *decoder) fail(err error) { d.err, d.data = cmp.Or(d.err, err), nil }

func (d *decoder) value(s *shape) {
	if d.allowance--; d.allowance < 0 {
		d.fail(errEndless)
	}
	if !d.ok() {
		return
	}
	switch s.kind {
	case avro.Record:
		d.rows.BeginStruct()
		for i, field := range s.parts {
			d.rows.Key(s.names[i])
			d.value(field)
		}
		d.rows.End()
	case avro.Union:
		if i, ok := d.choice(len(s.parts)); ok {
			d.value(s.parts[i])
		}
	case avro.Array:
		d.rows.BeginList()
		d.items(s)
	case avro.Map:
		d.rows.BeginObject()
		d.items(s)
	default:
		d.scalar(s)
	}
}

func (d *decoder) items(s *shape) {
	for count := d.long(); count != 0 && d.ok(); count = d.long() {
		if count < 0 {
			count = -count
			d.long() // the size in bytes
		}
		for ; count > 0 && d.ok(); count-- {
			if s.kind == avro.Map {
				d.rows.Key(d.string())
			}
			d.value(s.parts[0])
		}
	}
	d.rows.End()
}

func (d *decoder) scalar(s *shape) {
	switch s.kind {
	case avro.String:
		d.rows.Text(d.string())
	case avro.Int, avro.Long:
		d.integer(s, d.long())
	case avro.Boolean:
		d.rows.Text(d.keep(strconv.AppendBool(d.text, d.bits(1) != 0)))
	case avro.Float:
		d.rows.Number(d.keep(spell.Float(d.text, float64(math.Float32frombits(uint32(d.bits(4)))), 32)))
	case avro.Double:
		d.rows.Number(d.keep(spell.Float(d.text, math.Float64frombits(d.bits(8)), 64)))
	case avro.Enum:
		if i, ok := d.choice(len(s.names)); ok {
			d.rows.Text(s.names[i])
		}
	case avro.Bytes:
		d.bytes(s, d.take(d.long()))
	case avro.Fixed:
		d.bytes(s, d.take(int64(s.size)))
	default:
		d.rows.Null()
	}
}

func (d *decoder) integer(s *shape, n int64) {
	switch {
	case s.logical == avro.Date:
		d.rows.Text(d.keep(spell.Date(d.text, n)))
	case s.logical == avro.TimeMillis || s.logical == avro.TimeMicros:
		d.rows.Text(d.keep(spell.Clock(d.text, n, s.unit)))
	case s.unit != 0:
		d.rows.Text(d.keep(spell.Timestamp(d.text, n, s.unit)))
	default:
		d.rows.Number(d.keep(strconv.AppendInt(d.text, n, 10)))
	}
}

func (d *decoder) bytes(s *shape, raw []byte) {
	switch {
	case s.logical == avro.Decimal && len(raw) > spell.MaxDecimalDigits:
		d.fail(errLongDecimal)
	case s.logical == avro.Decimal:
		d.rows.Number(d.keep(spell.WideDecimal(d.text, raw, s.scale)))
	case s.logical == avro.UUID && s.size == 16 && len(raw) == 16:
		d.rows.Text(d.keep(spell.UUID(d.text, raw)))
	case s.logical == avro.Duration && s.size == 12 && len(raw) == 12:
		d.rows.Text(d.keep(spell.Interval(d.text, raw)))
	default:
		d.rows.Bytes(raw)
	}
}

// keep saves the room of a spelled cell for the next one.
func (d *decoder) keep(cell []byte) []byte {
	d.text = cell[:0]
	return cell
}

func (d *decoder) long() int64 {
	n, size := binary.Varint(d.data)
	if size <= 0 {
		d.fail(errValue)
		return 0
	}
	d.data = d.data[size:]
	return n
}

func (d *decoder) choice(among int) (int64, bool) {
	i := d.long()
	if i < 0 || i >= int64(among) {
		d.fail(errValue)
	}
	return i, d.err == nil
}

func (d *decoder) take(size int64) (taken []byte) {
	if size < 0 || size > int64(len(d.data)) {
		d.fail(errValue)
		return nil
	}
	taken, d.data = d.data[:size], d.data[size:]
	return taken
}

func (d *decoder) bits(size int64) uint64 {
	var raw [8]byte
	copy(raw[:], d.take(size))
	return binary.LittleEndian.Uint64(raw[:])
}

func (d *decoder) string() []byte {
	text := d.take(d.long())
	if utf8.Valid(text) {
		return text
	}
	d.repaired = true
	return spell.Repaired(text)
}
