package values

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// groupDigits is the size of a group of thousands.
const groupDigits = 3

// mayBeThousands reports whether a number is spelled like 1.234, whose point may separate thousands.
func mayBeThousands(number []byte) bool {
	point := len(number) - groupDigits - 1
	if point < 1 || number[point] != '.' {
		return false
	}
	whole := number[:point]
	if whole[0] == '-' || whole[0] == '+' {
		whole = whole[1:]
	}
	return len(whole) <= groupDigits && decimal(whole) > 0 && decimal(number[point+1:]) >= 0
}

// plainThousands reads 1.234 as 1234.
func (n *Normalizer) plainThousands(number []byte) Value {
	point := len(number) - groupDigits - 1
	n.folded = append(append(n.folded[:0], number[:point]...), number[point+1:]...)
	value, _ := n.number(n.folded)
	return value
}

// number reads text with a decimal point and with a decimal comma.
func (r *Reader) number(text []byte) bool {
	if len(text) > 2 && text[0] == '\'' && (text[1] == '-' || text[1] == '+') {
		text = text[1:] // which keeps a spreadsheet from seeing a formula
	}
	digits, sign, unit := cutAffixes(text)
	if len(digits) == 0 || !isDigit(digits[len(digits)-1]) {
		return false
	}
	if sign == '+' && bytes.ContainsRune(digits, ' ') && !bytes.ContainsAny(digits, ".,") {
		return false // a telephone number
	}
	negative := sign != 0 && sign != '+'
	r.readings.Under[Point] = r.under[Point].grouped(digits, negative, '.', ',')
	r.readings.Under[Comma] = r.under[Comma].grouped(digits, negative, ',', '.')
	r.readings.Unit = unit
	_, rest := leadingDigits(digits)
	r.readings.Weak = unit == 0 && ((sign == '(' || sign == trailingMinus) && len(rest) == 0 || isAddress(text))
	return r.found()
}

// accountingZero reads the dash that Excel's accounting format shows for zero: beside a currency sign, or else padded.
func (r *Reader) accountingZero(cell, text []byte) bool {
	if text[0] != '-' && text[len(text)-1] != '-' {
		return false
	}
	rest := bytes.Trim(text, "- ")
	unit, size := utf8.DecodeRune(rest)
	switch {
	case bytes.Count(text, []byte("-")) > 1:
		return false
	case len(rest) > 0 && size == len(rest) && isCurrency(unit):
		r.readings.Unit = unit
	case len(rest) > 0 || cell[0] != ' ' || !bytes.HasSuffix(cell, []byte("-   ")):
		return false
	}
	zero, _ := r.under[Point].number([]byte("0"))
	r.readings.Under, r.readings.Weak = [2]Value{zero, zero}, true
	return true
}

// trailingMinus stands for the sign of 12-.
const trailingMinus = '_'

// cutAffixes takes one sign and one unit off a number, in any order. The sign is 0, '+', '-', '(' or trailingMinus.
func cutAffixes(text []byte) (digits []byte, sign byte, unit rune) {
	for len(text) > 1 {
		first, firstSize := utf8.DecodeRune(text)
		last, lastSize := utf8.DecodeLastRune(text)
		switch {
		case sign == 0 && first == '(' && last == ')':
			text, sign = text[1:len(text)-1], '('
		case sign == 0 && (first == '-' || first == '+'):
			text, sign = text[1:], text[0]
		case sign == 0 && last == '-':
			text, sign = text[:len(text)-1], trailingMinus
		case unit == 0 && isCurrency(first):
			text, unit = bytes.TrimLeft(text[firstSize:], " "), first
		case unit == 0 && (last == '%' || isCurrency(last)):
			text, unit = bytes.TrimRight(text[:len(text)-lastSize], " "), last
		default:
			return text, sign, unit
		}
	}
	return text, sign, unit
}

func isCurrency(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }

// isAddress reports whether text may be an IPv4 address.
func isAddress(text []byte) bool {
	if bytes.Count(text, []byte(".")) != 3 {
		return false
	}
	for part := range bytes.SplitSeq(text, []byte(".")) {
		if size := decimal(part); size < 0 || size > 255 {
			return false
		}
	}
	return true
}

// grouped reads an unsigned number with the given decimal mark, whose thousands are set apart by group,
// by spaces or by apostrophes. Commas may also group as in India: 12,34,567.
func (n *Normalizer) grouped(text []byte, negative bool, mark, group byte) Value {
	out := n.folded[:0]
	if negative {
		out = append(out, '-')
	}
	head, rest := leadingDigits(text)
	out = append(out, head...)
	if len(rest) > 0 && (rest[0] == group || rest[0] == ' ' || rest[0] == '\'') {
		separator, pairs, triples := rest[0], 0, 0
		for len(rest) > 0 && rest[0] == separator {
			var digits []byte
			switch digits, rest = leadingDigits(rest[1:]); {
			case len(digits) == groupDigits:
				triples++
			case len(digits) == 2 && triples == 0:
				pairs++
			default:
				return Value{}
			}
			out = append(out, digits...)
		}
		indian := separator == ',' && triples == 1 && len(head) < groupDigits
		if len(head) == 0 || len(head) > groupDigits || pairs > 0 && !indian {
			return Value{}
		}
	}
	switch {
	case len(rest) > 0 && rest[0] == mark:
		out = append(append(out, '.'), rest[1:]...)
	case len(rest) > 0 || len(head) == 0:
		return Value{}
	}
	n.folded = out
	value, _ := n.number(out)
	return value
}
