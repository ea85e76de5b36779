package xml

import (
	"bytes"
	"cmp"
	stdxml "encoding/xml"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/source/internal/nested"
)

// maxPaths bounds the different paths of elements in a file.
const maxPaths = 1 << 20

// element is what a first pass learns of all the elements at one path.
type element struct {
	name     stdxml.Name
	parent   *element
	children []*element
	byName   map[stdxml.Name]*element
	locals   map[string]int // how many children have each local name
	count    int64
	seenIn   int64 // the parent's count when this was last seen
	repeats  bool  // within one parent
	values   int64 // texts and attributes, here and below
	text     bool
	// resumed says that text follows a child in some element, and lastChildIn is the count when a child was last seen.
	resumed     bool
	lastChildIn int64
	// attributes holds the prefix of each local name, or a colon if it has several.
	attributes map[string]string
	record     bool
	holds      bool // a record is further down
}

// identify gives an element's name and data attributes. <field name="city"> counts as <city>.
func identify(start stdxml.StartElement) (stdxml.Name, []stdxml.Attr) {
	name := start.Name
	attributes := slices.DeleteFunc(start.Attr, func(a stdxml.Attr) bool {
		return a.Name.Space == "xmlns" || a.Name == stdxml.Name{Local: "xmlns"} || a.Name.Space == "xsi" ||
			a.Name.Space != "" && a.Name.Local == "nil" || a.Name == stdxml.Name{Space: "xml", Local: "space"}
	})
	if isOneOf(name.Local, "field", "column") {
		if i := slices.IndexFunc(attributes, func(a stdxml.Attr) bool { return isOneOf(a.Name.Local, "name") && a.Value != "" }); i >= 0 {
			name = stdxml.Name{Local: attributes[i].Value}
			attributes = slices.Delete(attributes, i, i+1)
		}
	}
	return name, attributes
}

func isOneOf(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(name, word) })
}

// outline returns the document, whose children are the top elements.
func outline(t *tokens) (*element, error) {
	document, paths := &element{count: 1}, 0
	at := document
	for token := t.next(); token != nil; token = t.next() {
		switch token := token.(type) {
		case stdxml.StartElement:
			name, attributes := identify(token)
			if at.byName[name] == nil {
				if paths++; paths > maxPaths {
					t.fail(nested.ErrColumns)
				}
				at.add(name)
			}
			at = at.byName[name]
			if at.see(attributes); len(at.attributes) > maxPaths {
				t.fail(nested.ErrColumns)
			}
		case stdxml.EndElement:
			at = at.parent
		case stdxml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				at.text, at.resumed = true, at.resumed || at.lastChildIn == at.count
				at.values++
			}
		}
	}
	document.sum()
	return document, t.err
}

func (e *element) add(name stdxml.Name) {
	if e.byName == nil {
		e.byName, e.locals = map[stdxml.Name]*element{}, map[string]int{}
	}
	child := &element{name: name, parent: e}
	e.byName[name], e.children = child, append(e.children, child)
	e.locals[name.Local]++
}

func (e *element) see(attributes []stdxml.Attr) {
	e.parent.lastChildIn = e.parent.count
	e.repeats = e.repeats || e.seenIn == e.parent.count
	e.count, e.seenIn, e.values = e.count+1, e.parent.count, e.values+int64(len(attributes))
	if e.attributes == nil && len(attributes) > 0 {
		e.attributes = map[string]string{}
	}
	for _, a := range attributes {
		if prefix, known := e.attributes[a.Name.Local]; !known {
			e.attributes[a.Name.Local] = a.Name.Space
		} else if prefix != a.Name.Space {
			e.attributes[a.Name.Local] = ":"
		}
	}
}

func (e *element) sum() int64 {
	for _, child := range e.children {
		e.values += child.sum()
	}
	return e.values
}

// mixed reports whether the element's children are markup within its text, as in H<sub>2</sub>O.
func (e *element) mixed() bool {
	return e.resumed || e.text && slices.ContainsFunc(e.children, func(child *element) bool {
		return isOneOf(child.name.Local, "sub", "sup", "em", "strong", "italic", "bold", "span", "i", "u")
	})
}

func (e *element) hasFields() bool { return len(e.children) > 0 || len(e.attributes) > 0 }

func (e *element) mark() {
	e.record = true
	for above := e.parent; above != nil; above = above.parent {
		above.holds = true
	}
}

// markNamed marks the elements whose path ends as the records setting says.
func (e *element) markNamed(path, records string) {
	for _, child := range e.children {
		inner := path + "/" + child.name.Local
		if strings.HasSuffix(inner, "/"+records) || qualified(child.name) == records {
			child.mark()
		} else {
			child.markNamed(inner, records)
		}
	}
}

func qualified(name stdxml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// listed reports whether an element is one of a list, even a list of one: <row>, or <order> in <orders>.
func (e *element) listed() bool {
	if !e.hasFields() {
		return e.repeats && len(e.parent.children) == 1 && e.parent.parent != nil && e.parent.parent.parent == nil
	}
	own, parent := strings.ToLower(e.name.Local), strings.ToLower(e.parent.name.Local)
	return e.repeats || isOneOf(own, "row", "record") || parent == own+"s" || parent == own+"es" || parent == strings.TrimSuffix(own, "y")+"ies"
}

// candidates gives the outermost elements that could be the records.
func (e *element) candidates() (found []*element) {
	for _, child := range e.children {
		switch {
		case e.parent != nil && isOneOf(child.name.Local, "schema", "meta", "metadata", "header", "head", "link", "links", "table_structure") && len(e.children) > 1:
		case child.listed():
			found = append(found, child)
		default:
			found = append(found, child.candidates()...)
		}
	}
	return found
}

// markNumbered marks the children of an element if their names differ only in digits: <row1>, <row2>.
func (e *element) markNumbered() bool {
	stem := func(e *element) string { return strings.TrimRight(e.name.Local, "0123456789") }
	if len(e.children) < 2 || slices.ContainsFunc(e.children, func(c *element) bool { return !c.hasFields() || stem(c) != stem(e.children[0]) }) {
		return false
	}
	for _, child := range e.children {
		child.mark()
	}
	return true
}

// markRecords decides which elements of a document are the rows, and returns its doubts.
func (e *element) markRecords(records string) []string {
	if records != "" {
		if e.markNamed("", strings.Trim(records, "/")); e.holds {
			return nil
		}
	}
	inner := e
	for len(inner.children) == 1 && !inner.children[0].repeats && inner.children[0].hasFields() {
		inner = inner.children[0]
	}
	if inner.markNumbered() {
		return nil
	}
	found := e.candidates()
	if len(found) == 0 {
		// One record, unless the file is an empty list.
		if inner != e {
			inner.mark()
			return nil
		}
		for _, top := range e.children {
			if top.text || top.hasFields() {
				top.mark()
			}
		}
		return nil
	}
	slices.MaxFunc(found, func(a, b *element) int { return cmp.Compare(a.values, b.values) }).mark()
	if len(found) > 1 {
		return []string{fmt.Sprintf("%d kinds of element could be the rows, and only the largest was read; name the right one with the source's records setting", len(found))}
	}
	return nil
}
