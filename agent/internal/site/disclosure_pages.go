package site

import (
	"context"
	"maps"
	"slices"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/share"
)

// columnCounts counts the site's columns, so that a page of them needs only its own tables' profiles.
// It holds while the policy and the entries stay the same.
type columnCounts struct {
	policy           *share.Policy
	entries          []profile.Entry
	widths           []int // of each entry
	levels           map[string]int
	total, guessable int
}

// DisclosedColumns gives a page of the columns of Disclosure. An offset past the end gives the last page.
func (s *Discloser) DisclosedColumns(ctx context.Context, offset, limit int) (wire.DisclosedColumns, error) {
	state := s.sharing.state.Load()
	settings, inForce, policy, entries := state.settings, state.policy, state.federatedPolicy(), s.sharing.Store.Entries()
	counted := s.counts.Load()
	if counted == nil || counted.policy != inForce || !slices.Equal(counted.entries, entries) {
		counted = &columnCounts{policy: inForce, entries: entries, levels: map[string]int{}}
		for _, entry := range entries {
			columns, err := s.disclosedOf(ctx, entry, policy)
			if err != nil {
				return wire.DisclosedColumns{}, err
			}
			counted.add(columns)
		}
		s.counts.Store(counted)
	}

	if offset >= counted.total {
		offset = max(0, counted.total-1) / limit * limit
	}
	return s.disclosedPage(ctx, settings, policy, counted, offset, limit)
}

func (c *columnCounts) add(columns []wire.DisclosedColumn) {
	c.widths, c.total = append(c.widths, len(columns)), c.total+len(columns)
	for _, column := range columns {
		c.levels[column.Level]++
		if column.Guessable {
			c.guessable++
		}
	}
}

func (s *Discloser) disclosedPage(ctx context.Context, settings *config.Config, policy *share.Policy, counted *columnCounts, offset, limit int) (wire.DisclosedColumns, error) {
	head := s.emptyDisclosure(settings)
	page := wire.DisclosedColumns{
		Answer: head.Answer, Federated: head.Federated, ValueSearch: head.ValueSearch, Levels: maps.Clone(counted.levels), Guessable: counted.guessable,
	}
	page.Offset, page.Limit, page.Total, page.Results = offset, limit, counted.total, head.Results
	page.Truncated = offset+limit < counted.total
	start := 0
	for i, width := range counted.widths {
		if start+width > offset && start < offset+limit {
			columns, err := s.disclosedOf(ctx, counted.entries[i], policy)
			if err != nil {
				return wire.DisclosedColumns{}, err
			}
			columns = columns[:min(len(columns), offset+limit-start)]
			page.Results = append(page.Results, columns[min(len(columns), max(0, offset-start)):]...)
		}
		start += width
	}
	return page, nil
}

// disclosedOf gives no columns for a table that has just gone.
func (s *Discloser) disclosedOf(ctx context.Context, entry profile.Entry, policy *share.Policy) ([]wire.DisclosedColumn, error) {
	private, err := s.profileOf(ctx, entry)
	if private == nil || err != nil {
		return nil, err
	}
	shared, decided := policy.Table(private)
	return appendColumns(nil, private, shared, decided), nil
}
