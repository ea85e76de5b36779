package api

import (
	"net/http"
	"time"

	"aurum/agent/wire"
	"aurum/query"
)

func (s *server) history(w http.ResponseWriter, r *http.Request) error {
	values, err := parameters(r, "table")
	if err != nil {
		return err
	}
	if values.Get("table") == "" {
		return refuse(wire.CodeBadRequest, "name the table whose history you want")
	}
	return s.respond(w, r, func(snapshot Snapshot) (any, error) {
		number, err := snapshot.Engine().ResolveTable(values.Get("table"))
		if err != nil {
			return nil, err
		}
		id := snapshot.Engine().Catalog().Tables[number].ID
		var gaps []query.Gap
		events, err := s.backend.History(r.Context(), id)
		if err != nil {
			gaps = append(gaps, query.Gap{Site: id.Site, Reason: "it keeps the table's history, and did not give it: " + err.Error()})
		}
		history := wire.History{Answer: answerOf(snapshot, gaps), Table: wire.Table(id), Results: []wire.Event{}}
		for _, e := range events {
			history.Results = append(history.Results, wire.Event{
				Time: time.UnixMilli(e.Time).UTC(), Kind: string(e.Kind), Column: e.Column, From: e.From, To: e.To,
			})
		}
		return history, nil
	})
}
