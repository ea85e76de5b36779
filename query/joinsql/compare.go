package joinsql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"aurum/lshshard/composite"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/source/quote"
)

// foldedCollation is the built-in engine's, which disregards letter case and outer spaces. An index can serve it.
const foldedCollation = " COLLATE folded"

// operand is one side of a comparison. Its type was found from its values, and may not be the one that is stored.
type operand struct {
	sql string
	id  catalog.ColumnID
	*catalog.Column
	stored profile.ColumnStorage
	form   form.Form
}

func (o operand) in(format string) string { return fmt.Sprintf(format, o.sql) }

// equality returns the two sides of a comparison that matches the rows that were counted.
func (d Dialect) equality(child, key operand, folded, declared bool) ([2]string, error) {
	both := func(format string) [2]string { return [2]string{child.in(format), key.in(format)} }
	if child.form != "" || key.form != "" {
		return d.reducedEquality(child, key)
	}
	server := d == Postgres || d == MySQL || d == Trino
	if declared && server || child.Type == catalog.Binary {
		return both("%s"), nil
	}
	for _, o := range []operand{child, key} {
		if server && o.stored.ByHand && child.stored.ByHand != key.stored.ByHand {
			return [2]string{}, fmt.Errorf("%s holds numbers or dates as people type them, which this engine does not read", o.id)
		}
	}
	known := child.stored.Type.Name != "" && key.stored.Type.Name != ""
	switch common := commonType(child.Type, key.Type); {
	case d == MySQL && known:
		return inMySQL(child, key, folded), nil
	case folded && d == Aurum:
		return [2]string{d.text(child), d.text(key) + foldedCollation}, nil
	case folded:
		return [2]string{d.fold(child), d.fold(key)}, nil
	case d == Postgres && known:
		return inPostgres(child, key), nil
	case common == catalog.Text:
		return [2]string{d.text(child), d.text(key)}, nil
	case d == Aurum && child.Type != key.Type && common.Temporal():
		return both("julianday(%s)"), nil
	case !server || common == catalog.Boolean || d == MySQL && child.Type == key.Type:
		return both("%s"), nil
	default:
		// Only its own site knows how a column is stored, and these engines refuse to compare unlike types.
		return both(d.castTo(common)), nil
	}
}

func commonType(a, b catalog.Type) catalog.Type {
	switch {
	case a == b:
		return a
	case a.Numeric() && b.Numeric():
		return catalog.Number
	case a.Temporal() && b.Temporal():
		return catalog.Timestamp
	}
	return catalog.Text
}

func (d Dialect) castTo(common catalog.Type) string {
	casts := map[Dialect][2]string{
		Postgres: {"CAST(%s AS numeric)", "CAST(%s AS timestamp)"},
		MySQL:    {"CAST(%s AS DECIMAL(65, 9))", "CAST(%s AS DATETIME(6))"},
		Trino:    {"TRY_CAST(%s AS DECIMAL(38, 9))", "TRY_CAST(%s AS TIMESTAMP(6))"},
	}[d]
	if common.Numeric() {
		return casts[0]
	}
	return casts[1]
}

// text returns an operand as text.
func (d Dialect) text(o operand) string {
	switch {
	case d == Postgres && postgresFamily(o) != "text":
		return o.in("CAST(%s AS text)")
	case d == Trino, (d == DuckDB || d == Extracts) && o.Type != catalog.Text:
		return o.in("CAST(%s AS VARCHAR)")
	case o.Type == catalog.Text || d == Postgres:
		return o.sql
	case d == MySQL:
		// CAST AS CHAR would bring the connection's collation, which may clash with the other side's.
		return o.in("CONCAT(%s)")
	}
	return o.in("CAST(%s AS TEXT)")
}

// fold disregards letter case and outer spaces. Aurum counts tabs, line ends and no-break spaces among those.
func (d Dialect) fold(o operand) string {
	text := d.text(o)
	if d == Postgres && o.stored.Type.Collation != "" {
		text += ` COLLATE "default"` // two others would clash, and some know only the case of ASCII
	}
	switch {
	case o.Spelling&catalog.HasOuterSpaces == 0:
	case d == Postgres:
		text = "btrim(" + text + `, E' \t\r\n\u00a0')`
	case d == DuckDB || d == Extracts:
		text = "trim(" + text + ", ' ' || chr(9) || chr(10) || chr(13) || chr(160))"
	case d == MySQL:
		text = "REGEXP_REPLACE(" + text + ", '^[[:space:]]+|[[:space:]]+$', '')"
	default:
		text = "trim(" + text + ")"
	}
	return "lower(" + text + ")"
}

// test picks the rows of one type of a polymorphic key.
func (d Dialect) test(o operand, t composite.Test) string {
	// The text is letters, digits and separators, so every engine quotes it alike.
	value, wanted := d.fold(o), quote.Text(t.Text)
	switch {
	case o.Spelling&(catalog.HasCapitals|catalog.HasOuterSpaces) == 0:
		value = d.text(o)
	case d == Aurum && t.Skip == 0:
		value, wanted = o.sql, wanted+foldedCollation
	}
	if t.Skip > 0 {
		value = fmt.Sprintf("substr(%s, %d)", value, t.Skip+1)
	}
	return value + " = " + wanted
}

// postgresFamily names the types that PostgreSQL compares with each other as they are.
func postgresFamily(o operand) string {
	switch name := o.stored.Type.Name; name {
	case "int2", "int4", "int8", "numeric", "float4", "float8":
		return "number"
	case "text", "varchar", "bpchar", "name":
		return "text"
	case "date", "timestamp":
		return "time"
	default:
		return name
	}
}

// inPostgres casts only where the stored types differ, so that a key's index serves and its type keeps its meaning.
func inPostgres(child, key operand) (sides [2]string) {
	family, temporal := postgresFamily(key), child.Type.Temporal() && key.Type.Temporal()
	for i, o := range []operand{child, key} {
		switch own := postgresFamily(o); {
		case postgresFamily(child) == family && (family != "text" || !temporal) && (family != "citext" || !key.CaseMatters()):
			sides[i] = o.sql
		case temporal && own == "timestamptz":
			sides[i] = o.in("(%s AT TIME ZONE 'UTC')")
		case temporal && own == "time":
			sides[i] = o.sql
		case temporal:
			sides[i] = o.in("CAST(%s AS timestamp)")
		case own == "number" && o.Type == catalog.Integer && !strings.HasPrefix(o.stored.Type.Name, "int"):
			sides[i] = o.in("CAST(round(CAST(%s AS numeric)) AS text)") // 7.00 is 7
		default:
			sides[i] = Postgres.text(o)
		}
	}
	if a, b := child.stored.Type.Collation, key.stored.Type.Collation; a != "" && b != "" && a != b && !temporal {
		sides[0] += ` COLLATE "C"`
	}
	return sides
}

var collationName = regexp.MustCompile(`^([a-z0-9]+)_\w+$`)

// inMySQL never compares a number with text, which MySQL does as doubles, and gives the child the key's collation.
func inMySQL(child, key operand, folded bool) (sides [2]string) {
	operands := []operand{child, key}
	isText := func(o operand) bool { return o.stored.Type.Collation != "" }
	if !slices.ContainsFunc(operands, isText) && commonType(child.Type, key.Type) != catalog.Text {
		return [2]string{child.sql, key.sql}
	}
	for i, o := range operands {
		switch {
		case child.Type.Temporal() && key.Type.Temporal() && isText(o):
			sides[i] = o.in("CAST(%s AS DATETIME(6))")
		case folded:
			sides[i] = MySQL.fold(o)
		case isText(o) || child.Type.Temporal() && key.Type.Temporal():
			sides[i] = o.sql
		case o.Type == catalog.Integer && o.stored.Type.Name == "decimal":
			sides[i] = o.in("CONCAT(ROUND(%s))")
		default:
			sides[i] = o.in("CONCAT(%s)")
		}
	}
	collation := collationName.FindStringSubmatch(key.stored.Type.Collation)
	switch {
	case !isText(child) || collation == nil || child.Type.Temporal() && key.Type.Temporal():
	case key.CaseMatters() && !strings.HasSuffix(collation[0], "_bin"):
		sides[0] = fmt.Sprintf("CONVERT(%s USING %s) COLLATE %[2]s_bin", sides[0], collation[1])
	case child.stored.Type.Collation != collation[0]:
		sides[0] = fmt.Sprintf("CONVERT(%s USING %s) COLLATE %s", sides[0], collation[1], collation[0])
	}
	return sides
}
