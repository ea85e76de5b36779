package snapshot

import (
	"testing"

	"aurum/query"
)

func TestACountThatFailedLosesNoKeptOne(t *testing.T) {
	var kept keptCounts
	questions, made := []query.JoinQuestion{{Contained: 1}}, &query.JoinCount{Rows: 7}
	kept.share(questions, []*query.JoinCount{made})
	failed := []*query.JoinCount{nil}
	kept.share(questions, failed)
	if failed[0] != made || kept.counts[questions[0]] != made {
		t.Errorf("the late query has %v, and %v is kept", failed[0], kept.counts[questions[0]])
	}
}
