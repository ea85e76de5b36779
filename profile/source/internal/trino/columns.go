package trino

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	trinodriver "github.com/trinodb/trino-go-client/trino"

	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// columnOf has the server turn a column into text. Arrays, however deep, become one list.
func columnOf(name, dataType, comment string) relational.Column {
	column := relational.Column{Name: name, Comment: comment}
	value, depth := quote.Name(name), 0
	for ; strings.HasPrefix(dataType, "array("); depth++ {
		dataType = strings.TrimSuffix(strings.TrimPrefix(dataType, "array("), ")")
		if depth > 0 {
			value = "flatten(" + value + ")"
		}
	}
	if depth == 0 {
		column.Expression, column.Spelling = asText(value, dataType)
		return column
	}
	item, spelling := asText("item", dataType)
	column.Expression, column.Spelling, column.Split = "transform("+value+", item -> "+item+")", spelling, splitList
	return column
}

func asText(value, dataType string) (string, relational.Spelling) {
	cast := "CAST(" + value + " AS varchar)"
	base, _, _ := strings.Cut(strings.ToLower(dataType), "(")
	switch base, _, _ = strings.Cut(base, " "); base {
	case "varchar", "row", "map", "geometry", "sphericalgeography", "hyperloglog", "p4hyperloglog", "variant":
		return value, relational.Text
	case "char":
		return value, relational.Padded
	case "tinyint", "smallint", "integer", "bigint", "decimal":
		return cast, relational.Number
	case "real":
		return "CAST(CAST(" + value + " AS double) AS varchar)", relational.Float32
	case "double":
		return cast, relational.Float64
	case "varbinary":
		return "to_hex(" + value + ")", relational.HexBytes
	case "json":
		return "json_format(" + value + ")", relational.Text
	case "timestamp":
		if strings.HasSuffix(dataType, "with time zone") {
			return "CAST(at_timezone(" + value + ", 'UTC') AS varchar)", relational.TimestampUTC
		}
		return cast, relational.Timestamp
	}
	return cast, relational.Text
}

// cell receives a value as text. Lists, maps and rows become JSON.
type cell []byte

func (c *cell) Scan(value any) (err error) {
	switch value := value.(type) {
	case nil:
		*c = nil
	case string:
		if *c == nil {
			*c = cell{} // empty text is not null
		}
		*c = append((*c)[:0], value...)
	default:
		*c, err = json.Marshal(plain(value))
	}
	return err
}

// plain replaces, in place, what JSON cannot hold.
func plain(value any) any {
	switch value := value.(type) {
	case trinodriver.Row:
		fields := make(map[string]any, value.Len())
		for i := range value.Len() {
			fields[value.Name(i)] = value.Value(i)
		}
		return plain(fields)
	case map[string]any:
		for key, inner := range value {
			value[key] = plain(inner)
		}
	case []any:
		for i, inner := range value {
			value[i] = plain(inner)
		}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprint(value)
		}
	}
	return value
}

func splitList(list []byte, item func([]byte)) {
	var values []json.RawMessage
	if json.Unmarshal(list, &values) != nil {
		item(list)
	}
	for _, value := range values {
		var text string
		if json.Unmarshal(value, &text) == nil { // null leaves it empty
			value = []byte(text)
		}
		item(value)
	}
}
