package joinsql

import (
	"fmt"
	"math"
	"strings"

	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/values"
)

// The most digits that DuckDB's two types of integer always hold.
const bigDigits, hugeDigits = 18, 38

// duckType is DuckDB's type for a column's values. No digit of an integer is lost in it.
func duckType(c *catalog.Column) string {
	switch c.Type {
	case catalog.Integer:
		digits := float64(bigDigits + 1)
		if n := len(c.Quantiles); n > 0 {
			digits = math.Log10(max(-c.Quantiles[0], c.Quantiles[n-1], 1))
		}
		if digits < bigDigits || c.Dense {
			return "BIGINT"
		} else if digits < hugeDigits {
			return "HUGEINT"
		}
	case catalog.Number:
		return "DOUBLE"
	case catalog.Date, catalog.Timestamp, catalog.Boolean:
		return strings.ToUpper(string(c.Type))
	case catalog.Text, catalog.Binary:
	}
	return "VARCHAR"
}

// fromText gives a cell of text its column's type, by the convention that the profile settled on.
func fromText(cell string, c *catalog.Column, stored profile.ColumnStorage) string {
	to := duckType(c)
	switch {
	case to == "VARCHAR" || c.Type == catalog.Boolean: // booleans come in many languages
		return cell
	case stored.ByHand && c.Type.Numeric():
		mark := "."
		if stored.Second {
			mark = ","
		}
		// A dash beside a currency sign, or padded, is an accountant's zero.
		return fmt.Sprintf("TRY_CAST(if(regexp_full_match(%[1]s, ' *(\\p{Sc} *-|- *\\p{Sc}) *| +-   '), '0',\n    "+
			"if(regexp_matches(%[1]s, '[-(−–]'), '-', '') || replace(regexp_replace(%[1]s, '[^0-9%[2]s]', '', 'g'), ',', '.')) AS %[3]s)", cell, mark, to)
	case stored.ByHand:
		// DuckDB starts the century of two-digit years later than Aurum does.
		spaced := "regexp_replace(trim(" + cell + "), '[-./, ]+', ' ', 'g')"
		cell = fmt.Sprintf("coalesce([if(year(t) > %d, t - INTERVAL 100 YEAR, t) FOR t IN [try_strptime(%s, [%s])]][1],\n    try_strptime(%[2]s, [%[4]s]), TRY_CAST(%[5]s AS TIMESTAMP))",
			values.FirstShortYear+99, spaced, dateFormats(c, stored, "%y"), dateFormats(c, stored, "%Y"), cell)
	case c.Type == catalog.Date:
		cell = "TRY_CAST(" + cell + " AS TIMESTAMP)" // midnight may be written with a zone
	}
	return "TRY_CAST(" + cell + " AS " + to + ")"
}

// dateFormats lists the ways to type a date, with spaces for all its separators.
func dateFormats(c *catalog.Column, stored profile.ColumnStorage, year string) string {
	order, clocks := "%m %d", []string{"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"}
	if stored.Second {
		order = "%d %m"
	}
	if c.Type == catalog.Date {
		clocks = clocks[:3]
	}
	dates := []string{order + " " + year, "%d %b " + year}
	if year == "%Y" {
		dates = append(dates, "%Y %m %d", "%d %B %Y", "%b %d %Y", "%B %d %Y")
	}
	var formats []string
	for _, date := range dates {
		for _, clock := range clocks {
			formats = append(formats, "'"+date+clock+"'")
		}
	}
	return strings.Join(formats, ", ")
}
