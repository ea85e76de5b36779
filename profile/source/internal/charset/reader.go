package charset

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// chunkBytes is how much text is judged at a time to be UTF-8 or Windows-1252.
	chunkBytes = 64 << 10
	// chanceRunes is how many UTF-8 characters a chunk of Windows-1252 may hold by chance, as in „Gruß“.
	chanceRunes = 2

	warnMisfit = "the text is not UTF-8, and was read as Windows-1252, which does not seem to fit; set `encoding`"
	warnMixed  = "the text is UTF-8 but for some bytes, which were read as Windows-1252; save the file again, or set `encoding`"
)

type state uint8

const (
	inASCII state = iota // so far, and so undecided
	inUTF8
	inWindows1252
)

// Reader is decoded text.
type Reader struct {
	in       *bufio.Reader
	ready    []byte // decoded, and not yet returned
	state    state
	warnings []string
	encoding string
}

// Warnings gives any doubt about the text that was read so far.
func (r *Reader) Warnings() []string { return r.warnings }

// Encoding names that of the text read so far. It is empty for UTF-8.
func (r *Reader) Encoding() string { return r.encoding }

func (r *Reader) Read(p []byte) (int, error) {
	if len(r.ready) == 0 {
		chunk, err := r.in.Peek(chunkBytes)
		if err == nil {
			chunk = wholeRunes(chunk)
		} else if len(chunk) == 0 || !errors.Is(err, io.EOF) {
			return 0, err
		}
		// While undecided, the next chunk starts at the first byte beyond ASCII.
		if ascii := asciiPrefix(chunk); r.state == inASCII && ascii > 0 {
			chunk, r.ready = chunk[:ascii], chunk[:ascii]
		} else {
			r.ready = r.decode(chunk)
		}
		_, _ = r.in.Discard(len(chunk)) // it was peeked at
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *Reader) decode(chunk []byte) []byte {
	if r.state != inWindows1252 && utf8.Valid(chunk) {
		r.state = inUTF8
		return chunk
	}
	text, valid, invalid := repair(chunk)
	switch {
	case r.state == inUTF8, r.state == inASCII && valid >= invalid, valid > invalid+chanceRunes:
		r.state, r.warnings = inUTF8, []string{warnMixed}
		return text
	case r.state == inASCII && !looksWestern(chunk):
		r.warnings = []string{warnMisfit}
	}
	// Windows-1252 is Latin-1 but for these bytes.
	if slices.ContainsFunc(chunk, func(b byte) bool { return b >= 0x80 && b < 0xa0 }) {
		r.encoding = "windows-1252"
	} else if r.encoding == "" {
		r.encoding = "latin-1"
	}
	if r.state = inWindows1252; valid > 0 {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(chunk) // it never fails
	}
	return text
}

// repair reads the bytes that are not UTF-8 as Windows-1252. It counts them, and the valid characters beyond ASCII.
func repair(chunk []byte) (text []byte, valid, invalid int) {
	text = make([]byte, 0, 2*len(chunk))
	for n := asciiPrefix(chunk); n < len(chunk); n = asciiPrefix(chunk) {
		c, size := utf8.DecodeRune(chunk[n:])
		if size > 1 {
			valid++
		} else {
			c = charmap.Windows1252.DecodeByte(chunk[n])
			invalid++
		}
		text, chunk = utf8.AppendRune(append(text, chunk[:n]...), c), chunk[n+size:]
	}
	return append(text, chunk...), valid, invalid
}

func asciiPrefix(text []byte) (n int) {
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// wholeRunes drops a last character that is cut short.
func wholeRunes(chunk []byte) []byte {
	for at := len(chunk) - 1; at > len(chunk)-utf8.UTFMax; at-- {
		if !utf8.FullRune(chunk[at:]) {
			return chunk[:at]
		}
	}
	return chunk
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
