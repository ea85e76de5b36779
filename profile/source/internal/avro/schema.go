package avro

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/hamba/avro/v2"

	"aurum/profile/source/internal/nested"
	"aurum/profile/source/internal/spell"
)

// maxSchemaDepth allows each level of values its record, list of fields, field and union.
const maxSchemaDepth = 4 * nested.MaxDepth

// Many writers allow any column name, and the library can only be told so for the whole program.
func init() { avro.SkipNameValidation = true }

// shape is a type of the schema, ready for decoding.
type shape struct {
	kind    avro.Type
	logical avro.LogicalType
	unit    time.Duration // of a time or a timestamp
	size    int           // of a fixed
	scale   int
	names   [][]byte // of fields or symbols
	parts   []*shape // fields, branches, or the one type of items
}

func parseSchema(text []byte) (root *shape, hasMaps bool, err error) {
	var tree any
	if json.Unmarshal(text, &tree) != nil {
		return nil, false, damaged("its schema is not JSON")
	}
	if !dropDefaults(tree, 0) {
		return nil, false, nested.ErrDepth
	}
	if text, err = json.Marshal(tree); err != nil {
		return nil, false, err
	}
	parsed, err := avro.ParseBytesWithCache(text, "", &avro.SchemaCache{})
	if err != nil {
		return nil, false, fmt.Errorf("the file's schema is not valid: %.200q", err.Error())
	}
	c := compiler{records: map[string]*shape{}}
	root = c.compile(parsed)
	return root, c.hasMaps, c.err
}

// dropDefaults removes what reading never needs and writers often get wrong. It fails on a schema that is too deep.
func dropDefaults(tree any, depth int) bool {
	ok := depth <= maxSchemaDepth
	switch tree := tree.(type) {
	case map[string]any:
		delete(tree, "default")
		for _, part := range tree {
			ok = ok && dropDefaults(part, depth+1)
		}
	case []any:
		for _, part := range tree {
			ok = ok && dropDefaults(part, depth+1)
		}
	}
	return ok
}

type compiler struct {
	records map[string]*shape
	hasMaps bool
	err     error
}

func (c *compiler) compile(schema avro.Schema) *shape {
	s := &shape{kind: schema.Type()}
	switch schema := schema.(type) {
	case *avro.RefSchema:
		return c.compile(schema.Schema())
	case *avro.RecordSchema:
		if known := c.records[schema.FullName()]; known != nil {
			return known
		}
		c.records[schema.FullName()] = s
		for _, field := range schema.Fields() {
			s.names, s.parts = append(s.names, []byte(field.Name())), append(s.parts, c.compile(field.Type()))
		}
	case *avro.UnionSchema:
		for _, branch := range schema.Types() {
			s.parts = append(s.parts, c.compile(branch))
		}
	case *avro.ArraySchema:
		s.parts = []*shape{c.compile(schema.Items())}
	case *avro.MapSchema:
		s.parts, c.hasMaps = []*shape{c.compile(schema.Values())}, true
	case *avro.EnumSchema:
		for _, symbol := range schema.Symbols() {
			s.names = append(s.names, []byte(symbol))
		}
	case *avro.FixedSchema:
		s.size = schema.Size()
		c.annotate(s, schema.Logical(), schema)
	case *avro.PrimitiveSchema:
		c.annotate(s, schema.Logical(), schema)
	}
	return s
}

func (c *compiler) annotate(s *shape, logical avro.LogicalSchema, properties avro.PropertySchema) {
	if logical != nil {
		s.logical = logical.Type()
	} else if name, _ := properties.Prop("logicalType").(string); name != string(avro.Decimal) {
		s.logical = avro.LogicalType(name) // one that the library does not know yet
	}
	if decimal, ok := logical.(*avro.DecimalLogicalSchema); ok {
		if s.scale = decimal.Scale(); s.scale > spell.MaxDecimalDigits {
			c.err = errLongDecimal
		}
	}
	switch s.logical {
	case avro.TimeMillis, avro.TimestampMillis, avro.LocalTimestampMillis:
		s.unit = time.Millisecond
	case avro.TimeMicros, avro.TimestampMicros, avro.LocalTimestampMicros:
		s.unit = time.Microsecond
	case "timestamp-nanos", "local-timestamp-nanos":
		s.unit = time.Nanosecond
	default:
	}
}
