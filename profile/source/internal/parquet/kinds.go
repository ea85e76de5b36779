package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"aurum/profile/source"
	"aurum/profile/source/internal/spell"
)

// julianEpoch is the Julian day of 1970-01-01.
const julianEpoch = 2_440_588

// valueKind says how the stored values of a leaf become text.
type valueKind struct {
	width   int                          // of a stored value; zero if it varies
	longest int                          // a longer stored value is refused; zero if any will do
	spell   func(dst, raw []byte) []byte // nil if the bytes are the cell
	hint    source.Hint
	tick    time.Duration // the unit of a duration
	untyped bool          // bytes that the file says nothing about
}

func kindOf(n *node) (valueKind, error) {
	logical := logicalType(n)
	if decimal, ok := logical.(*format.DecimalType); ok && (decimal.Scale < 0 || decimal.Scale > spell.MaxDecimalDigits) {
		return valueKind{}, fmt.Errorf("a decimal's scale is not between 0 and %d", spell.MaxDecimalDigits)
	}
	switch n.Type.V {
	case format.Boolean:
		return valueKind{width: 1, spell: func(dst, raw []byte) []byte { return strconv.AppendBool(dst, raw[0] != 0) }}, nil
	case format.Int32:
		return integerKind(4, logical), nil
	case format.Int64:
		return integerKind(8, logical), nil
	case format.Int96:
		return valueKind{width: 12, spell: func(dst, raw []byte) []byte {
			return spell.DayAndTime(dst, signed(raw[8:])-julianEpoch, signed(raw[:8]), time.Nanosecond)
		}}, nil
	case format.Float:
		return number(4, func(dst, raw []byte) []byte {
			return spell.Float(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(raw))), 32)
		}), nil
	case format.Double:
		return number(8, func(dst, raw []byte) []byte {
			return spell.Float(dst, math.Float64frombits(binary.LittleEndian.Uint64(raw)), 64)
		}), nil
	case format.ByteArray:
		return bytesKind(0, logical), nil
	case format.FixedLenByteArray:
		if n.TypeLength.V == 12 && n.converted(deprecated.Interval) {
			return valueKind{width: 12, spell: spell.Interval}, nil
		}
		if n.TypeLength.V > 0 {
			return bytesKind(int(n.TypeLength.V), logical), nil
		}
	}
	return valueKind{}, damaged("its type is unknown")
}

// logicalType also translates the annotations of older writers.
func logicalType(n *node) format.LogicalTypeValue {
	if n.LogicalType.Value != nil || !n.ConvertedType.Valid {
		return n.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}
	switch n.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	case deprecated.Bson:
		return &format.BsonType{}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: n.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	default:
		return nil
	}
}

func integerKind(width int, logical format.LogicalTypeValue) valueKind {
	timed := func(unit format.TimeUnit, write func([]byte, int64, time.Duration) []byte) valueKind {
		tick := unit.Value.Duration()
		return valueKind{width: width, spell: func(dst, raw []byte) []byte { return write(dst, signed(raw), tick) }}
	}
	switch logical := logical.(type) {
	case *format.DecimalType:
		return number(width, func(dst, raw []byte) []byte { return spell.Decimal(dst, signed(raw), int(logical.Scale)) })
	case *format.DateType:
		return valueKind{width: width, spell: func(dst, raw []byte) []byte { return spell.Date(dst, signed(raw)) }}
	case *format.TimeType:
		if logical.Unit.Value != nil {
			return timed(logical.Unit, spell.Clock)
		}
	case *format.TimestampType:
		if logical.Unit.Value != nil {
			return timed(logical.Unit, spell.Timestamp)
		}
	case *format.IntType:
		if mask := uint64(math.MaxUint64) >> (64 - 8*width); !logical.IsSigned {
			return number(width, func(dst, raw []byte) []byte { return strconv.AppendUint(dst, uint64(signed(raw))&mask, 10) })
		}
	}
	return number(width, func(dst, raw []byte) []byte { return strconv.AppendInt(dst, signed(raw), 10) })
}

func bytesKind(width int, logical format.LogicalTypeValue) valueKind {
	switch logical := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return valueKind{width: width, hint: source.HintText}
	case *format.BsonType, *format.GeometryType, *format.GeographyType:
		return valueKind{width: width, hint: source.HintBinary}
	case *format.DecimalType:
		kind := number(width, func(dst, raw []byte) []byte { return spell.WideDecimal(dst, raw, int(logical.Scale)) })
		kind.longest = spell.MaxDecimalDigits
		return kind
	case *format.UUIDType:
		if width == 16 {
			return valueKind{width: width, spell: spell.UUID}
		}
	case *format.Float16Type:
		if width == 2 {
			return number(width, func(dst, raw []byte) []byte { return spell.Float16(dst, binary.LittleEndian.Uint16(raw)) })
		}
	}
	return valueKind{width: width, hint: source.HintBinary, untyped: true}
}

func number(width int, spell func(dst, raw []byte) []byte) valueKind {
	return valueKind{width: width, spell: spell, hint: source.HintNumber}
}

// signed reads a little-endian integer of 4 or 8 bytes.
func signed(raw []byte) int64 {
	if len(raw) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(raw)))
	}
	return int64(binary.LittleEndian.Uint64(raw))
}
