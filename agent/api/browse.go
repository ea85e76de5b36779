package api

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/knowledge"
)

// The limits of the catalog in brief.
const (
	// MaxListedSources is how many of one site's sources the overview names.
	MaxListedSources = 200
	// MaxListedColumns is how many of one table's columns a listing names.
	MaxListedColumns = 6
)

func countTables(_ context.Context, snapshot Snapshot, _ params) (*wire.Overview, error) {
	all := snapshot.Engine().Catalog().Tables
	overview := wire.Overview{Answer: answerOf(snapshot, nil), Counts: countsOf(snapshot, all), Problems: len(snapshot.Problems()), Results: []wire.SiteCounts{}}
	bySite := map[string][]*catalog.Table{}
	for _, table := range all {
		bySite[table.ID.Site] = append(bySite[table.ID.Site], table)
	}
	for _, name := range slices.Sorted(maps.Keys(bySite)) {
		site := wire.SiteCounts{Site: name, Counts: countsOf(snapshot, bySite[name]), Largest: largestSources(bySite[name])}
		overview.Results, overview.Truncated = append(overview.Results, site), overview.Truncated || site.Sources > len(site.Largest)
	}
	return &overview, nil
}

func countsOf(snapshot Snapshot, tables []*catalog.Table) wire.Counts {
	counts, sources := wire.Counts{Tables: len(tables)}, map[[2]string]bool{}
	for _, table := range tables {
		sources[[2]string{table.ID.Site, table.ID.Source}] = true
		counts.Columns += len(table.Columns)
		counts.Rows += table.Rows
		if snapshot.Stale(table.ID) {
			counts.StaleTables++
		}
	}
	counts.Sources = len(sources)
	return counts
}

func largestSources(tables []*catalog.Table) (sources []wire.SourceCount) {
	sizes := map[string]int{}
	for _, table := range tables {
		sizes[table.ID.Source]++
	}
	for source, size := range sizes {
		sources = append(sources, wire.SourceCount{Source: source, Tables: size})
	}
	slices.SortFunc(sources, func(a, b wire.SourceCount) int {
		return cmp.Or(cmp.Compare(b.Tables, a.Tables), cmp.Compare(a.Source, b.Source))
	})
	return sources[:min(len(sources), MaxListedSources)]
}

func browseTables(ctx context.Context, snapshot Snapshot, values params) (*wire.Listing, error) {
	site, source := values.Get("site"), values.Get("source")
	tables := snapshot.Engine().Catalog().Tables
	var numbers []uint32
	var gaps []query.Gap
	if name := values.Get("topic"); name != "" {
		topic, lacking, err := topicNamed(ctx, snapshot.Engine(), name)
		if err != nil {
			return nil, err
		}
		numbers, gaps = tablesUnder(topic), lacking
	} else {
		for number := range tables {
			numbers = append(numbers, uint32(number))
		}
	}
	numbers = slices.DeleteFunc(numbers, func(number uint32) bool {
		id := tables[number].ID
		return site != "" && id.Site != site || source != "" && id.Source != source
	})
	numbers = closestNames(tables, numbers, values.Get("name"))
	listing := wire.Listing{Answer: answerOf(snapshot, gaps), Total: len(numbers), Results: []wire.ListedTable{}}
	for _, number := range pageOf(numbers, values.paging(), &listing.Answer) {
		listing.Results = append(listing.Results, listedTableOf(snapshot, number))
	}
	return &listing, nil
}

// closestNames keeps the tables whose full name has every word of the text, in any case.
// First come the names that start with the text, then those that hold it; among equals, the shortest.
func closestNames(tables []*catalog.Table, numbers []uint32, text string) []uint32 {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return numbers
	}
	words := strings.Fields(text)
	var starting, holding, others []uint32
	for _, number := range numbers {
		own, full := strings.ToLower(tables[number].ID.Table), strings.ToLower(tables[number].ID.String())
		switch {
		case full == text || strings.HasPrefix(own, text):
			starting = append(starting, number)
		case strings.Contains(own, text):
			holding = append(holding, number)
		case !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(full, word) }):
			others = append(others, number)
		}
	}
	for _, equals := range [...][]uint32{starting, holding, others} {
		slices.SortStableFunc(equals, func(a, b uint32) int { return cmp.Compare(len(tables[a].ID.Table), len(tables[b].ID.Table)) })
	}
	return slices.Concat(starting, holding, others)
}

func listedTableOf(snapshot Snapshot, number uint32) wire.ListedTable {
	table := snapshot.Engine().Catalog().Tables[number]
	listed := wire.ListedTable{
		Table: wire.Table(table.ID), Standing: standingOf(snapshot, table.ID), Rows: table.Rows, ColumnCount: len(table.Columns), FirstColumns: []string{},
	}
	for i := range min(len(table.Columns), MaxListedColumns) {
		listed.FirstColumns = append(listed.FirstColumns, table.Columns[i].Name)
	}
	about := table.Comment
	if note := snapshot.Engine().NoteOn(knowledge.TablePlace(table.ID)); note != nil {
		about = cmp.Or(note.Text, about)
	}
	listed.About = excerptAround(about, nil)
	return listed
}
