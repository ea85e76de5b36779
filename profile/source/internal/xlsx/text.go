package xlsx

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// sharedStrings is the one part that is held in memory, since any cell may point to any of its strings.
type sharedStrings struct {
	text []byte
	ends []uint32
}

func (w *workbook) readStrings(ctx context.Context) (sharedStrings, error) {
	var shared sharedStrings
	if !w.has(w.stringsPart) {
		return shared, nil
	}
	err := w.read(ctx, w.stringsPart, MaxSheetBytes, func(e *elements) error {
		var item []byte
		return e.root(func() (err error) {
			if e.name() != "si" {
				return nil
			}
			if item, err = appendRichText(item[:0], e); err != nil {
				return err
			}
			return shared.add(item)
		})
	})
	return shared, err
}

func (s *sharedStrings) add(text []byte) error {
	if len(s.ends) >= MaxSharedStrings || len(s.text)+len(text) > MaxSharedBytes {
		return fmt.Errorf("the workbook has more than %d different texts, or %d MiB of them; split it, or export it as CSV", MaxSharedStrings, MaxSharedBytes>>20)
	}
	s.text = append(s.text, text...)
	s.ends = append(s.ends, uint32(len(s.text)))
	return nil
}

func (s *sharedStrings) at(index int) (text []byte, found bool) {
	switch {
	case index < 0 || index >= len(s.ends):
		return nil, false
	case index == 0:
		return s.text[:s.ends[0]], true
	}
	return s.text[s.ends[index-1]:s.ends[index]], true
}

// appendRichText joins the runs of the open string. Phonetic runs are hints for reading, and are left out.
func appendRichText(text []byte, e *elements) ([]byte, error) {
	appendRun := func() (err error) {
		start := len(text)
		if text, err = e.appendText(text); err == nil {
			text = text[:start+len(unescape(text[start:]))]
		}
		return err
	}
	err := e.children(func() error {
		switch e.name() {
		case "t":
			return appendRun()
		case "r":
			return e.each("t", appendRun)
		}
		return nil
	})
	return text, err
}

const escapeLength = len("_x000D_")

// unescape replaces, in place, the escapes that stand for characters which XML cannot hold.
func unescape(text []byte) []byte {
	first := bytes.Index(text, []byte("_x"))
	if first < 0 {
		return text
	}
	out := text[:first]
	for rest := text[first:]; len(rest) > 0; {
		char, escaped := leadingEscape(rest)
		if !escaped {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		rest = rest[escapeLength:]
		low, _ := leadingEscape(rest)
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			char, rest = pair, rest[escapeLength:]
		}
		out = utf8.AppendRune(out, char)
	}
	return out
}

func leadingEscape(text []byte) (rune, bool) {
	if len(text) < escapeLength || text[0] != '_' || text[1] != 'x' || text[6] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit), err == nil
}
