package composite

import (
	"context"
	"maps"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// Proposed is what a site keeps of one catalog's candidates, so that the next Probe looks again only at the tables that
// a change touches. It is never changed.
type Proposed struct {
	cat     *catalog.Catalog
	derived []bool
	found   [][]candidate // by the key's table
	splits  [][]split     // by the table of the two parts
}

// propose finds each table's candidates. No key is in a copy or a summary.
func propose(ctx context.Context, cat *catalog.Catalog, roles *role.Roles, last *Proposed) (*Proposed, error) {
	if last == nil {
		last = &Proposed{}
	}
	tables, change := make([]uint32, len(cat.Tables)), cat.Since(last.cat)
	p := &Proposed{cat, make([]bool, len(tables)), make([][]candidate, len(tables)), make([][]split, len(tables))}
	for table := range uint32(len(tables)) {
		tables[table], p.derived[table] = table, roles.Derived(table)
	}
	moved := movedPostings(change)
	filter := filterOf(moved)
	redone := p.touched(last, change, func(table uint32) (touched bool) {
		if source := spellings.Of(cat, table).source; len(moved) > 0 {
			eachSought(cat, table, filter, func(_ uint32, hash uint64) {
				touched = touched || moved[posting{0, hash}] || moved[posting{source, hash}]
			})
		}
		return touched
	}, func(now, was uint32) {
		for _, c := range last.found[was] {
			p.found[now] = append(p.found[now], candidate{renumbered(change, c.child), renumbered(change, c.key), c.strength})
		}
	})
	x := newIndex(cat, tables, wantedBy(cat, redone, eachSought))
	for _, table := range redone {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.found[table] = x.candidatesInto(table)
	}
	p.proposeSplits(last, change)
	return p, nil
}

// touched lists the originals that are new, or that a change reaches. It carries the others over.
func (p *Proposed) touched(last *Proposed, change *catalog.Change, reached func(table uint32) bool, carry func(now, was uint32)) (tables []uint32) {
	for now, was := range change.Was {
		switch table := uint32(now); {
		case p.derived[table]:
		case was == catalog.None || last.derived[was] || reached(table):
			tables = append(tables, table)
		default:
			carry(table, was)
		}
	}
	return tables
}

// wantedBy lets pass the hashes that some tables look for.
func wantedBy(cat *catalog.Catalog, tables []uint32, each func(*catalog.Catalog, uint32, lshshard.Filter, func(uint32, uint64))) lshshard.Filter {
	wanted := lshshard.NewFilter(len(tables) * catalog.SampleSize)
	for _, table := range tables {
		each(cat, table, nil, func(_ uint32, hash uint64) { wanted.Add(hash) })
	}
	return wanted
}

// movedPostings lists those that tables which came or went are under, unless the kept tables alone are a crowd there.
func movedPostings(change *catalog.Change) map[posting]bool {
	var kept []uint32
	for table, was := range change.Was {
		if was != catalog.None {
			kept = append(kept, uint32(table))
		}
	}
	moved := map[posting]bool{}
	note := func(cat *catalog.Catalog, numbers []uint32) {
		for table, number := range numbers {
			if number == catalog.None && len(kept) > 0 {
				source := spellings.Of(cat, uint32(table)).source
				eachPosted(cat, uint32(table), nil, func(_ uint32, hash uint64) { moved[posting{0, hash}], moved[posting{source, hash}] = true, true })
			}
		}
	}
	note(change.Old, change.Now)
	note(change.New, change.Was)
	x := newIndex(change.New, kept, filterOf(moved))
	maps.DeleteFunc(moved, func(p posting, _ bool) bool { return len(x.postings[p]) > maxCrowd })
	return moved
}

func renumbered(change *catalog.Change, old []uint32) []uint32 {
	columns := make([]uint32, len(old))
	for i, column := range old {
		columns[i] = change.ColumnNow(column)
	}
	return columns
}
