package imports

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/query/export"
	"aurum/query/knowledge"
	"aurum/query/lineage"
)

// project is a manifest, with the table of each node that has one.
type project struct {
	*Importer
	name    string
	nodes   map[string]*node
	tableOf map[string]catalog.TableID
	groups  map[string]string // their owners
	reached map[string][]catalog.TableID
	decided map[string]bool // by subject
}

// DBT plans the notes, joins and lineage of a manifest. The project's earlier lineage is replaced.
func (m *Importer) DBT(file []byte) (Plan, error) {
	read, err := readManifest(file)
	if err != nil {
		return Plan{}, err
	}
	p := &project{
		Importer: m, name: cmp.Or(read.Metadata.Project, read.Metadata.ID), nodes: read.Nodes,
		tableOf: map[string]catalog.TableID{}, groups: map[string]string{}, reached: map[string][]catalog.TableID{}, decided: map[string]bool{},
	}
	for _, group := range read.Groups {
		if group != nil {
			p.groups[group.Name] = wordsOf(group.Owner)
		}
	}
	for _, decision := range m.base.Decisions() {
		p.decided[decision.Subject()] = true
	}
	ids, made := slices.Sorted(maps.Keys(p.nodes)), flows{}
	for _, id := range p.locate(ids) {
		p.describe(id)
	}
	for _, id := range ids {
		if p.nodes[id].Test.Name == "relationships" {
			p.relate(id)
		} else if flow := p.flowOf(id); len(flow.Uses) > 0 {
			made[flow.ID] = flow
		}
	}
	m.replaceFlows(m.standingFlows()[p.by()], made)
	return m.plan, nil
}

func (p *project) by() string { return "dbt project " + p.name }

// locate finds the nodes' tables, and returns the one node that speaks for each table.
func (p *project) locate(ids []string) (speakers []string) {
	claims := map[catalog.TableID][]string{}
	for _, id := range ids {
		n := p.nodes[id]
		if n.relation() == "" {
			continue
		}
		table, reason := p.table(n.relation(), p.home)
		// A file of a model's name is more likely its input than its result.
		if _, kind := filetype.Cut(table.Table); n.isBuilt() && kind != filetype.Unknown && n.Config.Materialized != "external" {
			reason = "only a file has that name"
		}
		if reason != "" {
			p.leaveOut(id, n.relation()+": "+reason)
		} else {
			claims[table] = append(claims[table], id)
		}
	}
	for _, table := range slices.SortedFunc(maps.Keys(claims), catalog.CompareTables) {
		rivals := claims[table]
		// A table without a schema fits the nodes of any. Its source's name then tells them apart, or nothing does.
		differs := func(id string) bool { return p.nodes[id].relation() != p.nodes[rivals[0]].relation() }
		if slices.ContainsFunc(rivals, differs) {
			rivals = slices.DeleteFunc(rivals, func(id string) bool {
				other := !strings.EqualFold(p.nodes[id].Schema, table.Source)
				if other {
					p.leaveOut(id, "nodes of several schemas fit "+table.String())
				}
				return other
			})
		}
		for i, id := range rivals {
			if p.tableOf[id] = table; i == 0 {
				speakers = append(speakers, id)
			}
		}
	}
	return speakers
}

func (p *project) describe(id string) {
	n, table := p.nodes[id], p.all[p.tableOf[id]]
	note := noteFrom(&n.described, knowledge.TablePlace(table.ID), table.Comment)
	note.Owner = cmp.Or(note.Owner, p.groups[n.Group], wordsOf(n.SourceMeta["owner"]))
	p.note(id, note)
	noted := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(n.Columns)) {
		column, found := p.column(table.ID, name)
		if !found {
			p.leaveOut(id+":"+name, table.ID.String()+" has no such column")
		} else if !noted[column.Column] {
			at := slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == column.Column })
			noted[column.Column] = true
			p.note(id+":"+name, noteFrom(new(n.Columns[name]), knowledge.ColumnPlace(column), table.Columns[at].Comment))
		}
	}
}

// noteFrom leaves out a description that the database has as its comment.
func noteFrom(d *described, on knowledge.Place, comment string) *knowledge.Note {
	note, meta := &knowledge.Note{On: on, Tags: slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Tags, d.Config.Tags))))}, map[string]any{}
	if text := strings.TrimSpace(d.Description); text != strings.TrimSpace(comment) {
		note.Text = text
	}
	maps.Copy(meta, d.Meta)
	maps.Copy(meta, d.Config.Meta)
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		switch value := wordsOf(meta[key]); {
		case key == export.OwnerKey:
			note.Owner = value
		case key != export.CommentKey && value != "":
			note.Fields = append(note.Fields, knowledge.Field{Key: key, Value: value})
		}
	}
	return note
}

var quotedName = regexp.MustCompile(`['"]([^'"]+)['"]`)

// relate confirms the join of a test that must pass, and proposes that of one that only warns.
// Whatever a curator has decided of the join stands.
func (p *project) relate(id string) {
	test := p.nodes[id]
	child, parent := p.endsOf(test)
	if p.tableOf[child].Table == "" || p.tableOf[parent].Table == "" {
		p.leaveOut(id, "one of its tables is not in the catalog")
		return
	}
	from, hasFrom := p.column(p.tableOf[child], wordsOf(test.Test.Arguments["column_name"]))
	to, hasTo := p.column(p.tableOf[parent], wordsOf(test.Test.Arguments["field"]))
	decision := &knowledge.Decision{
		Pairs:  []knowledge.JoinPair{{From: knowledge.ColumnPlace(from), To: knowledge.ColumnPlace(to)}},
		Reason: "a relationships test in the " + p.by(),
		// A test of some rows says nothing of the others.
		Proposed: strings.EqualFold(test.Config.Severity, "warn") || test.Config.Where != "",
	}
	switch {
	case !hasFrom || !hasTo || decision.Check() != nil:
		p.leaveOut(id, "it does not compare two columns of the catalog")
	case p.decided[decision.Subject()]:
		p.plan.Unchanged++
	default:
		p.decided[decision.Subject()], p.plan.Entries = true, append(p.plan.Entries, knowledge.Entry{Decision: decision})
	}
}

// endsOf tells a test's two nodes apart by the ref() or source() that it leads to.
func (p *project) endsOf(test *node) (child, parent string) {
	var named []string
	for _, match := range quotedName.FindAllStringSubmatch(wordsOf(test.Test.Arguments["to"]), -1) {
		named = append(named, match[1])
	}
	for _, id := range test.DependsOn.Nodes {
		n := p.nodes[id]
		if n != nil && parent == "" && (id != test.Attached || len(test.DependsOn.Nodes) == 1) &&
			slices.Contains(named, n.Name) && (n.SourceName == "" || slices.Contains(named, n.SourceName)) {
			parent = id
		} else {
			child = id
		}
	}
	return cmp.Or(test.Attached, child, parent), parent
}

// tablesUnder lists the tables that a node reads. It passes over a node without one, whose name a site may withhold.
func (p *project) tablesUnder(id string) []catalog.TableID {
	tables, known := p.reached[id]
	if known || p.nodes[id] == nil {
		return tables
	}
	p.reached[id] = nil // ends a cycle
	for _, input := range p.nodes[id].DependsOn.Nodes {
		if table, found := p.tableOf[input]; found {
			tables = append(tables, table)
		} else {
			tables = append(tables, p.tablesUnder(input)...)
		}
	}
	p.reached[id] = slices.Compact(slices.SortedFunc(slices.Values(tables), catalog.CompareTables))
	return p.reached[id]
}

// flowOf returns one that uses nothing for a node that neither makes a table nor reads one.
func (p *project) flowOf(id string) knowledge.Flow {
	n, flow := p.nodes[id], knowledge.Flow{By: p.by()}
	table, located := p.tableOf[id]
	switch {
	case n.Type == "exposure":
		flow.ID = catalog.TableID{Site: p.home.Site, Source: "dbt:" + p.name, Table: n.Name}
		flow.Kind, flow.Owner = knowledge.Exposure, wordsOf(n.Owner)
	case n.isBuilt() && located:
		flow.ID, flow.Kind = table, knowledge.Model
		p.trace(&flow, n.Code)
	default:
		return flow
	}
	for _, input := range p.tablesUnder(id) {
		if !slices.Contains(flow.Uses, input) {
			flow.Uses, flow.Opaque = append(flow.Uses, input), append(flow.Opaque, input)
		}
	}
	tidy(&flow)
	return flow
}

func (p *project) trace(flow *knowledge.Flow, code string) {
	if code == "" {
		flow.Untraced = "the manifest has no SQL for it: run dbt compile"
		return
	}
	home := p.home
	home.Site, home.Source = flow.ID.Site, flow.ID.Source
	analysis, err := lineage.Trace(code, p.tables.ColumnsOf(home), lineage.Postgres, lineage.MySQL)
	if err != nil {
		flow.Untraced = err.Error()
		return
	}
	for i := range analysis.Columns {
		column, _ := p.tables.Column(flow.ID, analysis.Columns[i].Name)
		analysis.Columns[i].Name = column.Column
	}
	p.tables.Fill(flow, analysis)
}
