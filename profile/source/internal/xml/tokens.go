package xml

import (
	"bufio"
	"context"
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"

	"aurum/profile/source/internal/charset"
	"aurum/profile/source/internal/nested"
)

const (
	declarationBytes = 1024
	// MaxEntityBytes bounds an entity that the file declares. Entities are never expanded within entities.
	MaxEntityBytes = 256
)

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)["']`)
	declaration      = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	internalEntity   = regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')`)

	errCut      = errors.New("the XML ends inside an element; the file may be cut short")
	errMismatch = errors.New("not valid XML: an end tag does not match its start tag")
	errOutside  = errors.New("not valid XML: there is text outside any element")
)

// maxTokenBytes leaves the largest value room for what the decoder reads ahead.
const maxTokenBytes = nested.MaxCellBytes + 8<<10

// tokens gives the elements and text of a file, checked for balance. It never opens an external entity.
type tokens struct {
	decoder *stdxml.Decoder
	text    *charset.Reader
	input   io.LimitedReader // limits each token, since the decoder holds a whole one in memory
	open    []stdxml.Name
	lines   int // before the decoder's first
	err     error
}

func newTokens(ctx context.Context, file io.ReaderAt, encoding string) (*tokens, error) {
	head := make([]byte, declarationBytes)
	n, _ := file.ReadAt(head, 0) // a fault shows again below
	// Detection knows Unicode better than a declaration, which often outlives a change of encoding.
	if match := declaredEncoding.FindSubmatch(head[:n]); encoding == "" && match != nil {
		if name := strings.ToLower(string(match[1])); !strings.HasPrefix(name, "utf") && !strings.Contains(name, "ascii") {
			encoding = name
		}
	}
	text, err := charset.Decode(nested.FromStart(ctx, file), encoding)
	if err != nil {
		return nil, err
	}
	input := bufio.NewReader(text)
	t := &tokens{text: text, input: io.LimitedReader{R: input}}
	// The decoder would refuse version 1.1.
	if head, err = input.Peek(declarationBytes); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = declaration.Find(head)
	t.lines = strings.Count(string(head), "\n")
	_, _ = input.Discard(len(head))
	t.decoder = stdxml.NewDecoder(&t.input)
	t.decoder.Entity = maps.Clone(stdxml.HTMLEntity)
	t.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return t, nil
}

func (t *tokens) fail(cause error) {
	if t.err == nil {
		line, column := t.decoder.InputPos()
		t.err = fmt.Errorf("line %d, column %d: %w", t.lines+line, column, cause)
	}
}

// next returns a start tag, an end tag or text. It returns nil at the end, or after a fault.
func (t *tokens) next() stdxml.Token {
	for t.err == nil {
		t.input.N = maxTokenBytes
		token, err := t.decoder.RawToken()
		if t.input.N == 0 {
			err = nested.ErrCell
		}
		if errors.Is(err, io.EOF) && len(t.open) == 0 {
			return nil
		} else if err != nil {
			t.fail(withoutContent(err))
		}
		switch typed := token.(type) {
		case stdxml.StartElement:
			if t.open = append(t.open, typed.Name); len(t.open) <= nested.MaxDepth {
				return token
			}
			t.fail(nested.ErrDepth)
		case stdxml.EndElement:
			if last := len(t.open) - 1; last >= 0 && t.open[last] == typed.Name {
				t.open = t.open[:last]
				return token
			}
			t.fail(errMismatch)
		case stdxml.CharData:
			if len(t.open) > 0 {
				return token
			}
			if strings.Trim(string(typed), " \t\r\n\ufeff") != "" {
				t.fail(errOutside)
			}
		case stdxml.Directive:
			for _, match := range internalEntity.FindAllStringSubmatch(string(typed), -1) {
				if value := match[2] + match[3]; len(value) <= MaxEntityBytes {
					t.decoder.Entity[match[1]] = value
				}
			}
		}
	}
	return nil
}

// withoutContent words the decoder's errors anew, since they quote the file.
func withoutContent(err error) error {
	var syntax *stdxml.SyntaxError
	switch {
	case errors.Is(err, io.EOF):
		return errCut
	case !errors.As(err, &syntax):
		return err
	case strings.Contains(syntax.Msg, "EOF"):
		return errCut
	case strings.Contains(syntax.Msg, "entity"):
		return errors.New("not valid XML: an ampersand is not written &amp;, or names an entity that is unknown, external or nested")
	case strings.Contains(syntax.Msg, "illegal character"):
		return errors.New("not valid XML: it holds a control character")
	}
	return errors.New("not valid XML: a tag or an attribute is malformed")
}
