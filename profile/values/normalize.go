package values

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Kind is what one value is. It follows from the canonical text alone.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	NA        // a null marker, or a code such as Namibia's: only its column can tell
	Integer
	Number
	Infinite
	Date
	Timestamp
	Boolean
	Text
	Binary // never normalised
)

// Value is a normalised cell.
type Value struct {
	Kind Kind
	// Text is the canonical spelling. It is valid until the cell changes or the Normalizer is used again.
	Text []byte
	// Magnitude is the finite size of a number, or the Unix seconds of a date or timestamp.
	Magnitude float64
}

// Normalizer holds the buffers of one goroutine. The zero value is ready.
type Normalizer struct {
	folded, decomposed, spelled []byte
	folder                      transform.Transformer
}

// Normalize returns the value of a cell. It does not change the cell.
func (n *Normalizer) Normalize(cell []byte) Value {
	if value, ok := plainNumber(cell); ok {
		return value
	}
	return n.normalizeAny(cell)
}

func (n *Normalizer) normalizeAny(cell []byte) Value {
	text := n.fold(bytes.TrimSpace(cell))
	if len(text) == 0 {
		return Value{}
	}
	if first := text[0]; isDigit(first) || first == '-' || first == '+' || first == '.' {
		if value, ok := n.number(text); ok {
			return value
		}
		if value, ok := n.moment(text); ok {
			return value
		}
	}
	switch string(text) {
	case "null", `\n`, "nan", "n/a",
		"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!":
		return Value{Kind: Null, Text: text}
	case "na":
		return Value{Kind: NA, Text: text}
	case "true", "false":
		return Value{Kind: Boolean, Text: text}
	case "inf", "+inf", "infinity", "+infinity":
		return n.infinite("infinity")
	case "-inf", "-infinity":
		return n.infinite("-infinity")
	}
	return Value{Kind: Text, Text: text}
}

// Fold returns text without its letter case and outer spaces. The result is valid as a Value's Text is.
func (n *Normalizer) Fold(text []byte) []byte { return n.fold(bytes.TrimSpace(text)) }

func (n *Normalizer) infinite(spelling string) Value {
	n.spelled = append(n.spelled[:0], spelling...)
	return Value{Kind: Infinite, Text: n.spelled}
}

// fold returns text case-folded and in NFC, without a copy if it is lower-case ASCII.
func (n *Normalizer) fold(text []byte) []byte {
	for i := foldedPrefix(text); i < len(text); i++ {
		if c := text[i]; c-'A' < 26 || c >= utf8.RuneSelf {
			return n.foldFrom(text, i)
		}
	}
	return text
}

func (n *Normalizer) foldFrom(text []byte, start int) []byte {
	n.folded = append(n.folded[:0], text...)
	rest := n.folded[start:]
	for i, c := range rest {
		if c >= utf8.RuneSelf {
			return n.foldUnicode(text)
		}
		if c-'A' < 26 {
			rest[i] = c | 0x20
		}
	}
	return n.folded
}

// foldUnicode decomposes first, as Unicode's canonical caseless match requires.
func (n *Normalizer) foldUnicode(text []byte) []byte {
	if n.folder == nil {
		n.folder = cases.Fold()
	}
	n.decomposed = norm.NFD.Append(n.decomposed[:0], text...)
	// Folding fails only for want of room, which Append makes.
	n.spelled, _, _ = transform.Append(n.folder, n.spelled[:0], n.decomposed)
	foldCherokee(n.spelled)
	n.folded = norm.NFC.Append(n.folded[:0], n.spelled...)
	return n.folded
}

// foldCherokee maps that script to its capitals, as Unicode folds it. The library swaps its two cases instead.
func foldCherokee(text []byte) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r >= 'Ꭰ' && unicode.Is(unicode.Cherokee, r) {
			utf8.EncodeRune(text[i:], unicode.ToUpper(r)) // both cases take three bytes
		}
		i += size
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// leadingDigits splits text after its leading digits.
func leadingDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// decimal returns the value of a few digits, or -1 if there is anything else.
func decimal(digits []byte) int {
	value := 0
	for _, c := range digits {
		if !isDigit(c) {
			return -1
		}
		value = value*10 + int(c-'0')
	}
	return value
}

func trimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}
