package api

import (
	"encoding/json"
	"net/http"
	"strconv"
	"unicode/utf8"

	"aurum/agent/wire"
)

// streamChunk is how much of a streamed answer is gathered before it is sent.
const streamChunk = 64 << 10

// stream writes the layout of wire.StreamOpening. It spells results out by hand, since there can be millions.
type stream struct {
	to      http.ResponseWriter
	explain func(error) *wire.Error
	// accept is the request's Accept header, and tempDir is where a file of rows is made.
	accept, tempDir string
	pending         []byte
	empty           bool
	sent            bool // from here on the answer can be neither restarted nor replaced by an error
	broken          bool // the reader has gone
}

func (s *stream) begin() {
	s.pending, s.empty = append(s.pending[:0], wire.StreamOpening...), true
}

func (s *stream) nextLine() {
	if !s.empty {
		s.pending = append(s.pending, ',')
	}
	s.pending, s.empty = append(s.pending, '\n'), false
}

// finish writes the last line from end, a wire.StreamEnd or a wire.SQLEnd of which answer and failure are fields.
// It returns the stream's error if nothing was sent yet, and else reports it in that line.
func (s *stream) finish(err error, end any, answer *wire.Answer, failure **wire.Error) error {
	switch {
	case err == nil:
	case !s.sent:
		return err
	case s.broken:
		return nil
	default:
		answer.Complete, answer.Truncated, *failure = false, true, s.explain(err)
	}
	object, _ := json.Marshal(end) // strings and integers always encode
	s.pending = append(s.pending, "\n"+wire.StreamClosing...)
	s.pending = append(append(s.pending, object[1:]...), '\n')
	_ = s.sendFrom(0) // fails only when nobody is left to tell
	return nil
}

func (s *stream) sendFrom(size int) error {
	if len(s.pending) < size {
		return nil
	}
	_, err := s.to.Write(s.pending)
	s.pending, s.sent, s.broken = s.pending[:0], true, err != nil
	return err
}

func appendEdge(b []byte, edge wire.Edge) []byte {
	b = appendColumn(append(b, `{"from":`...), edge.From)
	b = appendColumn(append(b, `,"to":`...), edge.To)
	b = appendString(append(b, `,"kind":`...), edge.Kind)
	b = strconv.AppendFloat(append(b, `,"weight":`...), edge.Weight, 'f', -1, 64)
	b = strconv.AppendBool(append(b, `,"declared":`...), edge.Declared)
	if edge.Confirmed {
		b = append(b, `,"confirmed":true`...)
	}
	if edge.Used != 0 {
		b = strconv.AppendInt(append(b, `,"used":`...), int64(edge.Used), 10)
	}
	opening := `,"also":[{"from":`
	for _, pair := range edge.Also {
		b = appendColumn(append(b, opening...), pair.From)
		b = append(appendForms(appendColumn(append(b, `,"to":`...), pair.To), pair.Forms), '}')
		opening = `,{"from":`
	}
	if len(edge.Also) > 0 {
		b = append(b, ']')
	}
	b = appendUnlessEmpty(b, `,"condition":`, edge.Condition)
	b = appendUnlessEmpty(appendForms(b, edge.Forms), `,"spelling":`, edge.Spelling)
	if edge.Note != nil {
		note, _ := json.Marshal(edge.Note) // strings and a time from the clock always encode
		b = append(append(b, `,"note":`...), note...)
	}
	return append(b, '}')
}

func appendForms(b []byte, forms wire.Forms) []byte {
	return appendUnlessEmpty(appendUnlessEmpty(b, `,"from_form":`, forms.FromForm), `,"to_form":`, forms.ToForm)
}

func appendUnlessEmpty(b []byte, opening, text string) []byte {
	if text == "" {
		return b
	}
	return appendString(append(b, opening...), text)
}

func appendColumn(b []byte, column wire.Column) []byte {
	b = appendString(append(b, `{"site":`...), column.Site)
	b = appendString(append(b, `,"source":`...), column.Source)
	b = appendString(append(b, `,"table":`...), column.Table)
	b = appendString(append(b, `,"column":`...), column.Column)
	return append(b, '}')
}

func appendString(b []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(text) // a string always encodes
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}
