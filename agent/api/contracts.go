package api

import (
	"aurum/agent/wire"
	"aurum/query"
)

// contract is what a route takes and gives. Its role and summary are in the route table.
type contract struct {
	parameters   []parameter
	body, answer any // values of their types
}

func gives(answer any, parameters ...parameter) contract {
	return contract{parameters: parameters, answer: answer}
}

func exchanges(body, answer any) contract { return contract{body: body, answer: answer} }

// contracts has one entry for each route, from which the OpenAPI description is made.
func contracts() map[string]contract {
	table := needed("table", "A table's full name, or any unambiguous ending.")
	offset := optional("offset", "integer", "How many results to skip.").from(0)
	limit := optional("limit", "integer", "The most results to give; 0 is the default.").between(0, MaxPageLength)
	weight := optional("min", "number", "The least weight.").between(0, 1)
	tables := optional("table", "string", "Only what touches these tables.").repeatable()
	sources := optional("source", "string", "Only within these sources.").repeatable()
	sites := optional("site", "string", "Only within these sites.").repeatable()
	return map[string]contract{
		"GET /v1/openapi.json": gives(jsonObject{}),
		"GET /v1/status":       gives(wire.Status{}, optional("members", "integer", "How many members must be alive for ready.").from(1)),
		"GET /v1/tables":       gives(wire.Tables{}),
		"GET /v1/topics":       gives(wire.Topics{}),
		"GET /v1/other-files":  gives(wire.Files{}),
		"GET /v1/describe":     gives(wire.Description{}, table),
		"GET /v1/history":      gives(wire.History{}, table),
		"GET /v1/lineage": gives(wire.Lineage{},
			needed("target", "A table or a column."),
			oneOf("direction", "Without it, both.", wire.Upstream, wire.Downstream)),
		"GET /v1/nodes": gives(wire.Nodes{}, tables, sources, sites,
			optional("offset", "integer", "The next of the page before.").from(0)),
		"GET /v1/export": gives(wire.Export{}, tables, sources, sites,
			needed("format", "mermaid, dbml, dbt or sql."),
			oneOf("dialect", "For sql and dbt. Without it, the source's.", "postgres", "mysql"),
			weight),
		"GET /v1/edges": gives(edgeListing{},
			optional("kind", "string", "A kind of edge, such as pkfk. Without it, all.").repeatable(),
			optional("classes", "boolean", "List each class of equal columns once, in place of its pairs."),
			weight, tables, sources, sites),
		"POST /v1/query":  exchanges(wire.Query{}, anyOf{columnResults{}, tableResults{}, pathResults{}}),
		"POST /v1/sql":    exchanges(wire.SQLRequest{}, rowListing{}),
		"GET /v1/members": gives(wire.Members{}),

		"GET /v1/overview": gives(wire.Overview{}),
		"GET /v1/browse": gives(wire.Listing{},
			optional("site", "string", "Only this site's tables."),
			optional("source", "string", "Only this source's tables."),
			optional("topic", "string", "Only this topic's tables."),
			optional("name", "string", "Any part of a table's full name."), offset, limit),
		"GET /v1/browse/topics": gives(wire.TopicListing{}, optional("topic", "string", "List the topics within this one."), offset, limit),
		"POST /v1/search":       exchanges(wire.SearchRequest{}, wire.Search{}),

		"GET /v1/caller":             gives(wire.Caller{}),
		"GET /v1/problems":           gives(wire.Problems{}, offset, limit),
		"GET /v1/disclosure/columns": gives(wire.DisclosedColumns{}, offset, limit),
		"GET /v1/review": gives(wire.ReviewQueue{},
			optional("proposals", "integer", "How many proposals to skip.").from(0),
			optional("decisions", "integer", "How many decisions to skip.").from(0)),

		"POST /v1/link":             exchanges(wire.JoinRequest{}, wire.Decisions{}),
		"POST /v1/unlink":           exchanges(wire.JoinRequest{}, wire.Decisions{}),
		"GET /v1/proposals":         gives(wire.Proposals{}, optional("doubtful", "integer", "How many doubtful joins to offer.").between(0, query.MaxDoubtful)),
		"POST /v1/proposals/accept": exchanges(wire.ReviewRequest{}, wire.Decisions{}),
		"POST /v1/proposals/reject": exchanges(wire.ReviewRequest{}, wire.Decisions{}),
		"GET /v1/decisions":         gives(wire.Decisions{}),
		"POST /v1/decisions/undo":   exchanges(wire.ReviewRequest{}, wire.Decisions{}),
		"GET /v1/notes": gives(wire.Notes{},
			optional("target", "string", "A table, a column or a source. Without it, every note."),
			optional("to", "string", "The other column of an edge."),
			optional("source", "boolean", "The target is a source.")),
		"POST /v1/notes/change": exchanges(wire.NoteChange{}, wire.Notes{}),

		"GET /v1/views":         gives(wire.Views{}, optional("name", "string", "Only this view.")),
		"POST /v1/views/create": exchanges(wire.ViewRequest{}, wire.Views{}),
		"POST /v1/views/drop":   exchanges(wire.ViewDrop{}, wire.Answer{}),
		"GET /v1/cache":         gives(wire.Cache{}),
		"POST /v1/cache/add":    exchanges(wire.CacheRequest{}, wire.Cache{}),
		"POST /v1/cache/drop":   exchanges(wire.CacheDrop{}, wire.Answer{}),

		"GET /v1/disclosure":      gives(wire.Disclosure{}),
		"POST /v1/verify":         exchanges(wire.VerifyRequest{}, wire.Verification{}),
		"POST /v1/refresh":        exchanges(wire.RefreshRequest{}, wire.Refreshed{}),
		"POST /v1/members/remove": exchanges(wire.Removal{}, wire.Answer{}),
		"POST /v1/recover":        exchanges(struct{}{}, wire.Answer{}),
		"GET /v1/backup":          gives(wire.Backup{}),
		"POST /v1/restore":        exchanges(wire.Restoration{}, wire.Restored{}),
		"GET /v1/tokens":          gives(wire.Tokens{}),
		"POST /v1/tokens":         exchanges(wire.TokenRequest{}, wire.NewToken{}),
		"POST /v1/tokens/revoke":  exchanges(wire.Revocation{}, wire.Answer{}),
	}
}
