package query

import (
	"sync"

	"aurum/profile/catalog"
	"aurum/query/internal/tables"
)

// Family is the dated or numbered snapshots of one dataset.
type Family = tables.Family

type familyCache struct {
	once    sync.Once
	byTable []*Family
}

func (e *Engine) familiesByTable() []*Family {
	e.families.once.Do(func() { e.families.byTable = tables.Families(e.Catalog().Tables) })
	return e.families.byTable
}

// FamilyOf returns a table's family, or nil. It is shared, and must not be changed.
func (e *Engine) FamilyOf(table catalog.TableID) *Family {
	number, found := e.Catalog().FindTable(table)
	if !found {
		return nil
	}
	return e.familiesByTable()[number]
}
