package history

import (
	"fmt"
	"slices"
	"time"

	"aurum/profile/catalog"
)

// MaxKeptRules is how many rules one table keeps.
const MaxKeptRules = 100

// ErrTooManyRules refuses one more.
var ErrTooManyRules = fmt.Errorf("the table has %d kept rules, which is the limit: drop one first", MaxKeptRules)

// KeptRule is a rule that each new read of its table checks. Its columns have their private names.
type KeptRule struct {
	Rule catalog.Rule `msgpack:"Rule"`
	// Author kept or dropped it at Time, in Unix milliseconds. A dropped rule stays, so that no backup brings it back.
	Author  string `msgpack:"Author"`
	Time    int64  `msgpack:"Time"`
	Dropped bool   `msgpack:"Dropped"`
	// Count is from the last check that worked, and ReadAt the time of the read that was last checked.
	Count  catalog.RuleCount `msgpack:"Count"`
	ReadAt int64             `msgpack:"ReadAt"`
}

func (p *tableHistory) findRule(rule catalog.Rule) int {
	return slices.IndexFunc(p.Rules, func(kept KeptRule) bool { return kept.Rule.Same(rule) })
}

func (p *tableHistory) keptRules() []KeptRule {
	return slices.DeleteFunc(slices.Clone(p.Rules), func(kept KeptRule) bool { return kept.Dropped })
}

// mergeRule lets the later word on a rule stand.
func (p *tableHistory) mergeRule(rule KeptRule) {
	if at := p.findRule(rule.Rule); at < 0 {
		p.Rules = append(p.Rules, rule)
	} else if rule.Time > p.Rules[at].Time {
		p.Rules[at] = rule
	}
}

// followRenames gives the rules' columns the names that they have after the events of one read.
func (p *tableHistory) followRenames(events []catalog.PrivateEvent) {
	for number := range p.Rules {
		kept := &p.Rules[number]
		for i, column := range kept.Rule.Columns {
			if at := slices.IndexFunc(events, func(e catalog.PrivateEvent) bool { return e.Kind == catalog.ColumnRenamed && e.From == column }); at >= 0 {
				kept.Rule.Columns[i], kept.ReadAt = events[at].To, 0 // a check under the old name found nothing
			}
		}
	}
}

// Rules lists the kept rules of a table. They must not be changed. A nil journal has none.
func (j *Journal) Rules(name Name) []KeptRule {
	if j == nil {
		return nil
	}
	j.summaries.Lock()
	defer j.summaries.Unlock()
	return j.tables[name].rules
}

// Ruled lists the present tables that have kept rules.
func (j *Journal) Ruled() (names []Name) {
	j.summaries.Lock()
	defer j.summaries.Unlock()
	for name := range j.ruled {
		names = append(names, name)
	}
	slices.SortFunc(names, compareNames)
	return names
}

// SetRule keeps or drops a rule, and returns once that is on disk.
func (j *Journal) SetRule(name Name, rule KeptRule) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	p, err := j.read(name)
	if err != nil {
		return err
	}
	if at := p.findRule(rule.Rule); at >= 0 {
		rule.Time = max(rule.Time, p.Rules[at].Time+1)
	}
	if p.mergeRule(rule); !rule.Dropped && len(p.keptRules()) > MaxKeptRules {
		return ErrTooManyRules
	}
	return j.write(p)
}

// ObserveRules records the checks of a table's rules, with an event for each that got worse.
func (j *Journal) ObserveRules(name Name, checked []KeptRule, now time.Time) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	p, err := j.read(name)
	if err != nil || len(p.Rules) == 0 {
		return err
	}
	stamp, events := max(j.latest+1, now.UnixMilli()), len(p.Events)
	for _, rule := range checked {
		at := p.findRule(rule.Rule)
		if at < 0 || p.Rules[at].Time != rule.Time {
			continue // it was dropped, renamed or kept anew meanwhile
		}
		if event, found := p.ruleEvent(rule.Rule); found && rule.Count.WorseThan(p.Rules[at].Count) {
			event.Time, event.From, event.To = stamp, p.Rules[at].Count.String(), rule.Count.String()
			p.Events = append(p.Events, event)
		}
		p.Rules[at] = rule
	}
	worse := len(p.Events) > events
	if err := j.write(p); err != nil || !worse {
		return err
	}
	// A rule can get worse while the profile stays the same, and then no look at the joins would settle its event.
	j.summaries.Lock()
	defer j.summaries.Unlock()
	j.settled = stamp
	return nil
}

// RuleEvent gives the event, without its figures, that would say that a rule got worse.
func (j *Journal) RuleEvent(name Name, rule catalog.Rule) (catalog.PrivateEvent, bool) {
	p, err := j.read(name)
	if err != nil {
		return catalog.PrivateEvent{}, false
	}
	return p.ruleEvent(rule)
}

// ruleEvent is not found if a column is unknown, since no share policy could then judge it.
func (p *tableHistory) ruleEvent(rule catalog.Rule) (_ catalog.PrivateEvent, found bool) {
	subjects := make([]catalog.Subject, len(rule.Columns))
	for i, column := range rule.Columns {
		if subjects[i], found = p.subjectOf(column); !found {
			return catalog.PrivateEvent{}, false
		}
	}
	last := subjects[len(subjects)-1]
	event := catalog.Event{Kind: catalog.RuleWorse, Column: last.Name(), Rule: rule.String()}
	return catalog.PrivateEvent{Event: event, Before: last, After: last, Others: subjects[:len(subjects)-1]}, true
}
