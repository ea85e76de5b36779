package agent

import (
	"context"
	"time"
)

// awaitChecks is how long a list of changes waits for the checks that a read has made due.
const awaitChecks = time.Second

// checkRules checks the kept rules of the tables that were read anew.
func (t *replica) checkRules(ctx context.Context) error {
	for _, name := range t.agent.rules.Due() {
		// Until a refresh ends, the history does not know of its renames.
		if t.agent.site.Reading() {
			break
		}
		t.agent.rules.Check(ctx, name)
		t.reconcilers.Wake()
	}
	return nil
}

func (t *replica) awaitRuleChecks(ctx context.Context) {
	done := func() bool { return t.agent.site.Reading() || len(t.agent.rules.Due()) == 0 }
	if done() {
		return
	}
	waiting, cancel := context.WithTimeout(ctx, awaitChecks)
	defer cancel()
	t.reconcilers.Wake()
	_ = t.reconcilers.Until(waiting, done) // a long check shows in a later list
}
