package share

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/form"
)

// Decision is how one column is shared.
type Decision struct {
	// Column is the name at the site, and SharedAs the one that others see, which is empty at the level none.
	Column, SharedAs string
	Level            config.Share
	Reason           string
	// Exact marks the level exact: all that the level signatures gives, and the full set of hashes on request.
	// Level is then signatures.
	Exact bool
	// Forms are those of the column's forms and parts whose hashes may leave.
	Forms []form.Form
}

// Under returns the decision on a column's values under a form, which are shared as the column is or not at all.
func (d Decision) Under(f form.Form) Decision {
	if f != "" && !slices.Contains(d.Forms, f) {
		return Decision{Level: config.ShareNone}
	}
	d.Column = f.On(d.Column)
	return d
}

// Effective is the level, with exact told apart.
func (d Decision) Effective() config.Share {
	if d.Exact {
		return config.ShareExact
	}
	return d.Level
}

// Decide returns the decision on each column of a private profile, in order.
func (p *Policy) Decide(private *catalog.Table) []Decision {
	decisions := make([]Decision, len(private.Columns))
	doubtful := p.cautious && DoubtfulNames(private)
	for i, set := range p.newDecider(private).settings() {
		name := private.Columns[i].Name
		d := Decision{Column: name, Level: set.level, Reason: set.reason}
		if set.level == config.ShareExact {
			d.Level, d.Exact = config.ShareSignatures, true
		}
		switch {
		case d.Level == config.ShareNone:
		case !set.nameless && (set.named || !p.cautious || (!doubtful && !looksLikeValue(name))):
			d.SharedAs = name
		default:
			d.Reason += "; its name may be data"
		}
		if d.Level == config.ShareSignatures {
			d.Forms = p.openForms(&private.Columns[i], set)
		}
		decisions[i] = d
	}
	nameByPosition(decisions)
	return decisions
}

// openForms holds back, under the cautious defaults, a form that brings sensitive values or a name that may be data to light.
func (p *Policy) openForms(private *catalog.Column, set setting) (open []form.Form) {
	for i := range private.Forms {
		reduced := &private.Forms[i]
		if !p.cautious || set.explicit || sensitiveKind(nil, &reduced.Column) == "" && !looksLikeValue(reduced.Name) {
			open = append(open, reduced.Form)
		}
	}
	for _, split := range private.Splits {
		open = append(open, split[0].Form, split[1].Form)
	}
	return open
}

// DecideByName is Decide by the columns' names at the site. A nil profile has no columns.
func (p *Policy) DecideByName(private *catalog.Table) map[string]Decision {
	byName := map[string]Decision{}
	if private != nil {
		for _, d := range p.Decide(private) {
			byName[d.Column] = d
		}
	}
	return byName
}

// decider works out the levels of one table's columns. Each takes the strictest of those whose cells it may hold.
type decider struct {
	policy     *Policy
	table      *catalog.Table
	rules      tableRules
	partitions []tableRules // those that have other rules than the table
	tableNames []string
}

func (p *Policy) newDecider(private *catalog.Table) decider {
	d := decider{policy: p, table: private, rules: p.rulesOf(private.ID), tableNames: []string{private.ID.Table}}
	own := p.byName[private.ID.Source]
	if own == nil {
		return d
	}
	if filetype.Of(own.Path) != filetype.Unknown {
		d.tableNames = append(d.tableNames, filepath.Base(own.Path))
	}
	for _, id := range withPartitions(private)[1:] {
		// An excluded partition of a database is no longer read, but an older profile has its rows.
		if own.Excludes(id.Table) && !strings.HasPrefix(id.Table, private.ID.Table+"/") {
			d.partitions = append(d.partitions, tableRules{base: setting{level: config.ShareNone, reason: "the source's exclude setting"}})
		}
		// What opens or withholds the table does so for its partitions, whatever their names.
		rules := slices.Concat(d.rules.rules, rulesOn(own, id))
		slices.SortStableFunc(rules, func(a, b tableRule) int { return a.index - b.index })
		same := func(other tableRules) bool { return slices.Equal(other.rules, rules) }
		if len(rules) > len(d.rules.rules) && !slices.ContainsFunc(d.partitions, same) {
			d.partitions = append(d.partitions, tableRules{base: d.rules.base, rules: rules})
		}
	}
	return d
}

func (d decider) settings() []setting {
	columns := d.table.Columns
	own, strictest := make([]setting, len(columns)), 0
	for i := range columns {
		if own[i] = d.own(&columns[i]); own[i].stricter(own[strictest]) {
			strictest = i
		}
	}
	settings := slices.Clone(own)
	var positions map[string]int
	for i, column := range columns {
		if d.table.Untraced && d.mayMixCells(&column, own[strictest]) {
			settings[i].tighten(config.ShareSchema, "an earlier version of Aurum profiled the table, and it has not been read since")
		}
		from := column.Provenance
		if from == nil {
			continue
		}
		if positions == nil {
			positions = positionsOf(columns)
		}
		inherit := func(origin int) {
			settings[i].tighten(own[origin].level, fmt.Sprintf("it may hold cells of the column %q, where rows or headers are uneven: %s", columns[origin].Name, own[origin].reason))
		}
		if from.AnyColumn {
			inherit(strictest)
		}
		for at, name := range slices.Concat(from.Before, from.After) {
			// Most short rows only lack their last cells. A column that is all numbers or dates shows that.
			if origin, found := positions[name]; found && (at < len(from.Before) || mayHold(column.Type, columns[origin].Type)) {
				inherit(origin)
			}
		}
	}
	return settings
}

func positionsOf(columns []catalog.Column) map[string]int {
	positions := make(map[string]int, len(columns))
	for i := range columns {
		positions[columns[i].Name] = i
	}
	return positions
}

func mayHold(column, cell catalog.Type) bool {
	return column == catalog.Text || column == cell || (column.Numeric() && cell.Numeric()) || (column.Temporal() && cell.Temporal())
}

// own is a column's level by its name, its values and its fields.
func (d decider) own(column *catalog.Column) setting {
	set := d.configured(column.Name)
	if d.policy.cautious && !set.explicit && !withholds(set.level) {
		if kind := sensitiveKind(d.tableNames, column); kind != "" {
			set.tighten(config.ShareSchema, kind)
		}
	}
	if from := column.Provenance; from != nil {
		for _, field := range from.Fields {
			d.holdToField(&set, field)
		}
		if from.AnyField {
			d.holdToAnyField(&set)
		}
	}
	return set
}

func (d decider) configured(column string) setting {
	set := d.rules.setting(column)
	for _, partition := range d.partitions {
		held := partition.setting(column)
		set.tighten(held.level, "it holds the rows of a partition: "+held.reason)
	}
	return set
}

// holdToField never gives the field's name as the reason, because the key of a map may be data.
func (d decider) holdToField(set *setting, field string) {
	held := d.configured(field)
	if held.picked {
		set.tighten(held.level, "it holds a field under another name: "+held.reason)
	}
	if d.policy.cautious && !held.explicit && !set.named && !withholds(set.level) {
		if label := sensitiveName(nil, field, false); label != "" {
			set.tighten(config.ShareSchema, "it holds a field whose name suggests "+label)
		}
	}
}

func (d decider) holdToAnyField(set *setting) {
	const reason = "it holds too many fields to list, and any may be withheld: "
	for _, table := range append([]tableRules{d.rules}, d.partitions...) {
		for _, rule := range table.rules {
			if rule.picksColumns() && withholds(rule.Share) {
				set.tighten(rule.Share, reason+rule.reason())
			}
		}
	}
	if d.policy.cautious && !set.named {
		set.tighten(config.ShareSchema, reason+"the cautious default")
	}
}

// mayMixCells reports whether a column of unknown provenance may hold withheld cells, its own table's or a child table's.
func (d decider) mayMixCells(column *catalog.Column, strictest setting) bool {
	own := d.policy.byName[d.table.ID.Source]
	if withholds(strictest.level) ||
		(own != nil && (len(own.Include)+len(own.Exclude) > 0 || slices.ContainsFunc(own.Columns, func(rule config.ColumnRule) bool { return withholds(rule.Share) }))) {
		return true
	}
	nested := func(pattern catalog.Fraction) bool { return strings.IndexAny(pattern.Label, `{[<"`) == 0 }
	return d.policy.cautious && (slices.ContainsFunc(column.Patterns, nested) || fitColumn("key", column.Name) != noFit || fitColumn("value", column.Name) != noFit)
}
