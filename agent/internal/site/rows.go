package site

import (
	"aurum/profile/catalog"
	"aurum/profile/share"
)

// Decisions returns how each column of one of this site's tables is shared, by its private name.
func (s *Site) Decisions(id catalog.TableID) (map[string]share.Decision, error) {
	private, err := s.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, err
	}
	byName := map[string]share.Decision{}
	for _, decision := range s.policy.Load().Decide(private) {
		byName[decision.Column] = decision
	}
	return byName, nil
}
