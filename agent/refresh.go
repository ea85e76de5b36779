package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/record"
	"aurum/agent/wire"
	"aurum/profile"
	"aurum/profile/catalog"
)

// obstacleTicks is how long a refresh waits for its snapshot while there is no leader, or a reconciler fails.
const obstacleTicks = 15

func (b backend) Refresh(ctx context.Context, request wire.RefreshRequest) (wire.Refreshed, error) {
	changes, err := b.site.Refresh(ctx, profile.RefreshOptions{Full: request.Full})
	if err != nil {
		b.schedule.hasten() // tables that were read by then are not published yet
		return wire.Refreshed{}, err
	}
	if err := b.showOwnVersion(ctx); err != nil {
		return wire.Refreshed{}, err
	}
	report := wire.Refreshed{Answer: b.replica.Load().answer()}
	for _, change := range changes {
		id := catalog.TableID{Site: b.config.Site, Source: change.Source, Table: change.Table}
		if b.site.Hides(id) {
			continue
		}
		report.Results = append(report.Results, wire.RefreshedTable(change))
	}
	for _, failure := range b.site.LastRefresh().Failures {
		if failure.Table == "" {
			report.Warnings = append(report.Warnings, fmt.Sprintf("cannot read %s: %s", failure.Source, failure.Message))
		} else {
			report.Warnings = append(report.Warnings, fmt.Sprintf("cannot read %s: %s", failure.TableID, failure.Message))
		}
	}
	for _, problem := range b.site.SurveyProblems() {
		report.Warnings = append(report.Warnings, problem.Source+": "+problem.Message)
	}
	for _, source := range b.site.LastRefresh().Deferred {
		report.Warnings = append(report.Warnings, source+" was not checked, as this is outside its hours")
	}
	return report, nil
}

// hasten makes a refresh due at once.
func (s *schedule) hasten() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = time.Time{}
}

// showOwnVersion returns once the value index and the served snapshot hold the site's newest version, or says what prevents it.
func (a *Agent) showOwnVersion(ctx context.Context) error {
	if !a.options.Ephemeral {
		if err := a.site.Store.Index.Build(ctx); err != nil {
			return err
		}
	}
	unhindered := time.Now()
	for {
		t := a.replica.Load()
		waiting, cancel := context.WithTimeout(ctx, a.options.Tick)
		err := t.reconcilers.Until(waiting, t.servesOwnVersion)
		cancel()
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if obstacle := t.obstacle(); obstacle == nil {
			unhindered = time.Now()
		} else if time.Since(unhindered) >= obstacleTicks*a.options.Tick {
			return obstacle
		}
	}
}

func (t *replica) servesOwnVersion() bool {
	served, version := t.snapshots.Current(), t.agent.site.Publisher.Version()
	return served != nil && len(t.owedClaims()) == 0 && slices.ContainsFunc(served.Plan.Sites, func(site record.Site) bool {
		return site.Name == t.cluster.Self() && site.Manifest == version.Manifest
	})
}

func (t *replica) obstacle() error {
	const outcome = "the sources were read, but no snapshot shows it yet: "
	if t.cluster.Leader() == "" {
		return &wire.Error{Code: wire.CodeNoQuorum, Message: outcome + "there is no quorum of voters", Suggestion: "see aurumctl members"}
	}
	if t.cluster.Removed() {
		return &wire.Error{Code: wire.CodeRefused, Message: outcome + "this site was removed from the federation"}
	}
	if failure := t.reconcilers.Failure(); failure != "" {
		return &wire.Error{Code: wire.CodeRefused, Message: outcome + failure, Suggestion: "see aurumctl status"}
	}
	return nil
}
