package api

import (
	"slices"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

func curationRoutes(b Backend) []route {
	s, c := b.Snapshots, curation{b.Snapshots, b.Knowledge}
	reviewed := func(r wire.ReviewRequest) string { return r.ID }
	return []route{
		get("/v1/notes", auth.Reader, "List the notes, or give one", fromSnapshot(s, listNotes),
			optional("target", "string", "A table, a column or a source. Without it, every note."),
			optional("to", "string", "The other column of an edge."),
			optional("source", "boolean", "The target is a source."),
			optional("history", "boolean", "Also list every change of the target's note.")),
		write("/v1/notes/change", auth.Curator, "Set, change or remove a note; on another site's owned source it is a proposal", answers(c.changeNote), noteSubject),
		get("/v1/notes/stranded", auth.Reader, "List the notes whose table or column has gone, with the likely successor", fromSnapshot(s, historian{b.Sources}.stranded),
			optional("table", "string", "Only those whose successor is this table, or lies in it.")),
		write("/v1/notes/move", auth.Curator, "Say that a table or a column that has gone lives on under another name", answers(c.move),
			func(r wire.Move) string { return r.From + " → " + r.To }),
		get("/v1/dictionary", auth.Reader, "Give a row for each table and column, with its note, to edit and import", fromSnapshot(s, listDictionary),
			tablesParam, sourceParam, siteParam),
		write("/v1/import", auth.Curator, "Import a dictionary, a dbt manifest or OpenLineage events", answers(c.importFile),
			func(r wire.Import) string { return r.Kind }).withBodyLimit(MaxImportBytes),
		// OpenLineage's clients add this path to the address that they are given.
		write("/api/v1/lineage", auth.Curator, "Accept one OpenLineage event", answers(c.acceptEvent), nil),
		write("/v1/link", auth.Reader, "Confirm a join; from a reader it is a proposal", answers(c.link), joinSubject),
		write("/v1/unlink", auth.Reader, "Remove a join; from a reader it is a proposal", answers(c.unlink), joinSubject),
		get("/v1/proposals", auth.Reader, "List the open proposals and the most doubtful joins", fromSnapshot(s, listProposals),
			optional("doubtful", "integer", "How many doubtful joins to offer.").between(0, query.MaxDoubtful).byDefault(defaultDoubtful)),
		write("/v1/proposals/accept", auth.Curator, "Give a proposal effect", answers(c.reviewBy(knowledge.Accept)), reviewed),
		write("/v1/proposals/reject", auth.Curator, "Close a proposal", answers(c.reviewBy(knowledge.Reject)), reviewed),
		get("/v1/decisions", auth.Reader, "List every proposal and decision", fromSnapshot(s, listDecisions)),
		write("/v1/decisions/undo", auth.Curator, "Undo a decision", answers(c.reviewBy(knowledge.Undo)), reviewed),
		get("/v1/review", auth.Reader, "Give the doubtful joins, and a page each of proposals and decisions", fromSnapshot(s, reviewQueue),
			optional("proposals", "integer", "How many proposals to skip.").from(0),
			optional("decisions", "integer", "How many decisions to skip.").from(0)),
		write("/v1/access/request", auth.Reader, "Ask the sites that own a route's tables for access", answers(c.requestAccess),
			func(r wire.AccessAsk) string { return strings.Join(slices.Concat(r.Tables, r.Needs), ", ") }).withTimeLimit(QueryTimeLimit),
		get("/v1/access", auth.Reader, "List a page of the requests for access that the caller made or may answer", fromSnapshot(s, listRequests), offsetParam, limitParam),
		write("/v1/access/answer", auth.Curator, "Answer a request for access to this site; it changes no permission", answers(c.answerAccess),
			func(r wire.AccessReply) string { return r.ID }),
		write("/v1/verify", auth.Curator, "Replace estimates by exact figures; example rows need the permission sql", answers(c.verify),
			func(r wire.VerifyRequest) string { return r.Table }),
	}
}

func noteSubject(change wire.NoteChange) string {
	if change.To == "" {
		return change.Target
	}
	return change.Target + " → " + change.To
}

func joinSubject(join wire.JoinRequest) string {
	var pairs []string
	for _, pair := range join.Pairs {
		pairs = append(pairs, pair.From+" → "+pair.To)
	}
	return strings.Join(pairs, ", ")
}
