package share

import (
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
)

// The causes that other sites are given. A real one may hold a path, a host or a user's name.
const (
	causeSource    = "the source could not be read in full; its own site shows why"
	causeTable     = "the table could not be read; its own site shows why"
	causeDoubtRead = "the table was read with a doubt; its own site shows which"
)

// Extent is how much of a table is shared.
type Extent uint8

// The extents.
const (
	Nothing Extent = iota
	Part
	Whole // every column, at the level signatures
)

// ExtentOf sums up the results of Policy.Table.
func ExtentOf(shared *catalog.Table, decisions []Decision) Extent {
	switch {
	case shared == nil:
		return Nothing
	case slices.ContainsFunc(decisions, func(d Decision) bool { return d.Level != config.ShareSignatures }):
		return Part
	}
	return Whole
}

// Known is the state of a table that has a profile.
type Known struct {
	Extent Extent
	Stale  bool
}

// Source names a source, and whom to ask for access to it.
type Source struct{ Name, Contact string }

// Outline returns the sources and the problems that other sites may know of.
func (p *Policy) Outline(tables map[catalog.TableID]Known, private []catalog.Problem) (sources []Source, problems []catalog.Problem) {
	shown := map[string]bool{} // of the sources that have tables
	for id, table := range tables {
		shown[id.Source] = shown[id.Source] || table.Extent != Nothing
	}
	for _, source := range p.sources {
		if _, hasTables := shown[source.Name]; !hasTables {
			shown[source.Name] = !p.Hides(catalog.TableID{Source: source.Name})
		}
		if shown[source.Name] {
			sources = append(sources, Source{source.Name, source.Contact})
		}
	}
	listed := map[catalog.Problem]bool{}
	for _, problem := range private {
		if shared, ok := p.problem(problem, tables); ok && shown[problem.Source] && !listed[shared] {
			problems, listed[shared] = append(problems, shared), true
		}
	}
	return sources, problems
}

func (p *Policy) problem(private catalog.Problem, tables map[catalog.TableID]Known) (catalog.Problem, bool) {
	shared := catalog.Problem{TableID: private.TableID, Message: causeTable}
	switch table, known := tables[private.TableID]; {
	case private.Table == "":
		shared.Message = causeSource
	case known && table.Extent == Nothing, !known && p.HidesPlace(private.TableID):
		return shared, false
	case known && !table.Stale:
		// A doubt may concern a column that is withheld.
		if shared.Message = causeDoubtRead; table.Extent != Whole {
			return shared, false
		}
	case !known && (p.hidesAny(private.Source) || p.Hides(private.TableID) || strings.Contains(private.Table, "=")):
		// What was never read may be a folder or a file of hidden tables, or have only hidden columns.
		// The name of a partition's folder holds a cell.
		shared.Table, shared.Message = "", causeSource
	}
	if !p.cautious {
		return private, true
	}
	return shared, true
}
