package mongodb

import (
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
	"aurum/profile/source/internal/spell"
)

var errDamaged = errors.New("a document is not valid BSON")

// flattener gives raw documents to a builder.
type flattener struct {
	b        *nested.Builder
	scratch  []byte
	damaged  bool
	uuids    uuidOrder
	warnings []string
}

func (f *flattener) row(document []byte) error {
	if f.entries(document, true); f.damaged {
		return errDamaged
	}
	return f.b.EndRow()
}

// eachElement walks a document or an array, which is a length, elements and a zero byte, until visit returns false.
func eachElement(data []byte, visit func(key []byte, value bson.RawValue) bool) (sound bool) {
	_, rest, ok := bsoncore.ReadLength(data)
	for ok && len(rest) > 1 {
		var element bsoncore.Element
		if element, rest, ok = bsoncore.ReadElement(rest); !ok {
			break
		}
		value, err := element.ValueErr()
		if ok = err == nil && value.Validate() == nil; !ok || !visit(element.KeyBytes(), bson.RawValue{Type: bson.Type(value.Type), Value: value.Data}) {
			break
		}
	}
	return ok
}

func (f *flattener) entries(data []byte, keyed bool) {
	if keyed {
		f.b.BeginObject()
	} else {
		f.b.BeginList()
	}
	sound := eachElement(data, func(key []byte, value bson.RawValue) bool {
		if f.b.Err() != nil {
			return false
		}
		if keyed {
			f.b.Key(key)
		}
		f.value(value)
		return true
	})
	f.b.End()
	f.damaged = f.damaged || !sound
}

func (f *flattener) value(v bson.RawValue) {
	if v.Type == bson.TypeEmbeddedDocument || v.Type == bson.TypeArray {
		f.entries(v.Value, v.Type == bson.TypeEmbeddedDocument)
		return
	}
	var hint source.Hint
	switch f.scratch, hint = appendValue(f.scratch[:0], v, f.uuids); hint {
	case source.HintNumber:
		f.b.Number(f.scratch)
	case source.HintBinary:
		if subtype, _, _ := v.BinaryOK(); subtype == bson.TypeBinaryUUIDOld && f.warnings == nil {
			f.warnings = []string{unorderedUUIDs}
		}
		f.b.Bytes(f.scratch)
	case source.HintNone, source.HintText:
		f.b.Text(f.scratch)
	}
}

// appendValue spells a value that is neither a document nor an array.
func appendValue(text []byte, v bson.RawValue, uuids uuidOrder) (_ []byte, hint source.Hint) {
	switch v.Type {
	case bson.TypeString, bson.TypeSymbol, bson.TypeJavaScript:
		if len(v.Value) > 4 {
			text = append(text, v.Value[4:len(v.Value)-1]...)
		}
	case bson.TypeInt32, bson.TypeInt64:
		text, hint = strconv.AppendInt(text, v.AsInt64(), 10), source.HintNumber
	case bson.TypeDouble:
		text, hint = spell.Float(text, v.Double(), 64), source.HintNumber
	case bson.TypeDecimal128:
		text, hint = append(text, v.Decimal128().String()...), source.HintNumber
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
		if len(data) == 16 && subtype == bson.TypeBinaryUUID {
			text = spell.UUID(text, data)
		} else if len(data) == 16 && subtype == bson.TypeBinaryUUIDOld && uuids != nil {
			text = uuids.spell(text, data)
		} else {
			text, hint = append(text, data...), source.HintBinary
		}
	case bson.TypeRegex:
		pattern, flags, _ := v.RegexOK()
		text = append(text, "/"+pattern+"/"+flags...)
	case bson.TypeNull, bson.TypeUndefined:
	default:
		text = append(text, v.String()...)
	}
	return text, hint
}
