package joinsql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/quote"
)

// readCSV reads every cell as text. Columns are named by position where that is known, as Aurum may have renamed them.
func readCSV(table Table, files string) string {
	layout := table.Storage.Layout
	if layout.Parts != nil && layout.Header {
		return "read_csv(" + files + ", " + csvOptions(table, layout, nullMarkers(table, layout)) + ", all_varchar = true, union_by_name = true)"
	}
	if layout.Groups == nil {
		names := make([]string, layout.Width)
		for _, column := range table.Columns {
			if at := table.Storage.Columns[column.Name].Position; at < len(names) {
				names[at] = column.Name
			}
		}
		return readByPosition(table, layout, files, names)
	}
	shown := map[string]string{}
	for _, column := range table.Columns {
		shown[column.Name] = column.Name
	}
	reads := make([]string, len(layout.Groups))
	for i, group := range layout.Groups {
		names := make([]string, len(group.Columns))
		for at, name := range group.Columns {
			names[at] = shown[name]
		}
		reads[i] = readByPosition(table, group.Layout, listOf(globMarks.Replace(table.Root), group.Files, globMarks.Replace), names)
	}
	if len(reads) == 1 {
		return reads[0]
	}
	return "(FROM " + strings.Join(reads, "\n  UNION ALL BY NAME FROM ") + ")"
}

// readByPosition leaves out the rows that Aurum did. A column without a name is not shown, and keeps its own to itself.
func readByPosition(table Table, layout source.Layout, files string, names []string) string {
	types := make([]string, len(names))
	for i := range names {
		names[i] = cmp.Or(names[i], fmt.Sprintf("unused column %d", i+1))
		types[i] = quote.Text(names[i]) + ": 'VARCHAR'"
	}
	read := func(nulls string) string {
		return "read_csv(" + files + ", " + csvOptions(table, layout, nulls) + ", auto_detect = false,\n    columns = {" + strings.Join(types, ", ") + "})"
	}
	if layout.Dropped == nil {
		return read(nullMarkers(table, layout))
	}
	numbers := make([]string, len(layout.Dropped))
	for i, number := range layout.Dropped {
		numbers[i] = strconv.Itoa(number)
	}
	// Null markers are read after the rows are numbered, since a row of them is not empty.
	return fmt.Sprintf("(SELECT if(COLUMNS(*) IN (%s), NULL, COLUMNS(*)) AS \"\\0\"\n    FROM %s\n    WHERE trim(concat(%s), ' ' || chr(9)) <> '' QUALIFY row_number() OVER () NOT IN (%s))",
		nullMarkers(table, layout), read("''"), quote.List(names, quote.Name), strings.Join(numbers, ", "))
}

func nullMarkers(table Table, layout source.Layout) string {
	nulls := []string{"", "NULL", "null", `\N`, "NaN", "N/A", "#N/A", "NA"}
	if slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return table.Storage.Columns[c.Name].KeepsNA }) {
		nulls = nulls[:len(nulls)-1]
	}
	for _, marker := range nulls {
		if layout.Padded {
			nulls = append(nulls, " "+marker)
		}
	}
	return quote.List(nulls, func(text ...string) string { return quote.Text(text[0]) })
}

func csvOptions(table Table, layout source.Layout, nulls string) string {
	escape := layout.Quote
	if layout.Backslash {
		escape = `\`
	}
	options := fmt.Sprintf("delim = %s, quote = %s, escape = %s, skip = %d, header = %t, null_padding = true, strict_mode = false, parallel = false,\n    nullstr = [%s]",
		separatorOf(layout), quote.Text(layout.Quote), quote.Text(escape), layout.Skip, layout.Header, nulls)
	if encoding := encodingOf(layout); encoding != "" {
		options += ", encoding = " + quote.Text(encoding)
	}
	return options + partOptions(table)
}

func csvCell(table Table, c *catalog.Column) string {
	if table.Storage.Layout.Padded && table.Storage.Columns[c.Name].Position > 0 {
		return "ltrim(" + quote.Name(c.Name) + ", ' ')"
	}
	return quote.Name(c.Name)
}

func separatorOf(layout source.Layout) string {
	if layout.Separator[0] < ' ' {
		return fmt.Sprintf("chr(%d)", layout.Separator[0])
	}
	return quote.Text(layout.Separator)
}
