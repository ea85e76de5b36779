package join

import (
	"errors"
	"fmt"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// ProbesVersion is the format of Probes.
const ProbesVersion = 1

// Probes says which columns of the federation lie in one site's keys. It names columns, because it outlives the
// catalog that it was made from.
type Probes struct {
	Version int               `msgpack:"Version"`
	Site    string            `msgpack:"Site"`
	Tables  []catalog.TableID `msgpack:"Tables"`
	// A column is an index into these two: its table in Tables, and its name, with any form as form.Form.On writes it.
	ColumnTables []uint32 `msgpack:"ColumnTables"`
	ColumnNames  []string `msgpack:"ColumnNames"`
	// A finding is an index into these three: two columns, and the share of the child's sample that the key holds.
	Children  []uint32          `msgpack:"Children"`
	Keys      []uint32          `msgpack:"Keys"`
	Contained []lshshard.Weight `msgpack:"Contained"`
	// Derived lists the site's own copies and summaries.
	Derived []role.Derivation `msgpack:"Derived"`
}

// finding is a tested pair, by catalog numbers.
type finding struct {
	child, key uint32
	score      score
	contained  lshshard.Weight
	grounds    lshshard.Grounds
	chance     float64 // that this is the child's key
}

func (all facts) newProbes(cat *catalog.Catalog, site string, findings []finding) *Probes {
	p := &Probes{Version: ProbesVersion, Site: site}
	tables, columns := map[uint32]uint32{}, map[uint32]uint32{}
	indexOf := func(column uint32) uint32 {
		if _, listed := columns[column]; !listed {
			table := all[column].table
			if _, listed := tables[table]; !listed {
				tables[table] = uint32(len(p.Tables))
				p.Tables = append(p.Tables, cat.Tables[table].ID)
			}
			columns[column] = uint32(len(p.ColumnNames))
			p.ColumnTables = append(p.ColumnTables, tables[table])
			p.ColumnNames = append(p.ColumnNames, all[column].form.On(all[column].Name))
		}
		return columns[column]
	}
	for _, f := range findings {
		p.Children = append(p.Children, indexOf(f.child))
		p.Keys = append(p.Keys, indexOf(f.key))
		p.Contained = append(p.Contained, f.contained)
	}
	return p
}

// Validate reports probes that are damaged, or in another format.
func (p *Probes) Validate() error {
	if p.Version != ProbesVersion {
		return fmt.Errorf("format version %d is not the supported version %d", p.Version, ProbesVersion)
	}
	if len(p.ColumnTables) != len(p.ColumnNames) || len(p.Children) != len(p.Keys) || len(p.Children) != len(p.Contained) {
		return errors.New("lists that belong together differ in length")
	}
	for i, table := range p.ColumnTables {
		if uint64(table) >= uint64(len(p.Tables)) {
			return fmt.Errorf("column %d is in a table that is not listed", i)
		}
	}
	for i, key := range p.Keys {
		switch {
		case uint64(max(key, p.Children[i])) >= uint64(len(p.ColumnNames)):
			return fmt.Errorf("finding %d names a column that is not listed", i)
		case p.Tables[p.ColumnTables[key]].Site != p.Site:
			return fmt.Errorf("finding %d names a key of another site", i)
		case p.Contained[i] > lshshard.FullWeight:
			return fmt.Errorf("finding %d has a share above 1", i)
		}
	}
	for i, derived := range p.Derived {
		if derived.Table.Site != p.Site {
			return fmt.Errorf("derived table %d is of another site", i)
		}
	}
	return nil
}

// appendFindings scores the valid probes' pairs whose columns can still be joined.
func (p *Probes) appendFindings(findings []finding, columns *finder, all facts, model *Model) []finding {
	numbers, present := make([]uint32, len(p.ColumnNames)), make([]bool, len(p.ColumnNames))
	for i, name := range p.ColumnNames {
		numbers[i], present[i] = columns.find(p.Tables[p.ColumnTables[i]], name)
	}
	for i, contained := range p.Contained {
		child, key := numbers[p.Children[i]], numbers[p.Keys[i]]
		if present[p.Children[i]] && present[p.Keys[i]] && child != key && contained >= MinContained &&
			all[child].joinable && all[key].key {
			findings = append(findings, finding{child: child, key: key, score: model.alone(all.pair(child, key, contained)), contained: contained})
		}
	}
	return findings
}

// finder looks columns up by name, without a scan of a wide table for each.
type finder struct {
	cat     *catalog.Catalog
	numbers map[columnName]uint32
}

type columnName struct {
	table uint32
	name  string
}

func (all facts) newFinder(cat *catalog.Catalog) *finder {
	f := &finder{cat, make(map[columnName]uint32, len(all))}
	for c := range all {
		f.numbers[columnName{all[c].table, all[c].form.On(all[c].Name)}] = uint32(c)
	}
	return f
}

func (f *finder) find(id catalog.TableID, name string) (uint32, bool) {
	table, found := f.cat.FindTable(id)
	if !found {
		return 0, false
	}
	number, found := f.numbers[columnName{table, name}]
	return number, found
}
