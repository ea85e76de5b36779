package knowledge

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Limits on a note.
const (
	MaxTextBytes  = 16 << 10
	MaxLabelBytes = 256  // of its owner, a tag or a key
	MaxValueBytes = 2048 // of a value in its metadata
	MaxTags       = 64
	MaxFields     = 64 // keys in its metadata
)

// Field is one item of metadata.
type Field struct {
	Key   string `msgpack:"Key"`
	Value string `msgpack:"Value"`
}

// Note changes what people say of a place, or of the edges between two columns.
// What it leaves empty stays as it was, so two people who change different parts at once both succeed.
type Note struct {
	On   Place  `msgpack:"On"`
	Text string `msgpack:"Text"`
	// To is the other column of an edge.
	To    *Place   `msgpack:"To,omitempty"`
	Owner string   `msgpack:"Owner,omitempty"`
	Tags  []string `msgpack:"Tags,omitempty"`
	// Fields sets keys. An empty value removes its key.
	Fields []Field `msgpack:"Fields,omitempty"`

	// Since is the stamp of the last change that the writer saw, or 0 if there was none. With it, a note is refused
	// rather than erase what someone wrote since.
	Since *int64 `msgpack:"Since,omitempty"`

	// The removals come before all of the above.
	DropAll   bool     `msgpack:"DropAll,omitempty"`
	DropText  bool     `msgpack:"DropText,omitempty"`
	DropOwner bool     `msgpack:"DropOwner,omitempty"`
	DropTags  []string `msgpack:"DropTags,omitempty"`
}

// Target returns what the note is on.
func (n *Note) Target() Target {
	if n.To == nil {
		return Target{On: n.On}
	}
	return Target{On: n.On, To: *n.To}
}

func (n *Note) places() []Place {
	if n.To == nil {
		return []Place{n.On}
	}
	return []Place{n.On, *n.To}
}

// Check returns the reason why a note cannot be entered.
func (n *Note) Check() error {
	err := cmp.Or(n.Target().check(), checkSize("text", n.Text, MaxTextBytes), checkSize("owner", n.Owner, MaxLabelBytes),
		checkCounts(max(len(n.Tags), len(n.DropTags)), len(n.Fields)))
	for _, tags := range [...][]string{n.Tags, n.DropTags} {
		for _, tag := range tags {
			err = cmp.Or(err, checkLabel("tag", tag))
		}
	}
	for _, field := range n.Fields {
		err = cmp.Or(err, checkLabel("key", field.Key), checkSize(fmt.Sprintf("value for %q", field.Key), field.Value, MaxValueBytes))
	}
	drops := n.DropAll || n.DropText || n.DropOwner || len(n.DropTags) > 0
	if err == nil && !drops && n.Text == "" && n.Owner == "" && len(n.Tags)+len(n.Fields) == 0 {
		return errors.New("the note changes nothing: give a text, an owner, tags or metadata")
	}
	return err
}

func checkSize(part, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("the note's %s has %d bytes, over the limit of %d", part, len(text), limit)
	}
	return nil
}

func checkLabel(part, label string) error {
	if strings.TrimSpace(label) == "" {
		return fmt.Errorf("the note has a blank %s", part)
	}
	return checkSize(fmt.Sprintf("%s %.20q", part, label), label, MaxLabelBytes)
}

func checkCounts(tags, fields int) error {
	switch {
	case tags > MaxTags:
		return fmt.Errorf("the note would have %d tags, over the limit of %d", tags, MaxTags)
	case fields > MaxFields:
		return fmt.Errorf("the note would have %d keys, over the limit of %d", fields, MaxFields)
	}
	return nil
}
