package csv

import (
	"bytes"
	"io"
	"slices"
)

// withoutNULs drops the zero bytes with which some programs pad cells and files.
type withoutNULs struct{ text io.Reader }

func (w withoutNULs) Read(p []byte) (int, error) {
	n, err := w.text.Read(p)
	if bytes.IndexByte(p[:n], 0) >= 0 {
		n = len(slices.DeleteFunc(p[:n], func(c byte) bool { return c == 0 }))
	}
	return n, err
}

// squeezer turns the runs of spaces that align columns into single ones, and drops those that start a line.
type squeezer struct {
	text    io.Reader
	inCell  bool
	inQuote bool
}

func (s *squeezer) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	return len(s.squeeze(p[:n])), err
}

func (s *squeezer) squeeze(text []byte) []byte {
	kept := text[:0]
	for _, c := range text {
		if c == ' ' && !s.inCell && !s.inQuote {
			continue
		}
		lineEnd := c == '\n' || c == '\r'
		s.inCell, s.inQuote = c != ' ' && !lineEnd, s.inQuote != (c == '"') && !lineEnd
		kept = append(kept, c)
	}
	return kept
}
