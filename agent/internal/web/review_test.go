package web_test

import "testing"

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
