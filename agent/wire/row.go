package wire

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

var errRow = errors.New("a row is not a list of cells")

// AppendRow spells cells that are nil, int64, float64, bool, string or []byte as a JSON array on one line.
// What JSON cannot hold is an object: {"number":"NaN"}, {"base64":…} for bytes, and {"text_base64":…} for text that is not UTF-8.
func AppendRow(b []byte, row []any) []byte {
	b = append(b, '[')
	for i, cell := range row {
		if i > 0 {
			b = append(b, ',')
		}
		switch value := cell.(type) {
		case int64:
			b = strconv.AppendInt(b, value, 10)
		case float64:
			if math.IsNaN(value) || math.IsInf(value, 0) {
				b = appendTagged(b, "number", FormatNumber(value))
			} else {
				b = append(b, FormatNumber(value)...)
			}
		case bool:
			b = strconv.AppendBool(b, value)
		case string:
			b = appendText(b, value)
		case []byte:
			b = appendTagged(b, "base64", base64.StdEncoding.EncodeToString(value))
		default:
			b = append(b, "null"...)
		}
	}
	return append(b, ']')
}

// FormatNumber spells a float64 exactly, and never as an integer is spelt.
func FormatNumber(value float64) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "NaN"
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size != 0 && (size < 1e-6 || size >= 1e16):
		return strconv.FormatFloat(value, 'e', -1, 64)
	case value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func appendTagged(b []byte, tag, text string) []byte {
	return append(b, `{"`+tag+`":"`+text+`"}`...)
}

// escaped marks the bytes that JSON may not keep as they are.
var escaped = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = c < ' ' || c >= '\x7f' || strings.ContainsRune(`"\<>&`, rune(c))
	}
	return marks
}()

func appendText(b []byte, text string) []byte {
	for i := range len(text) {
		if !escaped[text[i]] {
			continue
		}
		if !utf8.ValidString(text) {
			return appendTagged(b, "text_base64", base64.StdEncoding.EncodeToString([]byte(text)))
		}
		quoted, _ := json.Marshal(text) // a string always encodes
		return append(b, quoted...)
	}
	return append(append(append(b, '"'), text...), '"')
}

// ParseRow appends to row the cells that AppendRow spelt. It works by hand, since there can be millions.
func ParseRow(row []any, line []byte) ([]any, error) {
	rest, opened := strings.CutPrefix(string(line), "[") // the cells share this one copy
	rest, closed := strings.CutSuffix(rest, "]")
	if !opened || !closed {
		return nil, errRow
	}
	for more := len(rest) > 0; more; {
		end := cellEnd(rest)
		cell, err := parseCell(rest[:end])
		if err != nil {
			return nil, errRow // the cause would quote the cell
		}
		row = append(row, cell)
		if more = end < len(rest); more {
			rest = rest[end+1:]
		}
	}
	return row, nil
}

// cellEnd finds the first comma outside a string.
func cellEnd(text string) int {
	if len(text) > 0 && text[0] == '"' {
		if end := strings.IndexByte(text[1:], '"') + 2; end > 1 && text[end-2] != '\\' && (end == len(text) || text[end] == ',') {
			return end
		}
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			return i
		}
	}
	return len(text)
}

func parseCell(text string) (any, error) {
	switch {
	case len(text) == 0:
		return nil, errRow
	case text[0] == '"':
		if inner := text[1:]; len(inner) > 0 && strings.IndexByte(inner, '"') == len(inner)-1 && strings.IndexByte(inner, '\\') < 0 {
			return inner[:len(inner)-1], nil
		}
		var value string
		err := json.Unmarshal([]byte(text), &value)
		return value, err
	case text[0] == '{':
		return parseTagged([]byte(text))
	case text == "null":
		return nil, nil
	case text == "true", text == "false":
		return text[0] == 't', nil
	case strings.ContainsFunc(text, func(r rune) bool { return r == '.' || r == 'e' || r == 'E' }):
		return strconv.ParseFloat(text, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

func parseTagged(text []byte) (any, error) {
	var tagged struct {
		Number string `json:"number"`
		Bytes  []byte `json:"base64"`
		Text   []byte `json:"text_base64"`
	}
	switch err := json.Unmarshal(text, &tagged); {
	case err != nil:
		return nil, err
	case tagged.Bytes != nil:
		return tagged.Bytes, nil
	case tagged.Text != nil:
		return string(tagged.Text), nil
	}
	return strconv.ParseFloat(tagged.Number, 64)
}
