package rowfile

import (
	"encoding/hex"
	"io"
	"strconv"
	"strings"

	"aurum/agent/inert"
	"aurum/agent/wire"
)

// csvWriter writes the result of a statement so that no spreadsheet runs its text, and its numbers stay numbers.
// Null is an empty field, and empty text is "".
type csvWriter struct {
	to   io.Writer
	line []byte
}

// Columns writes the header.
func (c *csvWriter) Columns(columns []wire.SQLColumn) error {
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return c.Row(names)
}

// Row writes a row.
func (c *csvWriter) Row(row []any) error {
	c.line = c.line[:0]
	for i, cell := range row {
		if i > 0 {
			c.line = append(c.line, ',')
		}
		switch value := cell.(type) {
		case string:
			c.line = appendField(c.line, value)
		case int64:
			c.line = strconv.AppendInt(c.line, value, 10)
		default:
			c.line = append(c.line, Spell(cell, "")...)
		}
	}
	c.line = append(c.line, '\n')
	_, err := c.to.Write(c.line)
	return err
}

// Flush has nothing to write, since no row is held back.
func (c *csvWriter) Flush() error { return nil }

// Close has nothing to release.
func (c *csvWriter) Close() error { return nil }

// The bytes of text that needs neither quotes nor escapes. Some could also be a number's.
const inNumbers, inWords = 1, 2

var plainBytes = func() (kinds [256]uint8) {
	for c := ' '; c <= '~'; c++ {
		if strings.ContainsRune("0123456789.eE ", c) {
			kinds[c] = inNumbers
		} else if !strings.ContainsRune(`,;"`, c) {
			kinds[c] = inWords
		}
	}
	return kinds
}()

// isPlain spares most cells the tests of appendField.
func isPlain(text string) bool {
	var seen uint8
	for i := range len(text) {
		if plainBytes[text[i]] == 0 {
			return false
		}
		seen |= plainBytes[text[i]]
	}
	return seen&inWords != 0 && text[0] >= '0' && text[0] != '=' && text[0] != '@'
}

func appendField(line []byte, text string) []byte {
	if isPlain(text) {
		return append(line, text...)
	}
	text = escapeKeepingLayout(inert.NoFormula(text))
	// Some spreadsheets split at semicolons and tabs, and some take quoted digits for text.
	if strings.ContainsAny(text, ",;\"\t\r\n") || strings.Trim(text, "0123456789.eE ") == "" {
		return append(line, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
	}
	return append(line, text...)
}

// escapeKeepingLayout is Escape for all but tabs and line ends, which a quoted field can hold.
func escapeKeepingLayout(text string) string {
	var safe strings.Builder
	for at := strings.IndexAny(text, "\t\r\n"); at >= 0; at = strings.IndexAny(text, "\t\r\n") {
		safe.WriteString(inert.Escape(text[:at]))
		safe.WriteByte(text[at])
		text = text[at+1:]
	}
	return safe.String() + inert.Escape(text)
}

// Spell gives a cell as text.
func Spell(cell any, null string) string {
	switch value := cell.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return wire.FormatNumber(value)
	case bool:
		return strconv.FormatBool(value)
	case []byte:
		return `\x` + hex.EncodeToString(value)
	}
	return null
}
