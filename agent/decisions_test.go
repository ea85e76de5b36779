package agent_test

import (
	"fmt"
	"slices"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

// awaitJoins waits until a site's believed joins are exactly these.
func (s *site) awaitJoins(want ...string) {
	s.t.Helper()
	eventually(s.t, func() error {
		var got []string
		_, err := s.Edges(s.t.Context(), client.EdgeFilter{}, func(item client.EdgeItem) error {
			if item.Kind == "pkfk" {
				got = append(got, fmt.Sprint(item.From.Column, ">", item.To.Column, " ", item.Confirmed))
			}
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			return fmt.Errorf("%s has the joins %v, not %v: %w", s.config.Site, got, want, err)
		}
		return nil
	})
}

func TestDecisionsReachEveryPeerAndOutliveARebuild(t *testing.T) {
	sites, folders := federate(t, memnet.New(0), 2)
	for _, s := range sites {
		s.start()
	}
	for _, s := range sites {
		s.ready(2)
	}
	const inferred, confirmed = "itemb_code>itemb_code false", "tag>tag true"
	sites[0].awaitJoins(inferred)
	join := func(from, to string) wire.JoinRequest {
		return wire.JoinRequest{Pairs: []wire.JoinNames{{From: from, To: to}}}
	}
	removal := must(sites[1].Unlink(t.Context(), join("itemc:itemb_code", "itemb:itemb_code"))).Results[0]
	if removal.State != "active" || removal.Author == "" || removal.Site != sites[1].config.Site || removal.Time.Unix() <= 0 {
		t.Errorf("%+v", removal)
	}
	must(sites[0].Link(t.Context(), join("itemc:tag", "itemb:tag")))
	for _, s := range sites {
		s.awaitJoins(confirmed)
	}

	before := sites[0].ready(2).Snapshot
	sites[1].stop()
	writeLink(t, folders[1], 1, 1)
	sites[1].start()
	for _, s := range sites {
		eventually(t, func() error {
			if s.ready(2).Snapshot == before {
				return fmt.Errorf("%s still serves snapshot %d", s.config.Site, before)
			}
			return nil
		})
		s.awaitJoins(confirmed)
	}
	must(sites[0].Undo(t.Context(), removal.ID))
	sites[1].awaitJoins(inferred, confirmed)
	if _, err := sites[1].Undo(t.Context(), removal.ID); !client.HasCode(err, wire.CodeRefused) {
		t.Error("undone twice:", err)
	}
}
