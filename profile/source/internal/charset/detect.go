package charset

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// byZeros finds UTF-16 and UTF-32 without a mark: the upper bytes of digits, separators and line ends are zero.
func byZeros(head []byte) encoding.Encoding {
	var zeros [4]int // by offset modulo four
	for i, c := range head[:len(head)&^3] {
		if c == 0 {
			zeros[i%4]++
		}
	}
	units, even, odd, name := len(head)/4, zeros[0]+zeros[2], zeros[1]+zeros[3], ""
	switch {
	case zeros[3] == units && 2*zeros[2] > units && 2*zeros[0] < units:
		name = "utf32le"
	case zeros[0] == units && 2*zeros[1] > units && 2*zeros[3] < units:
		name = "utf32be"
	case 4*odd > units && odd > 4*even && min(zeros[1], zeros[3]) > 0:
		name = "utf16le"
	case 4*even > units && even > 4*odd && min(zeros[0], zeros[2]) > 0:
		name = "utf16be"
	}
	found, _ := lookUp(name)
	return found
}

// mostlyUTF8 allows for the few pairs of bytes that are UTF-8 by chance in another encoding.
func mostlyUTF8(sample []byte) bool {
	valid, invalid := 0, 0
	for len(sample) > 0 {
		c, size := utf8.DecodeRune(sample)
		if size > 1 {
			valid++
		} else if c == utf8.RuneError {
			invalid++
		}
		sample = sample[size:]
	}
	return valid >= invalid
}

// looksWestern reports whether the text makes sense in Windows-1252, where accents come singly or in pairs.
// Other scripts turn into long runs of them, and other Latin code pages into symbols and capitals inside words.
func looksWestern(sample []byte) bool {
	const betweenWords = "’‘´–—…·•°®™×«»“”„€£\u00a0\u00ad"
	high, odd, run := 0, 0, 0
	at := func(i int) rune {
		if i < 0 || i >= len(sample) {
			return ' '
		}
		return charmap.Windows1252.DecodeByte(sample[i])
	}
	for i, b := range sample {
		if b < utf8.RuneSelf {
			run = 0
			continue
		}
		high++
		c := at(i)
		if c != at(i-1) { // a repeated sign is padding or a rule
			run++
		}
		inWord := unicode.IsLetter(at(i-1)) && unicode.IsLower(at(i+1))
		if run > 2 || c == utf8.RuneError || (inWord && !unicode.IsLower(c) && !strings.ContainsRune(betweenWords, c)) {
			odd++
		}
	}
	return 8*odd <= high
}
