// Package spell writes the typed values of databases and binary formats as a plain CSV export would.
package spell

import (
	"bytes"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// MaxDecimalDigits bounds a decimal's scale, and the bytes of its value.
const MaxDecimalDigits = 1000

// Float appends the shortest spelling of a float of 32 or 64 bits.
func Float(dst []byte, f float64, bits int) []byte {
	size := math.Abs(f)
	// Most doubles in tables are amounts, and up to 15 digits that read back as f are its shortest spelling.
	if cents := math.RoundToEven(f * 100); bits == 64 && size < 1e13 && cents/100 == f {
		switch n := int64(cents); {
		case n%100 == 0:
			return strconv.AppendInt(dst, n/100, 10)
		case n%10 == 0:
			return Decimal(dst, n/10, 1)
		default:
			return Decimal(dst, n, 2)
		}
	}
	switch {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e21 || size < 1e-7 && size != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// Float16 appends a half-precision float, as the float32 that it widens to.
func Float16(dst []byte, half uint16) []byte {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	f := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		f = math.Inf(1)
	case exponent == 31:
		f = math.NaN()
	}
	if half>>15 == 1 {
		f = -f
	}
	return Float(dst, f, 32)
}

// Decimal appends unscaled / 10^scale.
func Decimal(dst []byte, unscaled int64, scale int) []byte {
	return placePoint(strconv.AppendInt(dst, unscaled, 10), len(dst), scale)
}

// WideDecimal is Decimal for a big-endian two's complement integer of any width.
func WideDecimal(dst, unscaled []byte, scale int) []byte {
	if len(unscaled) == 0 {
		return Decimal(dst, 0, scale)
	}
	sign := byte(int8(unscaled[0]) >> 7)
	for len(unscaled) > 8 && unscaled[0] == sign && (unscaled[1]^sign)&0x80 == 0 {
		unscaled = unscaled[1:]
	}
	if len(unscaled) <= 8 {
		n := int64(int8(sign))
		for _, b := range unscaled {
			n = n<<8 | int64(b)
		}
		return Decimal(dst, n, scale)
	}
	var n, modulus big.Int
	if n.SetBytes(unscaled); sign != 0 {
		n.Sub(&n, modulus.SetBit(&modulus, 8*len(unscaled), 1))
	}
	return placePoint(n.Append(dst, 10), len(dst), scale)
}

// placePoint scales the integer that starts at text[start].
func placePoint(text []byte, start, scale int) []byte {
	if scale <= 0 {
		return text
	}
	if text[start] == '-' {
		start++
	}
	if missing := scale + 1 - (len(text) - start); missing > 0 {
		text = slices.Insert(text, start, bytes.Repeat([]byte{'0'}, missing)...)
	}
	return slices.Insert(text, len(text)-scale, '.')
}

// UUID appends 16 bytes in the dashed form.
func UUID(dst, id []byte) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, id = append(hex.AppendEncode(dst, id[:size]), '-'), id[size:]
	}
	return hex.AppendEncode(dst, id)
}

// Repaired returns text with U+FFFD in place of what is not UTF-8.
func Repaired(text []byte) []byte { return bytes.ToValidUTF8(text, []byte("\uFFFD")) }
