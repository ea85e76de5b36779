package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"aurum/profile/catalog"
)

// saved is one table's history in a backup. It holds names that the site may not share, and no hash.
type saved struct {
	Name   Name
	Events []catalog.PrivateEvent
	Rules  []KeptRule `json:",omitempty"`
}

// Export returns the events and kept rules of every table. A nil journal has none.
func (j *Journal) Export() ([]byte, error) {
	tables := []saved{}
	if j == nil {
		return json.Marshal(tables)
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	for _, name := range sortedNames(j.tables) {
		p, err := j.read(name)
		if err != nil {
			return nil, err
		}
		tables = append(tables, saved{name, p.Events, p.Rules})
	}
	return json.Marshal(tables)
}

// PrepareImport checks what Export gave. What it returns adds the events that the journal lacks, and can be repeated.
func (j *Journal) PrepareImport(exported []byte) (func() error, error) {
	var tables []saved
	if err := json.Unmarshal(exported, &tables); err != nil {
		return nil, err
	}
	for i, table := range tables {
		if table.Name.Source == "" || table.Name.Table == "" {
			return nil, fmt.Errorf("history %d names no table", i+1)
		}
		for _, kept := range table.Rules {
			if err := kept.Rule.Check(); err != nil {
				return nil, fmt.Errorf("history %d: %w", i+1, err)
			}
		}
	}
	return func() error { return j.restore(tables) }, nil
}

func (j *Journal) restore(tables []saved) error {
	if j == nil {
		return nil
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	for _, table := range tables {
		p, err := j.read(table.Name)
		if err != nil {
			return err
		}
		p.Events = merge(table.Events, p.Events)
		for _, rule := range table.Rules {
			p.mergeRule(rule)
		}
		if err := j.write(p); err != nil {
			return err
		}
	}
	return nil
}

// merge keeps each event once, and only the earliest first sighting.
func merge(a, b []catalog.PrivateEvent) (merged []catalog.PrivateEvent) {
	all := slices.Concat(a, b)
	slices.SortStableFunc(all, func(a, b catalog.PrivateEvent) int { return cmp.Compare(a.Time, b.Time) })
	seen := map[catalog.Event]bool{}
	for _, event := range all {
		if !seen[event.Event] && (event.Kind != catalog.FirstSeen || len(merged) == 0) {
			merged, seen[event.Event] = append(merged, event), true
		}
	}
	return merged
}
