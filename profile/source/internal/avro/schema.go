package avro

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hamba/avro/v2"

	"aurum/profile/source/internal/nested"
)

// maxSchemaDepth allows each level of values its record, list of fields, field and union.
const maxSchemaDepth = 4 * nested.MaxDepth

// noNamespace stands for the empty namespace, which the library refuses.
const noNamespace = "_"

// Many writers allow any column name, and the library can only be told so for the whole program.
func init() { avro.SkipNameValidation = true }

func parseSchema(text []byte) (root avro.Schema, hasMaps bool, err error) {
	var tree any
	if json.Unmarshal(text, &tree) != nil {
		return nil, false, damaged("its schema is not JSON")
	}
	if !tidy(tree, 0) {
		return nil, false, nested.ErrDepth
	}
	if text, err = json.Marshal(tree); err != nil {
		return nil, false, err
	}
	if root, err = avro.ParseBytesWithCache(text, noNamespace, &avro.SchemaCache{}); err != nil {
		return nil, false, fmt.Errorf("the file's schema is not valid: %.200q", err.Error())
	}
	return root, bytes.Contains(text, []byte(`"type":"map"`)), nil
}

// tidy removes defaults, which reading never needs and writers often get wrong, and names the empty namespace.
// It fails on a schema that is too deep.
func tidy(tree any, depth int) bool {
	ok := depth <= maxSchemaDepth
	switch tree := tree.(type) {
	case map[string]any:
		delete(tree, "default")
		if namespace, set := tree["namespace"]; set && (namespace == "" || namespace == nil) {
			tree["namespace"] = noNamespace
		}
		for _, part := range tree {
			ok = ok && tidy(part, depth+1)
		}
	case []any:
		for _, part := range tree {
			ok = ok && tidy(part, depth+1)
		}
	}
	return ok
}

// scalar is a primitive or a fixed type.
type scalar interface {
	avro.LogicalTypeSchema
	avro.PropertySchema
}

// logicalType also names those that the library does not know yet.
func logicalType(s scalar) avro.LogicalType {
	if logical := s.Logical(); logical != nil {
		return logical.Type()
	}
	name, _ := s.Prop("logicalType").(string)
	return avro.LogicalType(name)
}

var timestampUnits = map[avro.LogicalType]time.Duration{
	avro.TimestampMillis: time.Millisecond, avro.LocalTimestampMillis: time.Millisecond,
	avro.TimestampMicros: time.Microsecond, avro.LocalTimestampMicros: time.Microsecond,
	"timestamp-nanos": time.Nanosecond, "local-timestamp-nanos": time.Nanosecond,
}
