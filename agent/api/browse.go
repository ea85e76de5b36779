package api

import (
	"cmp"
	"context"
	"maps"
	"slices"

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
	// MaxListedLabels is how many of its tags, and of its owners.
	MaxListedLabels = 8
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
	filter, err := filterOf(values.Get("site"), values.Get("source"), values.Get("tag"), values.Get("owner"), values.Get("table_kind"))
	if err != nil {
		return nil, err
	}
	tables := snapshot.Engine().Catalog().Tables
	var numbers []uint32
	var gaps []query.Gap
	var trail []wire.ListedTopic
	if name := values.Get("topic"); name != "" {
		topic, above, lacking, err := topicNamed(ctx, snapshot, name)
		if err != nil {
			return nil, err
		}
		numbers, trail, gaps = topic.AllTables(), above, lacking
	} else {
		for number := range tables {
			numbers = append(numbers, uint32(number))
		}
	}
	numbers = snapshot.Engine().List(numbers, query.Listing{Filter: filter, Name: values.Get("name"), Family: values.Get("family"), Fold: values.Bool("fold")})
	listing := wire.Listing{Answer: answerOf(snapshot, gaps), Total: len(numbers), Trail: trail}
	for _, number := range pageOf(numbers, values.paging(), &listing.Answer) {
		listing.Results = append(listing.Results, listedTableOf(snapshot, number))
	}
	return &listing, nil
}

func listedTableOf(snapshot Snapshot, number uint32) wire.ListedTable {
	table := snapshot.Engine().Catalog().Tables[number]
	listed := wire.ListedTable{
		Table: wire.Table(table.ID), Standing: tableStatus(snapshot, table.ID), Rows: table.Rows, RowsWithheld: table.RowsWithheld(), ColumnCount: len(table.Columns), FirstColumns: []string{},
	}
	for i := range min(len(table.Columns), MaxListedColumns) {
		listed.FirstColumns = append(listed.FirstColumns, table.Columns[i].Name)
	}
	about := table.Comment
	if note := snapshot.Engine().NoteOn(knowledge.TablePlace(table.ID)); note != nil {
		about = cmp.Or(note.Text, about)
	}
	labels := snapshot.Engine().LabelsOf(number)
	listed.Tags, listed.Owners = labels.Tags[:min(len(labels.Tags), MaxListedLabels)], labels.Owners[:min(len(labels.Owners), MaxListedLabels)]
	listed.Workbook = workbookOf(snapshot, table.ID)
	listed.About = excerptAround(about, nil)
	return listed
}
