package agent_test

import (
	"slices"
	"strings"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

func TestAValueSearchWarnsOfWithheldColumnsButNotOfHiddenOnes(t *testing.T) {
	for level, warned := range map[config.Share]bool{config.ShareSchema: true, config.ShareNone: false} {
		sites, _ := federate(t, memnet.New(0), 2)
		sites[1].config.Sources[0].Columns = []config.ColumnRule{{Match: "*:tag", Share: level}}
		asker, owner := sites[0].start(), sites[1].start()
		asker.ready(2)
		for s, want := range map[*site]bool{asker: warned, owner: false} {
			answer := must(s.Query(t.Context(), wire.Query{SRQL: `valueSearch("x")`}))
			admits := slices.ContainsFunc(answer.Warnings, func(text string) bool { return strings.HasPrefix(text, owner.config.Site+": its columns") })
			if !answer.Complete || admits != want {
				t.Errorf("at %s, %s answers %+v", level, s.config.Site, answer.Answer)
			}
		}
	}
}
