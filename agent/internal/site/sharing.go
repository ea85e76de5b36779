package site

import (
	"slices"
	"sync"
	"sync/atomic"

	"aurum/agent/internal/views"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/share"
)

// Sharing holds the settings in use and the share policy that follows from them, and applies that to the profiles.
type Sharing struct {
	Store       *profile.Store
	Definitions *views.Store

	updating sync.Mutex
	state    atomic.Pointer[sharingState]
	surveyed atomic.Pointer[surveyed]
	decided  sync.Map // tableName → decisions
}

// sharingState is never changed.
type sharingState struct {
	settings *config.Config
	views    *views.Set
	policy   *share.Policy
}

// federatedPolicy is the policy that holds in a federation, also for a site that is in none yet.
func (s *sharingState) federatedPolicy() *share.Policy {
	return s.views.Extend(share.FederatedPolicy(s.settings))
}

// Settings is the configuration in use. It must not be changed.
func (s *Sharing) Settings() *config.Config { return s.state.Load().settings }

// Policy is the share policy in force.
func (s *Sharing) Policy() *share.Policy { return s.state.Load().policy }

// Views returns the site's views, and the policy that covers them.
func (s *Sharing) Views() (*views.Set, *share.Policy) {
	state := s.state.Load()
	return state.views, state.policy
}

// Reassess works out the policy anew, since a view's levels follow its definition and the profiles under it.
func (s *Sharing) Reassess() { s.adopt(nil) }

// adopt keeps the settings if it is given none.
func (s *Sharing) adopt(settings *config.Config) {
	s.updating.Lock()
	defer s.updating.Unlock()
	if settings == nil {
		settings = s.Settings()
	}
	set := views.NewSet(s.Definitions.All(), settings, s.Store)
	s.state.Store(&sharingState{settings, set, set.Extend(share.NewPolicy(settings))})
}

// Hides reports whether the share policy keeps a table out of the catalog.
func (s *Sharing) Hides(id catalog.TableID) bool { return s.Policy().Hides(id) }

// Problems lists the problems with their full causes, for this site's own API.
func (s *Sharing) Problems() []catalog.Problem {
	return slices.DeleteFunc(append(s.Store.Refresher.Problems(), s.SurveyProblems()...), s.hidesProblem)
}

// LastRefresh is the outcome of the last refresh without what is hidden, for this site's own API.
func (s *Sharing) LastRefresh() profile.Outcome {
	last := s.Store.Refresher.Last()
	last.Failures, last.OtherFiles = slices.DeleteFunc(last.Failures, s.hidesProblem), slices.DeleteFunc(last.OtherFiles, s.Hides)
	return last
}

func (s *Sharing) hidesProblem(problem catalog.Problem) bool {
	if _, isTable := s.Store.Entry(problem.Source, problem.Table); isTable {
		return s.Hides(problem.TableID)
	}
	return problem.Table != "" && s.Policy().HidesPlace(problem.TableID)
}

// Describe returns a profile for this site's own API: the columns of the catalog, under its names, with all that
// is known of them. Figures that are cells need one who mayRead the source: the commonest values always, and the exact
// range of a column that a federation would not learn.
func (s *Sharing) Describe(id catalog.TableID, mayRead func(config.Source) bool) (*catalog.Table, map[string]*catalog.Figures, error) {
	table, err := s.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, nil, err
	}
	stored, err := s.Store.Figures(id.Source, id.Table)
	if err != nil {
		return nil, nil, err
	}
	views, policy := s.Views()
	own, found := s.Settings().Source(id.Source)
	reads, federated := found && own.SQL && mayRead(own), views.Extend(share.FederatedPolicy(s.Settings())).Decide(table)
	var columns []catalog.Column
	shown := map[string]*catalog.Figures{}
	for i, decision := range policy.Decide(table) {
		if decision.Level == config.ShareNone {
			continue
		}
		columns = append(columns, table.Columns[i])
		columns[len(columns)-1].Name = decision.SharedAs
		figures, counted := stored[decision.Column]
		switch {
		case !counted:
			continue
		case reads:
		case federated[i].Level == config.ShareSignatures:
			figures.Top = nil
		default:
			figures = catalog.Figures{Patterns: figures.Patterns, Shapes: figures.Shapes}
		}
		shown[decision.SharedAs] = &figures
	}
	table.Columns = columns
	return table, shown, nil
}

// Decisions returns how each column of one of this site's tables is shared, by its private name. It must not be changed.
func (s *Sharing) Decisions(id catalog.TableID) (map[string]share.Decision, error) {
	decided, err := s.decisionsOn(id)
	return decided.byName, err
}

// decisions are one policy's decisions on one revision of a profile.
type decisions struct {
	policy, revision uint64
	// byName has each column by its name at this site, and shown those that are not hidden by their shared names.
	byName, shown map[string]share.Decision
}

// open finds a column that shares its signature, or one of its forms, by its shared name.
func (d decisions) open(sharedAs string) (share.Decision, bool) {
	column, f := form.Cut(sharedAs)
	decision := d.shown[column].Under(f)
	return decision, decision.Level == config.ShareSignatures
}

func (s *Sharing) decisionsOn(table catalog.TableID) (decisions, error) {
	name, policy := tableName{table.Source, table.Table}, s.Policy()
	entry, known := s.Store.Entry(table.Source, table.Table)
	if !known {
		return decisions{}, profile.ErrUnknown
	}
	cached, _ := s.decided.Load(name)
	if d, ok := cached.(decisions); ok && d.policy == policy.Fingerprint() && d.revision == entry.Revision {
		return d, nil
	}
	private, err := s.Store.Profile(table.Source, table.Table)
	if err != nil {
		return decisions{}, err
	}
	d := decisions{policy.Fingerprint(), entry.Revision, policy.DecideByName(private), map[string]share.Decision{}}
	for _, decision := range d.byName {
		if decision.Level != config.ShareNone {
			d.shown[decision.SharedAs] = decision
		}
	}
	s.decided.Store(name, d)
	return d, nil
}
