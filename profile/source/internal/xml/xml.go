// Package xml reads XML files whose rows are a repeating element.
package xml

import (
	"bytes"
	"context"
	stdxml "encoding/xml"
	"io"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/nested"
)

// Format returns the format.
func Format(settings config.Reading) files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.XML),
		Scan: func(ctx context.Context, file *files.File, _ string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, settings, emit)
		},
	}
}

func scan(ctx context.Context, file io.ReaderAt, settings config.Reading, emit source.Emit) (source.Schema, error) {
	first, err := newTokens(ctx, file, settings.Encoding)
	if err != nil {
		return source.Schema{}, err
	}
	document, err := outline(first)
	if err != nil {
		return source.Schema{}, err
	}
	warnings := document.markRecords(settings.Records)
	r := &reader{mixed: map[string]bool{}}
	schema, err := nested.Read(ctx, emit, func(b *nested.Builder) error {
		t, err := newTokens(ctx, file, settings.Encoding)
		if err != nil {
			return err
		}
		r.tokens, r.b = t, b
		r.search(document)
		return t.err
	})
	if err != nil {
		return source.Schema{}, err
	}
	for i := range schema.Columns {
		schema.Columns[i].Hint = source.HintNone // XML has only text, so that says nothing
	}
	if len(r.mixed) > 0 {
		r.traceMixed(schema.Columns)
	}
	schema.Warnings = append(warnings, first.text.Warnings()...)
	return schema, nil
}

// reader makes one pass over the records. Its methods read to the end of the element that was just opened.
type reader struct {
	*tokens
	b *nested.Builder
	// prose holds the text so far of each open element with mixed content.
	prose []*[]byte
	// mixed has the names of those elements, and whether one is a record.
	mixed map[string]bool
}

// traceMixed notes that the text of mixed content holds that of the columns below it.
func (r *reader) traceMixed(columns []source.Column) {
	for i, column := range columns {
		for name, record := range r.mixed {
			if record && strings.HasPrefix(column.Name, name) {
				columns[i].Trace(catalog.Provenance{AnyColumn: true})
			}
		}
		for _, inner := range columns {
			if strings.HasPrefix(inner.Name, column.Name+".") {
				columns[i].Trace(catalog.Provenance{Before: []string{inner.Name}})
			}
		}
	}
}

// enter finds an element in the outline.
func (r *reader) enter(parent *element, start stdxml.StartElement) (*element, []stdxml.Attr) {
	name, attributes := identify(start)
	child := parent.byName[name]
	if child == nil {
		r.fail(files.ErrChanged)
		child = &element{parent: parent}
	}
	return child, attributes
}

func (r *reader) search(at *element) {
	for {
		switch token := r.next().(type) {
		case nil, stdxml.EndElement:
			return
		case stdxml.StartElement:
			child, attributes := r.enter(at, token)
			if !child.record {
				r.search(child)
				continue
			}
			if r.flatten(child, attributes); r.err == nil {
				r.err = r.b.EndRow()
			}
		}
	}
}

func (r *reader) flatten(at *element, attributes []stdxml.Attr) {
	// The text of an element without children comes first, so that price stands before price.currency.
	var text []byte
	if at.mixed() {
		r.prose, r.mixed[at.name.Local] = append(r.prose, &text), at.record || r.mixed[at.name.Local]
		defer func() { r.prose = r.prose[:len(r.prose)-1] }()
	}
	token := r.gather(&text)
	if at.text && len(at.children) == 0 {
		r.ownText(at, text)
		text = nil
	}
	r.b.BeginObject()
	for _, a := range attributes {
		r.b.KeyString(at.attributeKey(a.Name))
		r.b.Text([]byte(a.Value))
	}
	for start, more := token.(stdxml.StartElement); more; start, more = r.gather(&text).(stdxml.StartElement) {
		child, attributes := r.enter(at, start)
		if at.locals[child.name.Local] > 1 {
			r.b.KeyString(qualified(child.name))
		} else {
			r.b.KeyString(child.name.Local)
		}
		r.flatten(child, attributes)
	}
	r.b.End()
	if len(bytes.TrimSpace(text)) > 0 {
		r.ownText(at, text)
	}
	if err := r.b.Err(); err != nil {
		r.fail(err)
	}
}

// gather adds to an element's text, and returns the tag that ends it.
func (r *reader) gather(text *[]byte) stdxml.Token {
	for {
		token := r.next()
		data, isText := token.(stdxml.CharData)
		if !isText {
			return token
		}
		r.extend(text, data)
		for _, outer := range r.prose {
			if outer != text {
				r.extend(outer, data)
			}
		}
	}
}

func (r *reader) extend(text *[]byte, data []byte) {
	if len(*text) == 0 {
		data = bytes.TrimLeft(data, " \t\r\n")
	}
	if *text = append(*text, data...); len(*text) > nested.MaxCellBytes {
		r.fail(nested.ErrCell)
	}
}

// ownText adds an element's text. That of a record goes in a column named after the element.
func (r *reader) ownText(at *element, text []byte) {
	if at.record {
		r.b.BeginObject()
		r.b.KeyString(at.name.Local)
		defer r.b.End()
	}
	r.b.Text(bytes.TrimRight(text, " \t\r\n"))
}

// attributeKey is the plain name, unless a child or another attribute has that too.
func (e *element) attributeKey(name stdxml.Name) string {
	key := name.Local
	if e.attributes[key] == ":" {
		key = qualified(name)
	}
	if e.locals[name.Local] > 0 || e.record && e.text && key == e.name.Local {
		key = "@" + key
	}
	return key
}
