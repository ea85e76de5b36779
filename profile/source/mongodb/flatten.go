package mongodb

import (
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"aurum/profile/source/internal/nested"
)

var errDamaged = errors.New("a document is not valid BSON")

// flattener gives raw documents to a builder.
type flattener struct {
	b       *nested.Builder
	scratch []byte
	damaged bool
}

func (f *flattener) row(document []byte) error {
	if f.entries(document, true); f.damaged {
		return errDamaged
	}
	return f.b.EndRow()
}

// entries walks a document or an array: a length, elements, and a zero byte.
func (f *flattener) entries(data []byte, keyed bool) {
	_, rest, ok := bsoncore.ReadLength(data)
	if keyed {
		f.b.BeginObject()
	} else {
		f.b.BeginList()
	}
	for ok && len(rest) > 1 && f.b.Err() == nil {
		var element bsoncore.Element
		if element, rest, ok = bsoncore.ReadElement(rest); !ok {
			break
		}
		value, err := element.ValueErr()
		if ok = err == nil && value.Validate() == nil; !ok {
			break
		}
		if keyed {
			f.b.Key(element.KeyBytes())
		}
		f.value(bson.RawValue{Type: bson.Type(value.Type), Value: value.Data})
	}
	f.b.End()
	f.damaged = f.damaged || !ok
}

func (f *flattener) value(v bson.RawValue) {
	text := f.scratch[:0]
	add := f.b.Text
	switch v.Type {
	case bson.TypeEmbeddedDocument, bson.TypeArray:
		f.entries(v.Value, v.Type == bson.TypeEmbeddedDocument)
		return
	case bson.TypeString, bson.TypeSymbol, bson.TypeJavaScript:
		if len(v.Value) > 4 {
			text = append(text, v.Value[4:len(v.Value)-1]...)
		}
	case bson.TypeInt32, bson.TypeInt64:
		text, add = strconv.AppendInt(text, v.AsInt64(), 10), f.b.Number
	case bson.TypeDouble:
		text, add = appendFloat(text, v.Double()), f.b.Number
	case bson.TypeDecimal128:
		text, add = append(text, v.Decimal128().String()...), f.b.Number
	case bson.TypeBoolean:
		text = strconv.AppendBool(text, v.Boolean())
	case bson.TypeObjectID:
		text = hex.AppendEncode(text, v.Value)
	case bson.TypeDateTime:
		text = v.Time().UTC().AppendFormat(text, time.RFC3339Nano)
	case bson.TypeTimestamp:
		seconds, _ := v.Timestamp()
		text = time.Unix(int64(seconds), 0).UTC().AppendFormat(text, time.RFC3339)
	case bson.TypeBinary:
		subtype, data, _ := v.BinaryOK()
		if id, err := uuid.FromBytes(data); err == nil && (subtype == bson.TypeBinaryUUID || subtype == bson.TypeBinaryUUIDOld) {
			text = append(text, id.String()...)
		} else {
			text, add = append(text, data...), f.b.Bytes
		}
	case bson.TypeRegex:
		pattern, flags, _ := v.RegexOK()
		text = append(text, "/"+pattern+"/"+flags...)
	case bson.TypeNull, bson.TypeUndefined:
	default:
		text = append(text, v.String()...)
	}
	add(text)
	f.scratch = text
}

// appendFloat uses an exponent only where JSON would.
func appendFloat(text []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(text, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'f', -1, 64)
}
