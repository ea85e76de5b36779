package naming

import (
	"maps"

	"aurum/query/internal/spelling"
)

// Source returns a table of the one source that a name, source or site/source, stands for. Its error is a *NameError.
func (x *Index) Source(name string) (uint32, error) {
	fullName := func(table uint32) string {
		id := x.catalog.Tables[table].ID
		return id.Site + "/" + id.Source
	}
	var best bestFits
	seen, byOwnName := map[string]bool{}, map[string]string{}
	for table := range uint32(len(x.catalog.Tables)) {
		if full := fullName(table); !seen[full] {
			seen[full], byOwnName[x.catalog.Tables[table].ID.Source] = true, full
			best.offer(table, int(fitEnding(full, name)))
		}
	}
	if len(best.ids) == 1 {
		return best.ids[0], nil
	}
	return 0, newNameError("source", name, best.ids, fullName, func() string {
		nearest, _ := spelling.Nearest(lastPart(name), maps.Keys(byOwnName))
		return byOwnName[nearest]
	})
}
