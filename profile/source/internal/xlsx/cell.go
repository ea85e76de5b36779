package xlsx

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"time"
)

// cell is one cell as it is stored.
type cell struct {
	kind     string
	style    int
	value    []byte
	hasValue bool // even an empty one
	formula  bool
}

// read replaces the cell with the open element.
func (c *cell) read(e *elements) error {
	*c = cell{kind: e.attr("t"), value: c.value[:0]}
	if style := e.attr("s"); style != "" {
		c.style, _ = strconv.Atoi(style) // a bad one is the default
	}
	return e.children(func() (err error) {
		switch e.name() {
		case "f":
			c.formula = true
		case "v":
			if c.kind != "inlineStr" || len(c.value) == 0 {
				c.value, err = e.appendText(c.value[:0])
				c.value, c.hasValue = unescape(c.value), true
			}
		case "is":
			c.value, err = appendRichText(c.value[:0], e)
			c.kind, c.hasValue = "inlineStr", true
		}
		return err
	})
}

func (c *cell) isText() bool { return c.kind == "str" || c.kind == "inlineStr" }

func (c *cell) isNumber() bool { return c.kind == "" || c.kind == "n" }

// uncalculated reports a formula without a result. Empty text is a result.
func (c *cell) uncalculated() bool {
	return c.formula && len(c.value) == 0 && (!c.hasValue || !c.isText())
}

// formatter turns stored cells into text.
type formatter struct {
	shared   sharedStrings
	styles   []style
	from1904 bool
}

func (s *formatter) appendCell(out []byte, c *cell) ([]byte, error) {
	if c.isText() {
		return append(out, c.value...), nil
	}
	value := bytes.TrimSpace(c.value)
	if len(value) == 0 || c.kind == "e" {
		return out, nil
	}
	switch c.kind {
	case "s":
		index, err := strconv.Atoi(string(value))
		text, found := s.shared.at(index)
		if err != nil || !found {
			return nil, errors.New("its text is missing from the workbook, which is damaged; save it again")
		}
		return append(out, text...), nil
	case "b":
		return strconv.AppendBool(out, isTrue(string(value))), nil
	case "d":
		return s.styleOf(c).appendISO(out, string(value)), nil
	}
	return s.styleOf(c).appendNumber(out, value, s.from1904), nil
}

func (s *formatter) styleOf(c *cell) style {
	if c.style < 0 || c.style >= len(s.styles) {
		return style{}
	}
	return s.styles[c.style]
}

// appendISO spells a date that is stored as text, as in strict files, like one that is stored as a number.
func (s style) appendISO(out []byte, stored string) []byte {
	const clock = "15:04:05.999"
	if span, found := strings.CutPrefix(stored, "PT"); found {
		if elapsed, err := time.ParseDuration(strings.ToLower(span)); err == nil {
			return appendClock(out, elapsed.Round(time.Millisecond).Milliseconds())
		}
	}
	local := strings.TrimSuffix(stored, "Z")
	if at, err := time.Parse(clock, strings.TrimPrefix(local, "T")); err == nil {
		return at.Round(time.Millisecond).AppendFormat(out, clock)
	}
	at, err := time.Parse(time.DateOnly+"T"+clock, local)
	if err != nil {
		return append(out, stored...)
	}
	if at = at.Round(time.Millisecond); s.kind == timeOfDay && at.Year() < 1900 {
		return at.AppendFormat(out, clock)
	}
	return bytes.TrimSuffix(at.AppendFormat(out, time.DateOnly+" "+clock), []byte(" 00:00:00"))
}

// columnOf reads the letters of a reference such as B3, counting from zero.
func columnOf(reference string) (column int, ok bool) {
	for _, char := range []byte(strings.TrimPrefix(reference, "$")) {
		if char |= 'a' - 'A'; char < 'a' || char > 'z' || column > MaxColumns {
			break
		}
		column = column*26 + int(char-'a') + 1
	}
	return column - 1, column > 0
}

// referenceOf names a cell as Excel does, from a column that counts from zero.
func referenceOf(column, row int) string {
	name := strconv.Itoa(row)
	for column++; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}
