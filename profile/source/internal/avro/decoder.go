package avro

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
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
	in         *avro.Reader // over one block
	blockBytes int64
	rows       *nested.Builder
	raw, text  []byte // room for a value as it is stored, and as it is spelled
	allowance  int64  // values that may still be read
	repaired   bool
	err        error
}

func (d *decoder) readAll(blocks *container, root avro.Schema) error {
	if d.declare(root, nil, nil); !d.ok() {
		return cmp.Or(d.rows.Err(), d.err)
	}
	for number := 1; ; number++ {
		data, records, err := blocks.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		d.in.Reset(data).Error = nil
		d.err, d.blockBytes = err, int64(len(data))
		d.allowance += MaxValuesPerByte * d.blockBytes
		for ; records > 0 && d.err == nil; records-- {
			if d.value(root); d.in.Error != nil {
				d.fail(errValue)
			} else if err := d.rows.EndRow(); err != nil {
				return err
			}
		}
		if d.in.Peek(); d.in.Error == nil {
			d.fail(damaged("it holds more than its records"))
		}
		if d.err != nil {
			return fmt.Errorf("block %d: %w", number, d.err)
		}
	}
}

// declare makes columns of the schema's fields, in its order, whatever the records hold.
func (d *decoder) declare(schema avro.Schema, path, around []string) {
	if d.allowance--; d.allowance < 0 {
		d.fail(nested.ErrColumns)
	}
	if len(around) > nested.MaxDepth {
		d.fail(nested.ErrDepth)
	}
	if !d.ok() {
		return
	}
	switch s := schema.(type) {
	case *avro.RefSchema:
		d.declare(s.Schema(), path, around)
	case *avro.RecordSchema:
		if !slices.Contains(around, s.FullName()) {
			for _, field := range s.Fields() {
				d.declare(field.Type(), append(path, field.Name()), append(around, s.FullName()))
			}
		}
	case *avro.UnionSchema:
		for _, branch := range s.Types() {
			if branch.Type() != avro.Null {
				d.declare(branch, path, around)
			}
		}
	case *avro.ArraySchema:
		d.declare(s.Items(), path, around)
	default:
		d.rows.Declare(path...)
	}
}

func (d *decoder) ok() bool { return d.in.Error == nil && d.rows.Err() == nil }

func (d *decoder) fail(err error) { d.err, d.in.Error = cmp.Or(d.err, err), err }

func (d *decoder) value(schema avro.Schema) {
	if d.allowance--; d.allowance < 0 {
		d.fail(errEndless)
	}
	if !d.ok() {
		return
	}
	switch s := schema.(type) {
	case *avro.PrimitiveSchema:
		d.primitive(s)
	case *avro.RefSchema:
		d.value(s.Schema())
	case *avro.RecordSchema:
		d.rows.BeginStruct()
		for _, field := range s.Fields() {
			d.rows.Key(d.keep(append(d.text, field.Name()...)))
			d.value(field.Type())
		}
		d.rows.End()
	case *avro.UnionSchema:
		if i, ok := d.choice(len(s.Types())); ok {
			d.value(s.Types()[i])
		}
	case *avro.ArraySchema:
		d.rows.BeginList()
		d.items(s.Items(), false)
	case *avro.MapSchema:
		d.rows.BeginObject()
		d.items(s.Values(), true)
	case *avro.EnumSchema:
		if i, ok := d.choice(len(s.Symbols())); ok {
			d.rows.Text(d.keep(append(d.text, s.Symbols()[i]...)))
		}
	case *avro.FixedSchema:
		d.bytes(s, s.Size(), d.take(int64(s.Size())))
	default:
		d.rows.Null()
	}
}

func (d *decoder) items(item avro.Schema, keyed bool) {
	for count, _ := d.in.ReadBlockHeader(); count != 0 && d.ok(); count, _ = d.in.ReadBlockHeader() {
		for ; count > 0 && d.ok(); count-- {
			if keyed {
				d.rows.Key(d.string())
			}
			d.value(item)
		}
	}
	d.rows.End()
}

func (d *decoder) primitive(s *avro.PrimitiveSchema) {
	switch s.Type() {
	case avro.String:
		d.rows.Text(d.string())
	case avro.Int, avro.Long:
		d.integer(logicalType(s), d.in.ReadLong())
	case avro.Boolean:
		d.rows.Text(d.keep(strconv.AppendBool(d.text, d.in.ReadBool())))
	case avro.Float:
		d.rows.Number(d.keep(spell.Float(d.text, float64(d.in.ReadFloat()), 32)))
	case avro.Double:
		d.rows.Number(d.keep(spell.Float(d.text, d.in.ReadDouble(), 64)))
	case avro.Bytes:
		d.bytes(s, 0, d.take(d.in.ReadLong()))
	default:
		d.rows.Null()
	}
}

func (d *decoder) integer(logical avro.LogicalType, n int64) {
	switch unit := timestampUnits[logical]; {
	case unit != 0:
		d.rows.Text(d.keep(spell.Timestamp(d.text, n, unit)))
	case logical == avro.Date:
		d.rows.Text(d.keep(spell.Date(d.text, n)))
	case logical == avro.TimeMillis:
		d.rows.Text(d.keep(spell.Clock(d.text, n, time.Millisecond)))
	case logical == avro.TimeMicros:
		d.rows.Text(d.keep(spell.Clock(d.text, n, time.Microsecond)))
	default:
		d.rows.Number(d.keep(strconv.AppendInt(d.text, n, 10)))
	}
}

func (d *decoder) bytes(s scalar, fixedSize int, raw []byte) {
	switch decimal, isDecimal := s.Logical().(*avro.DecimalLogicalSchema); {
	case isDecimal && max(len(raw), decimal.Scale()) > spell.MaxDecimalDigits:
		d.fail(errLongDecimal)
	case isDecimal:
		d.rows.Number(d.keep(spell.WideDecimal(d.text, raw, decimal.Scale())))
	case fixedSize == 16 && d.ok() && logicalType(s) == avro.UUID:
		d.rows.Text(d.keep(spell.UUID(d.text, raw)))
	case fixedSize == 12 && d.ok() && logicalType(s) == avro.Duration:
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

func (d *decoder) choice(among int) (int64, bool) {
	i := d.in.ReadLong()
	if i < 0 || i >= int64(among) {
		d.fail(errValue)
	}
	return i, d.ok()
}

// take returns the next bytes until it is called again.
func (d *decoder) take(size int64) []byte {
	if size < 0 || size > d.blockBytes {
		d.fail(errValue)
		return nil
	}
	d.raw = slices.Grow(d.raw[:0], int(size))[:size]
	d.in.Read(d.raw)
	return d.raw
}

func (d *decoder) string() []byte {
	text := d.take(d.in.ReadLong())
	if utf8.Valid(text) {
		return text
	}
	d.repaired = true
	return spell.Repaired(text)
}
