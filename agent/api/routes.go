package api

import (
	"slices"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
)

// The parameters that several routes take.
var (
	tableParam  = required("table", "A table's full name, or any unambiguous ending.")
	offsetParam = optional("offset", "integer", "How many results to skip.").from(0)
	limitParam  = optional("limit", "integer", "The most results to give; 0 is the default, which is 50.").between(0, MaxPageLength)
	minParam    = optional("min", "number", "The least weight.").between(0, 1)
	tablesParam = optional("table", "string", "Only what touches these tables.").repeatable()
	sourceParam = optional("source", "string", "Only within these sources.").repeatable()
	siteParam   = optional("site", "string", "Only within these sites.").repeatable()
)

// routes is the route table.
func routes(b Backend, options Options) []route {
	var all []route
	describe := get("/v1/openapi.json", auth.Reader, "Describe this API in OpenAPI 3.1", gives(openAPI(&all)))
	all = slices.Concat([]route{describe}, catalogRoutes(b), graphRoutes(b.Snapshots, b.Rows), curationRoutes(b), ruleRoutes(b.Rules), rowRoutes(b),
		consoleRoutes(b.Snapshots), siteRoutes(b), tokenRoutes(tokenAdmin{options.Tokens, options.Settings}), signInRoutes(door{options.SignIn}))
	return all
}

func catalogRoutes(b Backend) []route {
	s, past := b.Snapshots, historian{b.Sources}
	return []route{
		get("/v1/tables", auth.Reader, "List the tables, and those that could not be read", fromSnapshot(s, listTables)),
		get("/v1/topics", auth.Reader, "List the tables in labelled groups", fromSnapshot(s, listTopics)),
		get("/v1/overview", auth.Reader, "Count the tables by site and source", fromSnapshot(s, countTables)),
		get("/v1/browse", auth.Reader, "List a page of the tables of a site, a source, a topic or a name", fromSnapshot(s, browseTables),
			optional("site", "string", "Only this site's tables."),
			optional("source", "string", "Only this source's tables."),
			optional("topic", "string", "Only this topic's tables."),
			optional("tag", "string", "Only the tables with this tag, on themselves, a column, their schema or their source."),
			optional("owner", "string", "Only the tables with this owner, in the same way."),
			optional("table_kind", "string", "Only the tables of this kind: original, copy, summary, lookup, family or view."),
			optional("family", "string", "Only the members of the families of this name."),
			optional("fold", "boolean", "Give a family once, as its last member."),
			optional("name", "string", "Any parts of a table's full name. The closest names come first."),
			offsetParam, limitParam),
		get("/v1/browse/topics", auth.Reader, "List a page of the topics, without their tables", fromSnapshot(s, browseTopics),
			optional("topic", "string", "List the topics within this one."), offsetParam, limitParam),
		post("/v1/search", auth.Reader, "Rank the tables that answer a question in plain words", fromSnapshot(s, searchTables)).
			withTimeLimit(QueryTimeLimit),
		get("/v1/other-files", auth.Reader, "List this site's files that are of no kind that can be read", fromSnapshot(s, listOtherFiles)),
		get("/v1/problems", auth.Reader, "List a page of the tables that could not be read", fromSnapshot(s, listProblems), offsetParam, limitParam),
		get("/v1/describe", auth.Reader, "Give one table's column profiles", fromSnapshot(s, describeTable), tableParam,
			optional("assistant", "boolean", "The answer goes to a model, so it has cells only of sources that allow that.")),
		get("/v1/history", auth.Reader, "List how one table has changed, newest first", fromSnapshot(s, past.history), tableParam),
		get("/v1/changes", auth.Reader, "List a page of the changes at all sites, newest first, with their impact", fromSnapshot(s, past.changes),
			optional("since", "string", "A duration such as 12h or 7d, a date, or an RFC 3339 time. Without it, all that is kept."), offsetParam, limitParam),
		get("/v1/whereabouts", auth.Reader, "Say whether a table or a column is there, has a new name, or has gone", fromSnapshot(s, past.whereabouts),
			tableParam, optional("column", "string", "One of its columns.")),
		get("/v1/lineage", auth.Reader, "Trace a table or a column through the views", fromSnapshot(s, traceLineage),
			required("target", "A table or a column."),
			oneOf("direction", "Without it, both.", wire.Upstream, wire.Downstream)),
		get("/v1/impact", auth.Reader, "List all that is made from a table or a column, or reads it, and whom to tell", fromSnapshot(s, listImpact),
			required("target", "A table or a column.")),
	}
}

func graphRoutes(s Snapshots, rows Rows) []route {
	return []route{
		post("/v1/query", auth.Reader, "Run an SRQL program", fromSnapshot(s, runQuery)).
			withTimeLimit(QueryTimeLimit).withBodyLimit(maxFileRequestBytes).withLayout(anyOf{columnResults{}, tableResults{}, pathResults{}}),
		post("/v1/bring", auth.Reader, "Say what joins a file of the caller's, completes it or is like it; the file is not kept", fromSnapshot(s, bringFile)).
			withTimeLimit(QueryTimeLimit).withBodyLimit(maxFileRequestBytes),
		get("/v1/joins", auth.Reader, "List a page of the keys that join a table", fromSnapshot(s, listJoins),
			tableParam, optional("guesses", "boolean", "List the unlikely keys too, last."), offsetParam, limitParam),
		post("/v1/join", auth.Reader, "Give the ways that a person would join some tables, best first, and run one if asked", answers(runner{s, rows}.answer)),
		get("/v1/similar", auth.Reader, "List the tables that hold the same kind of rows", fromSnapshot(s, relatedTables((*query.Engine).Similar)), tableParam).
			withTimeLimit(QueryTimeLimit).withLayout(tableResults{}),
		get("/v1/copies", auth.Reader, "List a table's copies and near copies", fromSnapshot(s, relatedTables((*query.Engine).Copies)), tableParam).
			withTimeLimit(QueryTimeLimit).withLayout(tableResults{}),
		get("/v1/edges", auth.Reader, "Stream the edges between columns", streams(s, streamEdges),
			optional("kind", "string", "A kind of edge, such as pkfk. Without it, all.").repeatable(),
			optional("classes", "boolean", "List each class of equal columns once, in place of its pairs."),
			optional("labels", "boolean", "Add the words, figures and short names to show."),
			minParam, tablesParam, sourceParam, siteParam).withLayout(edgeListing{}),
		get("/v1/nodes", auth.Reader, "List the columns, 10,000 at a time", fromSnapshot(s, listNodes),
			tablesParam, sourceParam, siteParam, optional("offset", "integer", "The next of the page before.").from(0)),
		get("/v1/export", auth.Reader, "Write tables and joins as mermaid, dbml, dbt or sql", fromSnapshot(s, exportGraph),
			tablesParam, sourceParam, siteParam, minParam,
			required("format", "mermaid, dbml, dbt or sql."),
			oneOf("dialect", "For sql and dbt. Without it, the source's.", "postgres", "mysql")),
	}
}

func rowRoutes(b Backend) []route {
	return []route{
		post("/v1/sql", auth.Reader, "Stream the rows of a statement", streams(b.Rows, streamRows)).
			withSQLPermission().withLayout(rowListing{}),
		post("/v1/join/rows", auth.Reader, "Stream the rows of a route, from where its tables lie", streams(runner{b.Snapshots, b.Rows}, streamRoute)).
			withSQLPermission().withLayout(rowListing{}),
		get("/v1/views", auth.Reader, "List every site's views, or give one", listViews(b.Views), optional("name", "string", "Only this view.")),
		write("/v1/views/create", auth.Curator, "Save a statement as a view, and wait until the snapshot shows it", answers(b.Views.CreateView),
			func(r wire.ViewRequest) string { return r.Name }).withSQLPermission(),
		write("/v1/views/drop", auth.Curator, "Drop one of this site's views", confirms(b.Views.DropView),
			func(r wire.ViewDrop) string { return r.Name }).withSQLPermission(),
		get("/v1/cache", auth.Curator, "List the cached copies", gives(b.Rows.Cache)).withSQLPermission(),
		write("/v1/cache/add", auth.Curator, "Cache some or all columns of a table", answers(b.Rows.AddToCache),
			func(r wire.CacheRequest) string { return r.Table }).withSQLPermission(),
		write("/v1/cache/drop", auth.Curator, "Delete a cached copy", confirms(b.Rows.DropFromCache),
			func(r wire.CacheDrop) string { return r.Table }).withSQLPermission(),
	}
}

func tokenRoutes(t tokenAdmin) []route {
	return []route{
		get("/v1/caller", auth.Reader, "Give the caller's name, role and permission", gives(describeCaller)),
		get("/v1/tokens", auth.Admin, "List the site's tokens", gives(t.list)),
		write("/v1/tokens", auth.Admin, "Create a token, whose secret is given only here", answers(t.create), audit.Grant),
		write("/v1/tokens/revoke", auth.Admin, "Revoke a token", confirms(t.revoke),
			func(r wire.Revocation) string { return r.Name }),
	}
}
