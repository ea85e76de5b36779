package joinsql

import (
	"strings"

	"aurum/profile/source"
)

// Located returns a table's schema, if it has one, and its name there. A file counts as loaded under its stem.
func (t Table) Located() (schema, name string) {
	file, _, _ := strings.Cut(t.ID.Table, "#")
	if t.Kind == InFiles || t.Kind == OfAnotherSite && isFile(file) {
		return "", stem(t.ID.Table)
	}
	if t.Schemaless {
		return "", t.ID.Table
	}
	return source.SplitName(t.ID.Table)
}
