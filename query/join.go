package query

import (
	"aurum/profile/catalog"
	"aurum/query/internal/joins"
	"aurum/query/joinsql"
)

// JoinOf describes a path for an engine to run. The result lies in memory, and outlives the snapshot.
func (e *Engine) JoinOf(sites joins.Sites, path Path) (joinsql.Join, error) {
	return joins.JoinOf(e.Catalog(), sites, path.Path, map[catalog.TableID]joinsql.Table{})
}
