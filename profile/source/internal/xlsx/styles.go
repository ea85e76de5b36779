package xlsx

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// style is what a number format says of the meaning of a number.
type style struct {
	kind      styleKind
	fractions bool   // it shows parts of a second
	mask      string // of a padded number: a digitPlace for each digit, among other text
}

type styleKind uint8

const (
	plainNumber styleKind = iota
	paddedNumber
	calendarDate
	timeOfDay
	elapsedTime
)

// maxFormatBytes is above the 255 characters that Excel allows in a format code.
const maxFormatBytes = 1 << 10

// digitPlace is a byte that no UTF-8 text holds.
const digitPlace = "\xff"

// readStyles returns the styles in the order in which cells count them.
func (w *workbook) readStyles(ctx context.Context) ([]style, error) {
	if !w.has(w.stylesPart) {
		return nil, nil
	}
	custom := map[int]style{}
	var formats []int
	err := w.read(ctx, w.stylesPart, MaxIndexBytes, func(e *elements) error {
		formatID := func() (int, error) {
			if max(len(custom), len(formats)) >= MaxStyles {
				return 0, fmt.Errorf("the workbook has more than %d styles", MaxStyles)
			}
			id, _ := strconv.Atoi(e.attr("numFmtId")) // none is General
			return id, nil
		}
		return e.root(func() error {
			switch e.name() {
			case "numFmts":
				return e.each("numFmt", func() error {
					id, err := formatID()
					custom[id] = parseFormat(e.attr("formatCode"))
					return err
				})
			case "cellXfs":
				return e.each("xf", func() error {
					id, err := formatID()
					formats = append(formats, id)
					return err
				})
			}
			return nil
		})
	})
	styles := make([]style, len(formats))
	for i, id := range formats {
		var defined bool
		if styles[i], defined = custom[id]; !defined {
			styles[i] = builtIn(id)
		}
	}
	return styles, err
}

// builtIn knows the formats that a file need not define. Those from 27 to 36 and from 50 up are East Asian and Thai.
func builtIn(id int) style {
	within := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case id == 46, id == 79:
		return style{kind: elapsedTime}
	case id == 47, id == 80:
		return style{kind: timeOfDay, fractions: true}
	case within(18, 21), within(32, 33), id == 45, within(75, 76), id == 78:
		return style{kind: timeOfDay}
	case within(14, 22), within(27, 36), within(50, 58), within(71, 81):
		return style{kind: calendarDate}
	}
	return style{}
}

// parseFormat classifies a format code by its first section, which is the one for positive numbers.
func parseFormat(code string) style {
	if len(code) > maxFormatBytes {
		return style{}
	}
	symbols, mask, elapsed := splitFormat(code)
	symbols = strings.NewReplacer("general", "#", "standard", "#", "boolean", "#", "am/pm", "h", "a/p", "h").Replace(strings.ToLower(symbols))
	clock := strings.ContainsAny(symbols, "hs")
	fractions := strings.Contains(symbols, ".0") || strings.Contains(symbols, ",0")
	switch {
	case elapsed:
		return style{kind: elapsedTime, fractions: fractions}
	case !clock && strings.ContainsAny(symbols, "0#?"), strings.ContainsAny(symbols, "#?"), strings.HasPrefix(symbols, "0"):
		// Any letters are a unit that was not quoted.
	case strings.ContainsAny(symbols, "yd"), !clock && strings.ContainsAny(symbols, "me"), strings.Contains(symbols, "aaa"):
		return style{kind: calendarDate, fractions: fractions}
	case clock:
		return style{kind: timeOfDay, fractions: fractions}
	}
	if mask = strings.TrimSpace(mask); len(symbols) > 1 && strings.Trim(symbols, "0") == "" && strings.HasSuffix(mask, digitPlace) {
		return style{kind: paddedNumber, mask: mask}
	}
	return style{}
}

// splitFormat returns the characters of a first section that have a meaning, and its literal text around its zeros.
func splitFormat(code string) (symbols, mask string, elapsed bool) {
	var meaningful, shown strings.Builder
	for code != "" && code[0] != ';' {
		char, size := utf8.DecodeRuneInString(code)
		var inner string
		switch code = code[size:]; char {
		case '"':
			inner, code, _ = strings.Cut(code, `"`)
			shown.WriteString(inner)
		case '[':
			inner, code, _ = strings.Cut(code, "]")
			elapsed = elapsed || inner != "" && strings.Trim(inner, "hmsHMS") == ""
		case '\\', '_', '*': // the next character is shown, measured or repeated
			if _, size = utf8.DecodeRuneInString(code); char == '\\' {
				shown.WriteString(code[:size])
			}
			code = code[size:]
		case '-', ' ', '(', ')':
			shown.WriteRune(char)
		case '0':
			meaningful.WriteRune(char)
			shown.WriteString(digitPlace)
		default:
			meaningful.WriteRune(char)
		}
	}
	return meaningful.String(), shown.String(), elapsed
}
