package agent_test

import (
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

func TestAnySiteTracesAViewThatIsNotProfiled(t *testing.T) {
	sites, _ := federate(t, memnet.New(0), 2)
	for _, s := range sites {
		s.start()
	}
	for _, s := range sites {
		s.ready(2)
	}
	ctx := client.Latest(t.Context())
	noted := must(sites[0].ChangeNote(ctx, wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "itemb:tag"}, Tags: []string{"pii"}})).Results[0].On
	origin := knowledge.Place(noted).ColumnID()
	view := &knowledge.ViewRecord{
		ID:      catalog.TableID{Site: "offline", Source: "views", Table: "labels"},
		Columns: []knowledge.ViewColumn{{Name: "label", Origins: []catalog.ColumnID{origin}}}, Uses: []catalog.TableID{origin.TableID},
	}
	must(sites[0].agent.KnowledgeBackend().Write(ctx, knowledge.Entry{View: view}))
	down := must(sites[1].Lineage(ctx, "itemb:tag", "")).Results
	if len(down) != 1 || down[0].Direction != wire.Downstream || down[0].Place.Column != "label" || !down[0].Dormant {
		t.Fatalf("downstream: %+v", down)
	}
	up := must(sites[1].Lineage(ctx, knowledge.Place(down[0].Place).FullName(), wire.Upstream)).Results
	if len(up) != 1 || up[0].Place != noted || up[0].Dormant {
		t.Errorf("upstream: %+v", up)
	}
	if _, err := sites[1].Lineage(ctx, "itemb", "sideways"); !client.HasCode(err, wire.CodeBadRequest) {
		t.Errorf("an unknown direction: %v", err)
	}
}
