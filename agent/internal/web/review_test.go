package web_test

import (
	"log/slog"
	"net/http/httptest"
	"testing"

	"aurum/agent"
	"aurum/agent/wire"
	"aurum/config"
)

func TestAReaderProposesAndACuratorDecides(t *testing.T) {
	cfg := example("sales")
	cfg.DataDir = t.TempDir()
	s := ownSites(t, cfg, example("finance"))[0]
	reader := visit(t, s, "#/review")
	reader.becomeReader(cfg, "#/review")
	reader.sees("#doubtful", "of its values are in")
	reader.fill("#doubtful input", markupNote)
	reader.click("#doubtful button", "Propose to remove")
	reader.sees("#proposals", "rita", markupNote)
	if reader.count("#proposals button") > 0 {
		t.Error("a reader is offered a curator's buttons")
	}

	b := visit(t, s, "#/review")
	b.click("#doubtful button", "Confirm")
	b.sees("#decisions", "active", "Confirm this join")
	b.until(`document.activeElement.matches("#doubtful li:first-child")`)
	b.screenshots("review")
	b.click("#proposals button", "Reject")
	b.until(`document.activeElement.matches("#proposals")`)
	b.sees("#decisions li:first-child", "rejected by local")
	b.click("#decisions button", "Undo")
	b.click("#proposals button", "Accept")
	b.sees(".verdict", "Accepted")

	queue := must(s.ReviewQueue(t.Context(), 0, 0))
	if past := queue.Decisions.Results; queue.Proposals.Total != 0 || len(past) != 2 || past[0].Action != "unlink" || past[0].State != "active" {
		t.Errorf("got %+v", queue)
	}
}

func TestAnOwnerReviewsNotesAndThePageFollowsTheFederation(t *testing.T) {
	finance := example("finance")
	finance.Sources[0].Curation = config.CurationOwner
	sites := ownSites(t, example("sales"), finance)
	other, owner := sites[0], sites[1]
	invoices := wire.NoteTarget{Target: "invoices"}
	must(owner.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: invoices, Text: new("One row for each bill"), Owner: new("ana")}))

	writer := visit(t, other, pageURL("table", "name", "invoices"))
	writer.click(".editable button", "Edit note")
	writer.fill(".note-form textarea", markupNote)
	writer.click(".note-form button", "Save")
	writer.sees(".editable", "Your change is a proposal", "One row for each bill")
	writer.open("#/review").sees("#proposals", "waits for finance")
	if writer.count("#proposals button") > 0 {
		t.Error("a curator is offered the owner's buttons")
	}

	b := visit(t, owner, "#/review")
	b.sees("#proposals .sides", "Present", "One row for each bill", "Proposed", markupNote)
	b.screenshots("review-note")
	b.fill("#doubtful input", "half a thought")
	must(other.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: invoices, Tags: []string{"deprecated"}}))
	b.sees("#proposals", "Tags: deprecated")
	b.until(`document.activeElement.value === "half a thought"`)
	b.click("#proposals button", "Accept")
	b.sees("#decisions", "accepted by local at finance")

	b = visit(t, other, "#/review")
	b.sees("#decisions", "accepted by local at finance")
	owner.stop()
	b.sees("#proposals", "site offline")

	sites = ownSites(t, example("sales"), example("finance"))
	b = visit(t, sites[1], "#/review")
	b.until(`document.querySelector("#doubtful button:enabled")`)
	sites[0].stop()
	b.sees("[role=alert]", "There is no quorum")
	b.until(`!document.querySelector(".queue button:enabled")`)
	b.sees("#doubtful", "site offline")
	b.screenshots("review-no-quorum")
}

func TestAReaderAsksForAccessFromARouteAndSeesTheAnswer(t *testing.T) {
	cfg := example("support")
	cfg.DataDir = t.TempDir()
	sites := ownSites(t, cfg, example("sales"))
	route := pageURL("join", "from", "tickets", "to", "sales/exports/customers.csv")
	reader := visit(t, sites[0], route)
	reader.becomeReader(cfg, route)
	reader.click(".ask button", "Ask the owners")
	reader.until(`document.querySelectorAll(".ask input:checked").length === 2`)
	reader.click(".ask label", "city")
	reader.fill(".ask textarea", markupNote)
	reader.screenshots("access-form")
	reader.click(".ask button", "Send")
	reader.sees(".ask", "Asked sales and support")
	reader.click(".ask a", "Review")
	reader.sees("#access", "waits for sales, sales@wholesale.example")
	if reader.count("#access button") > 0 {
		t.Error("the asker is offered an answer")
	}

	owner := visit(t, sites[1], "#/review")
	owner.sees("#access", "rita at support", "city", markupNote, "An answer changes no permission")
	owner.fill("#access input", "A token is on its way")
	owner.screenshots("access-review")
	owner.click("#access button", "Approve")
	owner.sees(".verdict", "Approved")
	reader.open("#/review").sees("#access", "approved", "A token is on its way", "changes no permission")
}

func TestAnOpenDisclosureFollowsAChangeOfShare(t *testing.T) {
	needChromium(t)
	cfg := example("sales")
	cfg.DataDir, cfg.API.Listen = t.TempDir(), "127.0.0.1:0"
	running := must(agent.Start(t.Context(), &cfg, agent.Options{Tick: tick, Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(func() { running.Close() })
	server := httptest.NewServer(running.Handler())
	t.Cleanup(server.Close)
	b := visit(t, &site{url: server.URL}, "#/federation?disclosure=0")
	b.sees("#disclosure", "with signatures, and of no other")

	next := cfg
	next.Sources = example("sales").Sources
	next.Sources[0].Share = config.ShareSchema
	running.Reload(func() (*config.Config, error) { return &next, nil })
	b.sees("#disclosure", "may search none of its values")
}
