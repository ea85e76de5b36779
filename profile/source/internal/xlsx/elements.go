package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"aurum/profile/source/files"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTokenBytes leaves a cell of the largest size some room for its escapes.
const maxTokenBytes = 2 * MaxCellBytes

var errLongCell = fmt.Errorf("a cell is longer than %d MiB", MaxCellBytes>>20)

// elements walks the XML of one part. It ignores namespaces, and so reads strict and transitional files alike.
type elements struct {
	part    string
	input   *io.LimitedReader // limits each token, since the decoder holds a whole one in memory
	decoder *xml.Decoder
	start   xml.StartElement // the element that was opened last
	depth   int
}

func newElements(ctx context.Context, part string, content io.Reader) *elements {
	input := &io.LimitedReader{R: transform.NewReader(files.Cancellable(ctx, content), unicode.BOMOverride(transform.Nop))}
	decoder := xml.NewDecoder(input)
	decoder.CharsetReader = decodeCharset
	return &elements{part: part, input: input, decoder: decoder}
}

func decodeCharset(label string, text io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	if name, _ := htmlindex.Name(encoding); name == "utf-16le" || name == "utf-16be" {
		return text, nil // already decoded by its byte order mark, or else the label could not have been read
	}
	return encoding.NewDecoder().Reader(text), nil
}

func (e *elements) name() string { return e.start.Name.Local }

func (e *elements) attr(name string) string {
	for _, attr := range e.start.Attr {
		if attr.Name.Local == name && attr.Name.Space != "xmlns" {
			return attr.Value
		}
	}
	return ""
}

func (e *elements) openRoot() error {
	for e.depth == 0 {
		if _, err := e.token(); err != nil {
			return err
		}
	}
	return nil
}

// root visits the children of the document's root, then reads to the part's end, where its checksum is verified.
func (e *elements) root(visit func() error) error {
	if err := e.openRoot(); err != nil {
		return err
	}
	if err := e.children(visit); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, e.input.R); err != nil {
		return e.explain(err)
	}
	return nil
}

// children visits each child of the open element, and skips whatever of it visit leaves unread.
func (e *elements) children(visit func() error) error {
	for depth := e.depth; e.depth >= depth; {
		token, err := e.token()
		if _, opened := token.(xml.StartElement); opened && e.depth == depth+1 {
			err = visit()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// each visits the children that have a name.
func (e *elements) each(name string, visit func() error) error {
	return e.children(func() error {
		if e.name() != name {
			return nil
		}
		return visit()
	})
}

// appendText appends the text of the open element to that of one cell.
func (e *elements) appendText(cell []byte) ([]byte, error) {
	for depth := e.depth; e.depth >= depth; {
		token, err := e.token()
		if err != nil {
			return nil, err
		}
		if text, ok := token.(xml.CharData); ok {
			if len(cell)+len(text) > MaxCellBytes {
				return nil, errLongCell
			}
			cell = append(cell, text...)
		}
	}
	return cell, nil
}

func (e *elements) token() (xml.Token, error) {
	e.input.N = maxTokenBytes
	token, err := e.decoder.RawToken()
	if e.input.N == 0 {
		err = errLongCell
	}
	if err != nil {
		return nil, e.explain(err)
	}
	switch token := token.(type) {
	case xml.StartElement:
		e.start = token
		if e.depth++; e.depth > MaxDepth {
			return nil, fmt.Errorf("part %q is nested more than %d deep", e.part, MaxDepth)
		}
	case xml.EndElement:
		e.depth--
	}
	return token, nil
}

// explain drops the decoder's own words, which may quote a cell.
func (e *elements) explain(err error) error {
	var syntax *xml.SyntaxError
	if errors.As(err, &syntax) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the workbook is damaged, so save it again: part %q is not valid XML at byte %d", e.part, e.decoder.InputOffset())
	}
	return fmt.Errorf("part %q cannot be read: %w", e.part, err)
}
