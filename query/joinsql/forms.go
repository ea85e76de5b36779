package joinsql

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/source/quote"
)

// entriesPerLine lays out a well-known list.
const entriesPerLine = 6

// reducedEquality returns the two sides of a comparison under forms. Both are text, as profiles hashed it.
func (d Dialect) reducedEquality(child, key operand) (sides [2]string, _ error) {
	for i, o := range []operand{child, key} {
		steps := o.form.Steps()
		fromBytes := len(steps) > 0 && steps[0].Op == form.Bytes
		switch {
		case fromBytes != (o.Type == catalog.Binary):
			return sides, fmt.Errorf("the form of %s must start with the step %q if it holds bytes, and only then", o.id, form.Bytes)
		case o.stored.ByHand && (d == Postgres || d == MySQL || d == Trino):
			return sides, fmt.Errorf("%s holds numbers or dates as people type them, which this engine does not read", o.id)
		case d == Aurum:
			sides[i] = fmt.Sprintf("reduced(%s, %s)", o.sql, quote.Text(string(o.form)))
		default:
			sides[i] = d.reduce(o, steps)
		}
	}
	if d == MySQL {
		return comparableInMySQL(child, key, sides), nil
	}
	return sides, nil
}

// reduce writes the steps with patterns that every engine reads alike: none has a backslash.
func (d Dialect) reduce(o operand, steps []form.Step) string {
	text := d.plainText(o)
	for _, step := range steps {
		mark := "[" + string(step.Mark) + "]"
		switch step.Op {
		case form.Bytes:
			text = d.hexOf(o)
		case form.Field:
			text = "lower(trim(" + d.field(o, step.Name) + "))"
		case form.Drop:
			text = fmt.Sprintf("substr(%s, %d)", text, step.Count+1)
		case form.First:
			text = fmt.Sprintf("substr(%s, 1, %d)", text, step.Count)
		case form.DropLast:
			text = fmt.Sprintf("reverse(substr(reverse(%s), %d))", text, step.Count+1)
		case form.Before:
			text = d.before(text, mark)
		case form.After:
			text = d.after(text, mark)
		case form.Turn:
			text = fmt.Sprintf("trim(concat(%s, ' ', %s))", d.after(text, mark), d.before(text, mark))
		case form.LastWord:
			text = d.extract(text, "[^ ]+$")
		case form.DropLastWord:
			text = "trim(" + d.strip(text, "[^ ]+$") + ")"
		case form.NoRemark:
			text = d.before(text, "[(]")
		case form.Integer:
			text = d.extract(d.wholeDigits(text, "+"), "[1-9][0-9]*$|0$")
		case form.Date:
			text = d.grouped(d.wholeDigits(text, "{8}"), form.DateGroups)
		case form.Hex:
			text = d.hexDigits(text, "+")
		case form.UUID:
			text = d.grouped(d.hexDigits(text, "{32}"), form.UUIDGroups)
		case form.Code:
			text = coded(text, form.List(step.Name))
		}
	}
	if len(steps) == 0 {
		return text
	}
	return "NULLIF(" + text + ", '')"
}

// plainText is a column's value as a profile spells it, however it is stored.
func (d Dialect) plainText(o operand) string {
	typed := d == DuckDB || d == Extracts || strings.Contains(o.stored.Type.Name, "int")
	switch {
	case o.Type == catalog.Integer && !typed:
		return d.strip(d.text(o), "[.]0*$")
	case o.Type == catalog.Date && o.stored.Type.Name == "timestamptz":
		return o.in("substr(CAST(%s AT TIME ZONE 'UTC' AS text), 1, 10)")
	case o.Type == catalog.Date:
		return "substr(" + d.text(o) + ", 1, 10)"
	case o.Type == catalog.Text:
		return d.fold(o)
	}
	return d.text(o)
}

func (d Dialect) hexOf(o operand) string {
	switch d {
	case Postgres:
		return o.in("encode(%s, 'hex')")
	case Trino:
		return o.in("lower(to_hex(%s))")
	case Extracts:
		return o.in("substr(%s, 3)") // after \x
	default:
		return o.in("lower(hex(%s))")
	}
}

// field gives null for a cell that is no JSON.
func (d Dialect) field(o operand, path string) string {
	switch d {
	case Postgres:
		path = "'{" + strings.ReplaceAll(path, ".", ",") + "}'"
		if stored := o.stored.Type.Name; stored == "json" || stored == "jsonb" {
			return o.sql + " #>> " + path
		}
		// Before version 16 it cannot test text for JSON. This passes over markers, and cells that were cut short.
		return fmt.Sprintf("CAST(%s AS json) #>> %s", d.extract("trim("+d.text(o)+")", "^[{].*[}]$"), path)
	case Trino:
		return fmt.Sprintf("json_extract_scalar(%s, '$.%s')", o.sql, path)
	case MySQL:
		return fmt.Sprintf("JSON_VALUE(CASE WHEN JSON_VALID(%[1]s) THEN %[1]s END, '$.%s')", o.sql, path)
	default:
		return fmt.Sprintf("json_extract_string(CASE WHEN json_valid(%[1]s) THEN %[1]s END, '$.%s')", o.sql, path)
	}
}

// strip removes every match of a pattern.
func (d Dialect) strip(text, pattern string) string {
	if d == MySQL || d == Trino {
		return fmt.Sprintf("regexp_replace(%s, '%s', '')", text, pattern)
	}
	return fmt.Sprintf("regexp_replace(%s, '%s', '', 'g')", text, pattern)
}

// extract gives the first match of a pattern. Without one, some engines give null and some empty text.
func (d Dialect) extract(text, pattern string) string {
	function := map[Dialect]string{Postgres: "substring", MySQL: "regexp_substr"}[d]
	if function == "" {
		function = "regexp_extract"
	}
	return fmt.Sprintf("%s(%s, '%s')", function, text, pattern)
}

func (d Dialect) before(text, mark string) string { return "trim(" + d.strip(text, mark+".*") + ")" }

func (d Dialect) after(text, mark string) string {
	return fmt.Sprintf("trim(substr(coalesce(%s, ''), 2))", d.extract(text, mark+".*"))
}

func (d Dialect) wholeDigits(text, count string) string {
	return d.extract(d.strip(text, "[.]0*$"), "^[0-9]"+count+"$")
}

func (d Dialect) hexDigits(text, count string) string {
	return d.extract(d.strip(text, "^0x|^urn:uuid:|["+form.HexMarks+"]"), "^[0-9a-f]"+count+"$")
}

// grouped puts dashes between groups of characters. MySQL and MariaDB refer to a pattern's groups in different ways.
func (d Dialect) grouped(text string, lengths []int) string {
	var pattern string
	var groups []string
	at := 0
	for i, length := range lengths {
		if d == MySQL && i > 0 {
			text = fmt.Sprintf("INSERT(%s, %d, 0, '-')", text, at)
		}
		pattern, groups, at = pattern+fmt.Sprintf("(.{%d})", length), append(groups, fmt.Sprintf(`\%d`, i+1)), at+length+1
	}
	replacement := strings.Join(groups, "-")
	switch d {
	case MySQL:
		return text
	case Trino:
		replacement = strings.ReplaceAll(replacement, `\`, "$")
	default:
	}
	return fmt.Sprintf("regexp_replace(%s, '%s', '%s')", text, pattern, replacement)
}

// coded writes the whole list, since the entries that a column uses are its cells.
func coded(text string, list form.Entries) string {
	var out strings.Builder
	out.WriteString("CASE " + text)
	for i, spelling := range slices.Sorted(maps.Keys(list)) {
		if i%entriesPerLine == 0 {
			out.WriteString("\n   ")
		}
		out.WriteString(" WHEN " + quote.Text(spelling) + " THEN " + quote.Text(list[spelling]))
	}
	return out.String() + " END"
}

// comparableInMySQL leaves a side without a form as it is stored where that gives the same rows, so that its index serves.
func comparableInMySQL(child, key operand, sides [2]string) [2]string {
	operands := [2]operand{child, key}
	for i, o := range operands {
		steps, collation := operands[1-i].form.Steps(), collationName.FindStringSubmatch(o.stored.Type.Collation)
		switch {
		case o.form != "":
		case strings.Contains(o.stored.Type.Name, "int") && steps[len(steps)-1].Op == form.Integer:
			sides[i], sides[1-i] = o.sql, "CAST("+sides[1-i]+" AS DECIMAL(65))"
			return sides
		case collation != nil && o.Type == catalog.Text && strings.HasSuffix(collation[0], "_ci") && o.Spelling&catalog.HasOuterSpaces == 0:
			sides[i], sides[1-i] = o.sql, fmt.Sprintf("CONVERT(%s USING %s) COLLATE %s", sides[1-i], collation[1], collation[0])
			return sides
		}
	}
	for i := range sides {
		sides[i] = "CONVERT(" + sides[i] + " USING utf8mb4) COLLATE utf8mb4_bin"
	}
	return sides
}

// withKeys gives the built-in engine a use's reduced keys as columns, which it can index. It would otherwise compare
// every row with every other. The limit keeps it from folding the subquery into the join.
func (p *plan) withKeys(u use, relation string, keys []string) string {
	var columns []string
	for _, column := range p.needed(u.Table) {
		columns = append(columns, Aurum.Quote(u.alias, column.Name))
	}
	return fmt.Sprintf("(SELECT %s\n  FROM %s AS %s LIMIT -1 OFFSET 0)", strings.Join(append(columns, keys...), ", "), relation, Aurum.Quote(u.alias))
}
