package charset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// sampleBytes is how much text, from the first byte beyond ASCII, tells UTF-8 from Windows-1252.
const sampleBytes = 64 << 10

type state uint8

const (
	inASCII state = iota // so far, and so undecided
	inUTF8
	converting
)

// Reader is decoded text. ASCII and UTF-8 are read straight into the caller's buffer, and only checked.
type Reader struct {
	text    io.Reader
	ended   bool
	ahead   []byte // read from text, and not yet checked
	ready   []byte // checked, and not yet returned
	state   state
	warning string
}

// Warnings gives the doubts about the text that was read so far.
func (r *Reader) Warnings() []string {
	if r.warning == "" {
		return nil
	}
	return []string{r.warning}
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 && len(p) > 0 {
		if r.state == converting {
			return r.text.Read(p)
		}
		n, err := r.readRaw(p)
		if err != nil {
			return 0, err
		}
		good := r.goodPrefix(p[:n])
		if good < n {
			r.ahead = slices.Concat(p[good:n], r.ahead)
			if r.state == inASCII {
				err = r.decide()
			} else {
				err = r.repair()
			}
		}
		if good > 0 || err != nil {
			return good, err
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *Reader) readRaw(p []byte) (int, error) {
	if len(r.ahead) > 0 {
		n := copy(p, r.ahead)
		r.ahead = r.ahead[n:]
		return n, nil
	}
	if r.ended {
		return 0, io.EOF
	}
	n, err := r.text.Read(p)
	if r.ended = errors.Is(err, io.EOF); r.ended {
		err = nil
	}
	return n, err
}

// goodPrefix is the length of a start of the text that needs no closer look.
func (r *Reader) goodPrefix(text []byte) int {
	if r.state == inASCII {
		return asciiPrefix(text)
	}
	if whole := wholeRunes(text); utf8.Valid(text[:whole]) {
		return whole
	}
	return 0
}

func asciiPrefix(text []byte) int {
	rest, order := text, binary.LittleEndian
	for ; len(rest) >= 64; rest = rest[64:] {
		block := (*[64]byte)(rest)
		if (order.Uint64(block[0:])|order.Uint64(block[8:])|order.Uint64(block[16:])|order.Uint64(block[24:])|
			order.Uint64(block[32:])|order.Uint64(block[40:])|order.Uint64(block[48:])|order.Uint64(block[56:]))&0x8080808080808080 != 0 {
			break
		}
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// wholeRunes is the length of the text without a last character that is cut short.
func wholeRunes(text []byte) int {
	for at := len(text) - 1; at >= max(0, len(text)-utf8.UTFMax+1); at-- {
		if !utf8.FullRune(text[at:]) {
			return at
		}
	}
	return len(text)
}

// decide chooses the encoding, at the first byte beyond ASCII.
func (r *Reader) decide() error {
	sample, err := r.peek(sampleBytes)
	if err != nil {
		return err
	}
	if len(sample) == sampleBytes {
		sample = sample[:wholeRunes(sample)]
	}
	if mostlyUTF8(sample) {
		r.state = inUTF8
		return nil
	}
	if !looksWestern(sample) {
		r.warning = "the text is not UTF-8, and was read as Windows-1252, which does not seem to fit; set `encoding`"
	}
	r.convert(charmap.Windows1252)
	return nil
}

func (r *Reader) convert(from encoding.Encoding) {
	raw := io.Reader(bytes.NewReader(r.ahead))
	if !r.ended {
		raw = io.MultiReader(raw, r.text)
	}
	r.text, r.ahead, r.state = from.NewDecoder().Reader(raw), nil, converting
}

// repair makes the text that was read ahead ready, with the bytes that are not UTF-8 taken as Windows-1252.
func (r *Reader) repair() error {
	if _, err := r.peek(utf8.UTFMax); err != nil {
		return err
	}
	for len(r.ahead) > 0 && (r.ended || utf8.FullRune(r.ahead)) {
		c, size := utf8.DecodeRune(r.ahead)
		if c == utf8.RuneError && size == 1 {
			c = charmap.Windows1252.DecodeByte(r.ahead[0])
			r.warning = "the text is UTF-8 but for some bytes, which were read as Windows-1252; save the file again, or set `encoding`"
		}
		r.ready, r.ahead = utf8.AppendRune(r.ready, c), r.ahead[size:]
	}
	return nil
}
