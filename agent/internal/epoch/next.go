// Package epoch sequences the steps that build a snapshot. The computation itself is lshshard's.
package epoch

import (
	"slices"

	"aurum/agent/internal/record"
)

// Next returns the epoch that is due, or nil if the committed snapshot is current.
// Waiting names the live sites whose probes are not in yet: the epoch is better for waiting, but can do without.
func Next(state *record.State, alive []string) (plan *record.Plan, waiting []string) {
	sites := state.Published()
	var workers []string
	for _, site := range state.Sites {
		if slices.Contains(alive, site.Name) {
			workers = append(workers, site.Name)
		}
	}
	if len(sites) == 0 || len(workers) == 0 {
		return nil, nil
	}
	plan = &record.Plan{Epoch: state.LastEpoch + 1, Sites: sites, Workers: workers, Format: record.GraphFormat}
	waiting = slices.DeleteFunc(plan.Unprobed(), func(site string) bool { return !slices.Contains(alive, site) })
	if last := state.Committed; last != nil && !state.Damaged && last.Plan.Format == plan.Format && slices.Equal(last.Plan.Sites, sites) && slices.Equal(last.Plan.Workers, workers) {
		return nil, waiting
	}
	return plan, waiting
}
