// Package share is the only maker of what leaves a site.
package share

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/profile/catalog"
)

// defaultsVersion rises whenever the same settings come to share less, so that sites withdraw the difference at once.
const defaultsVersion = 3

// Policy applies a site's share levels. It never changes.
type Policy struct {
	sources []config.Source
	byName  map[string]*config.Source
	// views holds what each column of each view inherits.
	views map[string]map[string]setting
	// cautious turns on the defaults that guard a site in a federation.
	cautious    bool
	fingerprint uint64
}

// NewPolicy returns the policy that a configuration sets.
func NewPolicy(settings *config.Config) *Policy {
	return newPolicy(settings, settings.Federation != nil)
}

// FederatedPolicy returns the policy that a configuration sets, or would set with a federation block.
func FederatedPolicy(settings *config.Config) *Policy { return newPolicy(settings, true) }

func newPolicy(settings *config.Config, cautious bool) *Policy {
	p := &Policy{sources: make([]config.Source, len(settings.Sources)), byName: map[string]*config.Source{}, cautious: cautious}
	described := fmt.Append(nil, defaultsVersion, cautious)
	for i, source := range settings.Sources {
		source.Columns, source.Include, source.Exclude = slices.Clone(source.Columns), slices.Clone(source.Include), slices.Clone(source.Exclude)
		p.sources[i], p.byName[source.Name] = source, &p.sources[i]
		described = fmt.Appendf(described, "%q%q%q%q%q%q%q", source.Name, source.Path, source.Contact, source.Share, source.Columns, source.Include, source.Exclude)
	}
	p.fingerprint = xxh3.Hash(described)
	return p
}

// Fingerprint differs between policies that may share differently.
func (p *Policy) Fingerprint() uint64 { return p.fingerprint }

// setting is a column's level, and how it came about.
type setting struct {
	level  config.Share
	reason string
	// picked says that a rule on columns, not on whole tables, gave the level.
	picked bool
	// explicit marks such a rule that may lift a cautious default. Named marks one that spells this column out.
	explicit, named bool
	// nameless marks a view's column that repeats a name which stays at the site.
	nameless bool
}

// strictness lists the levels from the most open.
var strictness = []config.Share{config.ShareExact, config.ShareSignatures, config.ShareSchema, config.ShareNone}

func (s setting) stricter(other setting) bool {
	return slices.Index(strictness, s.level) > slices.Index(strictness, other.level)
}

func (s *setting) tighten(level config.Share, reason string) {
	if (setting{level: level}).stricter(*s) {
		s.level, s.reason = level, reason
	}
}

// tableRules is what the configuration alone says of one table.
type tableRules struct {
	base  setting
	rules []tableRule
	view  func(column string) setting // in place of both, for a view
}

func (p *Policy) rulesOf(table catalog.TableID) tableRules {
	own := p.byName[table.Source]
	switch {
	case p.views != nil && table.Source == ViewSource:
		return tableRules{view: func(column string) setting { return p.viewSetting(table.Table, column) }}
	case own == nil || (table.Table != "" && !own.Includes(table.Table)):
		return tableRules{base: setting{level: config.ShareNone, reason: "it is no longer among the sources"}}
	}
	return configuredRules(own, table)
}

func configuredRules(own *config.Source, table catalog.TableID) tableRules {
	base := setting{level: own.Share, reason: "the source's share setting"}
	if own.Share == "" {
		base = setting{level: config.ShareSignatures, reason: "the default"}
	}
	return tableRules{base: base, rules: rulesOn(own, table)}
}

// setting with an empty column gives the level of the table as a whole.
func (t tableRules) setting(column string) setting {
	if t.view != nil {
		return t.view(column)
	}
	set := t.base
	for _, rule := range t.rules {
		set = rule.apply(set, column)
	}
	return set
}

func (p *Policy) setting(table catalog.TableID, column string) setting {
	return p.rulesOf(table).setting(column)
}

// Hides reports whether a table as a whole, or a source if the table is empty, is at the level none.
func (p *Policy) Hides(table catalog.TableID) bool {
	return p.setting(table, "").level == config.ShareNone
}

// HidesPlace is Hides for a name that may be a folder or a file of tables, which include need not match.
func (p *Policy) HidesPlace(place catalog.TableID) bool {
	own := p.byName[place.Source]
	if own == nil || own.Excludes(place.Table) {
		return p.Hides(place)
	}
	return configuredRules(own, place).setting("").level == config.ShareNone
}

// hidesAny reports whether anything in a source may be at the level none.
func (p *Policy) hidesAny(name string) bool {
	source := p.byName[name]
	return source == nil || source.Share == config.ShareNone ||
		slices.ContainsFunc(source.Columns, func(rule config.ColumnRule) bool { return rule.Share == config.ShareNone })
}
