// Package share is the only maker of what leaves a site.
package share

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/profile/catalog"
)

// defaultsVersion rises whenever the same settings come to share less, so that sites withdraw the difference at once.
const defaultsVersion = 2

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
		source.Columns, source.Exclude = slices.Clone(source.Columns), slices.Clone(source.Exclude)
		p.sources[i], p.byName[source.Name] = source, &p.sources[i]
		described = fmt.Appendf(described, "%q%q%q%q%q", source.Name, source.Contact, source.Share, source.Columns, source.Exclude)
	}
	p.fingerprint = xxh3.Hash(described)
	return p
}

// Fingerprint differs between policies that may share differently.
func (p *Policy) Fingerprint() uint64 { return p.fingerprint }

// Decision is how one column is shared.
type Decision struct {
	// Column is the name at the site, and SharedAs the one that others see, which is empty at the level none.
	Column, SharedAs string
	Level            config.Share
	Reason           string
	// Exact marks the level exact: all that the level signatures gives, and the full set of hashes on request.
	// Level is then signatures.
	Exact bool
}

// Decide returns the decision on each column of a private profile, in order.
func (p *Policy) Decide(private *catalog.Table) []Decision {
	decisions := make([]Decision, len(private.Columns))
	doubtful := p.cautious && (private.DoubtfulNames || headerIsRow(private))
	for i := range private.Columns {
		column := &private.Columns[i]
		set := p.setting(private.ID, column.Name)
		d := Decision{Column: column.Name, Level: set.level, Reason: set.reason}
		if set.level == config.ShareExact {
			d.Level, d.Exact = config.ShareSignatures, true
		}
		if p.cautious && d.Level == config.ShareSignatures && !set.explicit {
			if kind := sensitiveKind(private.ID.Table, column); kind != "" {
				d.Level, d.Reason, d.Exact = config.ShareSchema, kind, false
			}
		}
		switch {
		case d.Level == config.ShareNone:
		case !set.nameless && (set.named || !p.cautious || !doubtful && !looksLikeValue(column.Name)):
			d.SharedAs = column.Name
		default:
			d.Reason += "; its name may be data"
		}
		decisions[i] = d
	}
	nameByPosition(decisions)
	return decisions
}

// setting is what the configuration alone says of a column.
type setting struct {
	level  config.Share
	reason string
	// explicit marks a rule that picks columns, not whole tables. Named marks one that spells this column out.
	explicit, named bool
	// nameless marks a view's column that repeats a name which stays at the site.
	nameless bool
}

// setting with an empty column gives the level of the table as a whole.
func (p *Policy) setting(table catalog.TableID, column string) setting {
	if p.views != nil && table.Source == ViewSource {
		return p.viewSetting(table.Table, column)
	}
	source := p.byName[table.Source]
	if source == nil || table.Table != "" && source.Excludes(table.Table) {
		return setting{level: config.ShareNone, reason: "it is no longer among the sources"}
	}
	for i, rule := range slices.Backward(source.Columns) {
		alone := config.Source{Columns: source.Columns[i : i+1]}
		if alone.ShareOf(table.Table, column) == "" {
			continue
		}
		explicit := alone.ShareOf(table.Table, "") == ""
		named := explicit && strings.HasSuffix(strings.ToLower(rule.Match), ":"+strings.ToLower(column))
		return setting{level: rule.Share, reason: fmt.Sprintf("the rule %q", rule.Match), explicit: explicit, named: named}
	}
	if source.Share != "" {
		return setting{level: source.Share, reason: "the source's share setting"}
	}
	return setting{level: config.ShareSignatures, reason: "the default"}
}

// Hides reports whether a table as a whole, or a source if the table is empty, is at the level none.
func (p *Policy) Hides(table catalog.TableID) bool {
	return p.setting(table, "").level == config.ShareNone
}

// hidesAny reports whether anything in a source may be at the level none.
func (p *Policy) hidesAny(name string) bool {
	source := p.byName[name]
	return source == nil || source.Share == config.ShareNone ||
		slices.ContainsFunc(source.Columns, func(rule config.ColumnRule) bool { return rule.Share == config.ShareNone })
}
