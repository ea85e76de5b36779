// Package charset turns text in a named or detected encoding into UTF-8.
package charset

import (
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

// Decode returns the text as valid UTF-8, without a byte order mark. A mark decides the encoding, then the name.
// With neither it is detected: UTF-16, UTF-32, UTF-8, or else Windows-1252.
func Decode(text io.Reader, name string) (*Reader, error) {
	chosen, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	r := &Reader{text: text}
	head, err := r.peek(headBytes)
	if err != nil {
		return nil, err
	}
	if marked, size := byMark(head); marked != nil {
		chosen, r.ahead = marked, head[size:]
	} else if chosen == nil {
		chosen = byZeros(head)
	}
	switch chosen {
	case nil:
	case unicode.UTF8:
		r.state = inUTF8
	default:
		r.convert(chosen)
	}
	return r, nil
}

// lookUp knows the names of browsers and of IANA, and the spellings of Python and Windows. It returns nil for no name.
func lookUp(name string) (encoding.Encoding, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	switch plain {
	case "":
		return nil, nil
	case "utf8", "utf8sig", "utf8bom":
		return unicode.UTF8, nil
	case "utf16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil
	case "utf16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil
	case "utf32", "utf32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), nil
	case "utf32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), nil
	}
	aliases := map[string]string{"macroman": "macintosh", "ansi": "windows-1252", "shiftjis": "sjis", "cp932": "sjis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}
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

func byMark(head []byte) (found encoding.Encoding, size int) {
	for _, mark := range []struct{ bytes, name string }{
		{"\xef\xbb\xbf", "utf8"}, {"\xff\xfe\x00\x00", "utf32le"}, {"\x00\x00\xfe\xff", "utf32be"}, {"\xff\xfe", "utf16le"}, {"\xfe\xff", "utf16be"},
	} {
		if bytes.HasPrefix(head, []byte(mark.bytes)) {
			found, _ = lookUp(mark.name)
			return found, len(mark.bytes)
		}
	}
	return nil, 0
}

// peek returns the next size bytes, or all that are left.
func (r *Reader) peek(size int) ([]byte, error) {
	for len(r.ahead) < size && !r.ended {
		have := len(r.ahead)
		grown := append(r.ahead, make([]byte, min(size-have, max(have, headBytes)))...)
		n, err := r.text.Read(grown[have:])
		r.ahead = grown[:have+n]
		if r.ended = errors.Is(err, io.EOF); err != nil && !r.ended {
			return nil, err
		}
	}
	return r.ahead[:min(size, len(r.ahead))], nil
}
