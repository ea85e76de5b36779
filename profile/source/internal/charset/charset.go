// Package charset turns text into UTF-8.
//
// x/text does the decoding. Detection is done here because each library that was tried misreads some files
// without saying so; docs/performance.md lists them.
package charset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// headBytes is how much of the start is searched for the zero bytes of UTF-16 and UTF-32.
const headBytes = 1 << 10

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	utf32LE = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	utf32BE = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
)

// Decode returns the text as valid UTF-8, without a byte order mark. A mark decides the encoding, then the name.
// With neither it is detected: UTF-16, UTF-32, UTF-8, or else Windows-1252.
func Decode(text io.Reader, name string) (*Reader, error) {
	in := bufio.NewReaderSize(text, chunkBytes)
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	chosen := byZeros(head)
	if name != "" {
		if chosen, err = byName(name); err != nil {
			return nil, err
		}
	}
	for _, marked := range []encoding.Encoding{unicode.UTF8, utf32LE, utf32BE, utf16LE, utf16BE} {
		if mark, _ := marked.NewEncoder().Bytes([]byte("\uFEFF")); bytes.HasPrefix(head, mark) {
			chosen = marked
			_, _ = in.Discard(len(mark)) // it was peeked at
			break
		}
	}
	if chosen == nil {
		return &Reader{in: in}, nil
	}
	if chosen == unicode.UTF8 {
		return &Reader{in: in, state: inUTF8}, nil
	}
	if name, err = htmlindex.Name(chosen); err != nil {
		name = strings.ToLower(fmt.Sprint(chosen))
	}
	return &Reader{in: bufio.NewReaderSize(chosen.NewDecoder().Reader(in), chunkBytes), state: inUTF8, encoding: name}, nil
}

// byName knows the names of browsers and of IANA, and the spellings of Python and Windows.
func byName(name string) (encoding.Encoding, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	if found := map[string]encoding.Encoding{"utf16le": utf16LE, "utf16be": utf16BE, "utf32": utf32LE, "utf32le": utf32LE, "utf32be": utf32BE}[plain]; found != nil {
		return found, nil
	}
	aliases := map[string]string{
		"utf8sig": "utf-8", "utf8bom": "utf-8", "macroman": "macintosh", "ansi": "windows-1252",
		"shiftjis": "sjis", "cp932": "sjis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-"), plain, aliases[plain]} {
		if found, err := htmlindex.Get(spelling); err == nil && found != encoding.Replacement {
			return found, nil
		}
		if found, err := ianaindex.IANA.Encoding(spelling); err == nil && found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("the encoding %q is unknown; set `encoding` to a name such as utf-8, windows-1251, macintosh or shift_jis", name)
}

// byZeros finds UTF-16 and UTF-32 without a mark: the upper bytes of digits, separators and line ends are zero.
func byZeros(head []byte) encoding.Encoding {
	var zeros [4]int // by offset modulo four
	for i, c := range head[:len(head)&^3] {
		if c == 0 {
			zeros[i%4]++
		}
	}
	units, even, odd := len(head)/4, zeros[0]+zeros[2], zeros[1]+zeros[3]
	switch {
	case zeros[3] == units && 2*zeros[2] > units && 2*zeros[0] < units:
		return utf32LE
	case zeros[0] == units && 2*zeros[1] > units && 2*zeros[3] < units:
		return utf32BE
	case 4*odd > units && odd > 4*even && min(zeros[1], zeros[3]) > 0:
		return utf16LE
	case 4*even > units && even > 4*odd && min(zeros[0], zeros[2]) > 0:
		return utf16BE
	}
	return nil
}
