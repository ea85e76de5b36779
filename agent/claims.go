package agent

import (
	"context"
	"slices"

	"aurum/config"
	"aurum/profile"
	"aurum/query/knowledge"
)

// owedClaims lists the sources whose setting curation differs from what the log says. A source is claimed only once it has a
// table, since until then the share policy cannot tell whether its name may leave.
func (t *replica) owedClaims() (owed []*knowledge.Claim) {
	site := t.agent.site
	base := t.outbox.Knowledge()
	for _, own := range site.Settings().Sources {
		claim := &knowledge.Claim{Source: knowledge.Place{Site: t.cluster.Self(), Source: own.Name}, Owned: own.Curation == config.CurationOwner}
		if claim.Owned == (len(base.Owners(claim.Source)) > 0) {
			continue
		}
		if !claim.Owned || slices.ContainsFunc(site.Store.Entries(), func(entry profile.Entry) bool { return entry.Source == own.Name }) {
			owed = append(owed, claim)
		}
	}
	return owed
}

// enterClaims comes before a version is published, so that no member sees an owned table before the log guards it.
func (t *replica) enterClaims(ctx context.Context) error {
	for _, claim := range t.owedClaims() {
		if _, err := t.outbox.Write(ctx, knowledge.Entry{Author: renameAuthor, Claim: claim}); err != nil {
			return err
		}
	}
	// A claim stays at the site while its source is withheld, which this version may end.
	if claimed := func(own config.Source) bool { return own.Curation == config.CurationOwner }; slices.ContainsFunc(t.agent.site.Settings().Sources, claimed) {
		return t.outbox.Send(ctx)
	}
	return nil
}
