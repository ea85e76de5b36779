package rowfile

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"aurum/agent/wire"
	"aurum/profile/catalog"
)

// kinds is a set of the types that can hold a value, or all of a column's, without loss.
type kinds uint8

// The types, in the order in which one is preferred.
const (
	boolean kinds = 1 << iota
	integer
	double
	date
	timestamp
	text
	binary
)

const (
	// maxExactInteger is the size up to which a double holds every integer.
	maxExactInteger = 1 << 53
	secondsPerDay   = 24 * 60 * 60
)

// column narrows its type down as it sees values, since an expression has none of its own.
type column struct {
	name           string
	declared, fits kinds
	seen           bool
}

var declaredKinds = map[catalog.Type]kinds{
	catalog.Boolean: boolean, catalog.Integer: integer, catalog.Number: double, catalog.Date: date,
	catalog.Timestamp: timestamp, catalog.Text: text, catalog.Binary: binary,
}

// newColumns numbers names that repeat, as id and id_2, since readers find Parquet columns by name.
func newColumns(given []wire.SQLColumn) []column {
	written, taken := map[string]bool{}, map[string]bool{}
	for _, own := range given {
		written[strings.ToLower(own.Name)] = true
	}
	columns := make([]column, len(given))
	for i, own := range given {
		name := own.Name
		for n := 2; name == "" || taken[strings.ToLower(name)] || name != own.Name && written[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s_%d", own.Name, n)
		}
		taken[strings.ToLower(name)] = true
		declared := declaredKinds[catalog.Type(own.Type)]
		columns[i] = column{name: name, declared: declared, fits: declared | boolean | integer | double | text | binary}
	}
	return columns
}

func (c *column) see(cell any) {
	fits := text | binary
	switch value := cell.(type) {
	case nil:
		return
	case bool:
		fits |= boolean
	case int64:
		if fits |= integer; -maxExactInteger <= value && value <= maxExactInteger {
			fits |= double
		}
	case float64:
		fits |= double
	case []byte:
		fits = binary
	case string:
		if !utf8.ValidString(value) {
			fits = binary
		} else if temporal := c.fits & (date | timestamp); temporal != 0 {
			if at, err := parseTime(value, temporal); err == nil && at.Nanosecond()%int(time.Microsecond) == 0 {
				fits |= temporal
			}
		}
	}
	c.fits, c.seen = c.fits&fits, true
}

func parseTime(value string, kind kinds) (time.Time, error) {
	if kind == date {
		return time.Parse(time.DateOnly, value)
	}
	return time.Parse(time.DateTime, value)
}

func (c *column) kind() kinds {
	switch {
	case c.fits&c.declared != 0:
		return c.declared
	case !c.seen:
		return text
	}
	return c.fits & -c.fits
}

func (c *column) node() parquet.Node {
	switch c.kind() {
	case boolean:
		return parquet.Leaf(parquet.BooleanType)
	case integer:
		return parquet.Int(64)
	case double:
		return parquet.Leaf(parquet.DoubleType)
	case date:
		return parquet.Date()
	case timestamp:
		return parquet.TimestampAdjusted(parquet.Microsecond, false)
	case text:
		return parquet.String()
	}
	return parquet.Leaf(parquet.ByteArrayType)
}

// value converts a cell that the column has seen, and that is not null.
func (c *column) value(cell any) parquet.Value {
	kind := c.kind()
	switch value := cell.(type) {
	case []byte:
		return parquet.ByteArrayValue(value)
	case string:
		if kind >= text {
			return parquet.ByteArrayValue([]byte(value))
		}
		at, _ := parseTime(value, kind) // see has parsed it
		if kind == date {
			return parquet.Int32Value(int32(at.Unix() / secondsPerDay))
		}
		return parquet.Int64Value(at.UnixMicro())
	case float64:
		if kind >= text {
			return parquet.ByteArrayValue([]byte(wire.FormatNumber(value)))
		}
	case int64:
		if kind == double {
			return parquet.DoubleValue(float64(value))
		}
	}
	if kind >= text {
		return parquet.ByteArrayValue(fmt.Append(nil, cell))
	}
	return parquet.ValueOf(cell)
}
