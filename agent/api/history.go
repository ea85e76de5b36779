package api

import (
	"context"
	"time"

	"aurum/agent/wire"
	"aurum/query"
)

func tableHistory(sources Sources) func(context.Context, Snapshot, params) (*wire.History, error) {
	return func(ctx context.Context, snapshot Snapshot, values params) (*wire.History, error) {
		number, err := snapshot.Engine().Names().Table(values.Get("table"))
		if err != nil {
			return nil, err
		}
		id := snapshot.Engine().Catalog().Tables[number].ID
		var gaps []query.Gap
		events, err := sources.History(ctx, id)
		if err != nil {
			gaps = append(gaps, query.Gap{Site: id.Site, Reason: "it keeps the table's history, and did not give it: " + err.Error()})
		}
		history := wire.History{Answer: answerOf(snapshot, gaps), Table: wire.Table(id), Results: []wire.Event{}}
		for _, e := range events {
			history.Results = append(history.Results, wire.Event{
				Time: time.UnixMilli(e.Time).UTC(), Kind: string(e.Kind), Column: e.Column, From: e.From, To: e.To,
			})
		}
		return &history, nil
	}
}
