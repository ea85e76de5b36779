package render

import (
	"path"
	"strings"

	"aurum/agent/wire"
)

// Names gives each table the shortest ending of its name that fits no other, so it can be pasted into a query.
type Names map[wire.Table]string

// NewNames shortens the names of a whole catalog.
func NewNames(tables []wire.TableSummary) Names {
	const several = -1
	owners := map[string]int{}
	for i, table := range tables {
		full := strings.ToLower(table.FullName())
		for _, name := range []string{full, strings.TrimSuffix(full, path.Ext(full)), withoutExtension(full)} {
			for _, ending := range endings(name, "/.#:") {
				if owner, taken := owners[ending]; taken && owner != i {
					owners[ending] = several
				} else {
					owners[ending] = i
				}
			}
		}
	}
	names := make(Names, len(tables))
	for i, table := range tables {
		full, best := table.FullName(), table.FullName()
		for _, ending := range append(endings(withoutExtension(full), "/#"), endings(full, "/#")...) {
			if len(ending) < len(best) && owners[strings.ToLower(ending)] == i {
				best = ending
			}
		}
		names[table.Table] = best
	}
	return names
}

// Table returns a table's short name, or its full one if the catalog did not have it.
func (n Names) Table(table wire.Table) string {
	if name, found := n[table]; found {
		return name
	}
	return table.FullName()
}

// Column returns table.column.
func (n Names) Column(column wire.Column) string {
	return n.Table(column.Owner()) + "." + column.Column
}

// endings returns the name, and what follows each separator in it.
func endings(name, separators string) []string {
	all := []string{name}
	for i := range len(name) - 1 {
		if strings.IndexByte(separators, name[i]) >= 0 {
			all = append(all, name[i+1:])
		}
	}
	return all
}

// withoutExtension drops only known extensions, since the dot in schema.table starts none.
func withoutExtension(name string) string {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".csv", ".tsv", ".psv", ".txt":
		return strings.TrimSuffix(name, extension)
	}
	return name
}
