package values

import (
	"bytes"
	"math"
	"strconv"
)

const (
	// maxExponent covers every float64.
	maxExponent = 324
	// maxBareExponent bounds a spelling such as 7e3, which has neither point nor sign and may as well be a hex code.
	maxBareExponent = 18
	// exactDigits is how many decimal digits a float64 always holds.
	exactDigits = 15
	// maxMagnitude keeps sums and differences of magnitudes finite.
	maxMagnitude = 1e300
)

// number spells a number in plain decimals, working on its digits so that none is lost.
// A leading zero makes a code, not a number.
func (n *Normalizer) number(text []byte) (Value, bool) {
	negative := text[0] == '-'
	if text[0] == '+' {
		text = text[1:]
	}
	rest := text
	if negative {
		rest = rest[1:]
	}
	whole, rest := leadingDigits(rest)
	var fraction []byte
	if len(rest) > 0 && rest[0] == '.' {
		fraction, rest = leadingDigits(rest[1:])
	}
	if len(whole)+len(fraction) == 0 || len(whole) > 1 && whole[0] == '0' {
		return Value{}, false
	}
	exponent, ok := parseExponent(rest, whole, fraction)
	if !ok {
		return Value{}, false
	}
	fraction = trimZeros(fraction)
	if len(fraction) == 0 && (len(whole) == 0 || whole[0] == '0') {
		n.spelled = append(n.spelled[:0], '0')
		return Value{Kind: Integer, Text: n.spelled}, true
	}
	if exponent != 0 || len(whole) == 0 {
		return n.number(n.respell(negative, whole, fraction, exponent))
	}
	length := len(whole)
	if negative {
		length++
	}
	if len(fraction) == 0 {
		return Value{Integer, text[:length], magnitude(text[:length], whole, nil)}, true
	}
	text = text[:length+1+len(fraction)]
	return Value{Number, text, magnitude(text, whole, fraction)}, true
}

// parseExponent reads what follows the digits of a number, which may be nothing.
func parseExponent(text, whole, fraction []byte) (int, bool) {
	if len(text) == 0 {
		return 0, true
	}
	if text[0] != 'e' || len(text) == 1 {
		return 0, false
	}
	digits, sign := text[1:], text[1]
	signed := sign == '+' || sign == '-'
	if signed {
		digits = digits[1:]
	}
	if len(digits) == 0 || len(digits) > 3 {
		return 0, false
	}
	exponent := decimal(digits)
	if exponent < 0 || exponent > maxExponent {
		return 0, false
	}
	if !signed && len(fraction) == 0 && exponent > 0 {
		return exponent, len(whole) == 1 && whole[0] != '0' && digits[0] != '0' && exponent <= maxBareExponent
	}
	if sign == '-' {
		return -exponent, true
	}
	return exponent, true
}

// respell moves the point by exponent places. The result has a whole part without leading zeros.
func (n *Normalizer) respell(negative bool, whole, fraction []byte, exponent int) []byte {
	n.decomposed = append(append(n.decomposed[:0], whole...), fraction...)
	digits := bytes.TrimLeft(n.decomposed, "0")
	point := len(whole) + exponent - (len(n.decomposed) - len(digits))
	out := n.spelled[:0]
	if negative {
		out = append(out, '-')
	}
	if point <= 0 {
		out = append(out, '0')
	}
	for i := min(point, 0); i < max(point, len(digits)); i++ {
		if i == point {
			out = append(out, '.')
		}
		if i >= 0 && i < len(digits) {
			out = append(out, digits[i])
		} else {
			out = append(out, '0')
		}
	}
	n.spelled = out
	return out
}

func magnitude(canonical, whole, fraction []byte) float64 {
	if len(whole)+len(fraction) > exactDigits {
		size, _ := strconv.ParseFloat(string(canonical), 64) // an overflow gives an infinity, which is clamped
		return max(-maxMagnitude, min(size, maxMagnitude))
	}
	var digits int64
	for _, c := range whole {
		digits = digits*10 + int64(c-'0')
	}
	for _, c := range fraction {
		digits = digits*10 + int64(c-'0')
	}
	if canonical[0] == '-' {
		digits = -digits
	}
	return float64(digits) / math.Pow10(len(fraction))
}
