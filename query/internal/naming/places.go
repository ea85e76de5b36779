package naming

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/spelling"
	"aurum/query/knowledge"
)

// Source returns the one source that a name, source or site/source, stands for. Its error is a *NameError.
func (x *Index) Source(name string) (knowledge.Place, error) {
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
		return knowledge.TablePlace(x.catalog.Tables[best.ids[0]].ID).SourcePlace(), nil
	}
	return knowledge.Place{}, newNameError("source", name, best.ids, fullName, func() string {
		nearest, _ := spelling.Nearest(lastPart(name), maps.Keys(byOwnName))
		return byOwnName[nearest]
	})
}

// Place returns the table that a name stands for, or else the column, the source or the schema. Its error is a *NameError.
func (x *Index) Place(name string) (knowledge.Place, error) {
	id, isTable, err := x.TableOrColumn(name)
	switch {
	case err == nil && isTable:
		return knowledge.TablePlace(x.catalog.Tables[id].ID), nil
	case err == nil:
		return knowledge.ColumnPlace(x.catalog.ColumnID(id)), nil
	case IsUnknown(err):
		if source, sourceErr := x.Source(name); !IsUnknown(sourceErr) {
			return source, sourceErr
		}
		if schema, schemaErr := x.schema(name); !IsUnknown(schemaErr) {
			return schema, schemaErr
		}
	}
	return knowledge.Place{}, err
}

// schema finds a folder or a schema, whose name may be typed with its last separator.
func (x *Index) schema(name string) (knowledge.Place, error) {
	var schemas []knowledge.Place
	var best bestFits
	seen := map[knowledge.Place]bool{}
	for _, table := range x.catalog.Tables {
		for _, schema := range names.Schemas(table.ID.Table) {
			if place := (knowledge.Place{Site: table.ID.Site, Source: table.ID.Source, Table: schema}); !seen[place] {
				full := place.FullName()
				best.offer(uint32(len(schemas)), int(max(fitEnding(full, name), fitEnding(full[:len(full)-1], name))))
				seen[place], schemas = true, append(schemas, place)
			}
		}
	}
	if len(best.ids) == 1 {
		return schemas[best.ids[0]], nil
	}
	return knowledge.Place{}, newNameError("schema", name, best.ids, func(i uint32) string { return schemas[i].FullName() }, func() string { return "" })
}

// IsUnknown reports the error of a name that fits nothing.
func IsUnknown(err error) bool {
	fault, ok := errors.AsType[*NameError](err)
	return ok && fault.MatchCount == 0
}

// Holds reports whether a source, a table or a column is in the catalog.
func (x *Index) Holds(place knowledge.Place) (found bool) {
	switch {
	case place.Column != "":
		_, found = x.catalog.FindColumn(place.ColumnID())
	case names.IsSchema(place.Table):
		found = slices.ContainsFunc(x.catalog.Tables, func(t *catalog.Table) bool {
			return t.ID.Site == place.Site && t.ID.Source == place.Source && strings.HasPrefix(t.ID.Table, place.Table)
		})
	case place.Table != "":
		_, found = x.catalog.FindTable(place.TableID())
	default:
		found = slices.ContainsFunc(x.catalog.Tables, func(t *catalog.Table) bool { return knowledge.TablePlace(t.ID).SourcePlace() == place })
	}
	return found
}

// Among finds a table or a column among tables that are not in the catalog. Its error is a *NameError.
func Among(tables []*catalog.Table, name string) (knowledge.Place, error) {
	x := New(catalog.New(tables))
	id, isTable, err := x.TableOrColumn(name)
	switch {
	case err != nil:
		return knowledge.Place{}, err
	case isTable:
		return knowledge.TablePlace(x.catalog.Tables[id].ID), nil
	}
	return knowledge.ColumnPlace(x.catalog.ColumnID(id)), nil
}
