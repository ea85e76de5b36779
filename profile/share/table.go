package share

import (
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
)

// MinDescribed is the number of distinct values from which a federated site shares a range, patterns, shapes and a length.
// Of fewer values they say nearly what the values are.
const MinDescribed = 20

// Table returns what other sites may know of a table, or nil if that is nothing, and the decisions behind it.
// The result is built field by field, so that a new field of a profile stays private until it is listed here.
func (p *Policy) Table(private *catalog.Table) (*catalog.Table, []Decision) {
	decisions := p.Decide(private)
	shared := &catalog.Table{ID: private.ID}
	open := map[string]string{} // the shared name of each column at the level signatures
	for i, d := range decisions {
		switch column := &private.Columns[i]; d.Level {
		case config.ShareSignatures:
			signature := p.signature(column, d.SharedAs)
			for _, reduced := range column.Forms {
				if slices.Contains(d.Forms, reduced.Form) {
					signature.Forms = append(signature.Forms, catalog.Reduced{Form: reduced.Form, Column: p.signature(&reduced.Column, reduced.Name)})
				}
			}
			shared.Columns, open[d.Column] = append(shared.Columns, signature), d.SharedAs
		case config.ShareSchema:
			shared.Columns = append(shared.Columns, catalog.Column{Name: d.SharedAs, Type: column.Type, Withheld: true})
		default:
		}
	}
	if len(shared.Columns) == 0 && (len(private.Columns) > 0 || p.Hides(private.ID)) {
		return nil, decisions
	}
	if len(open) > 0 || len(private.Columns) == 0 && slices.Contains([]config.Share{config.ShareSignatures, config.ShareExact}, p.setting(private.ID, "").level) {
		shared.Rows, shared.Comment = private.Rows, private.Comment
	}
	shared.PrimaryKey = sharedKey(private.PrimaryKey, open)
	for _, key := range private.UniqueKeys {
		if columns := sharedKey(key, open); columns != nil {
			shared.UniqueKeys = append(shared.UniqueKeys, columns)
		}
	}
	for _, key := range private.ForeignKeys {
		if columns := sharedKey(key.Columns, open); columns != nil && p.showsParent(private.ID, key) {
			shared.ForeignKeys = append(shared.ForeignKeys, catalog.ForeignKey{Columns: columns, Parent: key.Parent, ParentColumns: key.ParentColumns})
		}
	}
	return shared, decisions
}

func (p *Policy) signature(private *catalog.Column, name string) catalog.Column {
	shared := catalog.Column{
		Name: name, Type: private.Type, Comment: private.Comment,
		Nulls: private.Nulls, Values: private.Values, Distinct: private.Distinct, Dense: private.Dense,
		Variants: private.Variants, Spelling: private.Spelling, Content: private.Content, Sample: private.Sample, Terms: private.Terms,
		Splits: private.Splits, Codes: private.Codes,
	}
	if !p.cautious || private.Distinct >= MinDescribed {
		shared.MeanLength, shared.Quantiles, shared.Patterns = private.MeanLength, private.Quantiles, private.Patterns
		shared.Shapes = private.Shapes
	}
	return shared
}

// sharedKey returns a key whole or not at all, because a part of a key is no key.
func sharedKey(columns []string, open map[string]string) (shared []string) {
	for _, column := range columns {
		name, ok := open[column]
		if !ok {
			return nil
		}
		shared = append(shared, name)
	}
	return shared
}

// showsParent goes by the settings alone, so that a signature depends on no other table's profile.
func (p *Policy) showsParent(child catalog.TableID, key catalog.ForeignKey) bool {
	parent := catalog.TableID{Site: child.Site, Source: child.Source, Table: key.Parent}
	if len(key.ParentColumns) == 0 {
		return !p.hidesAny(parent.Source) && !p.Hides(parent)
	}
	return !slices.ContainsFunc(key.ParentColumns, func(column string) bool {
		set := p.setting(parent, column)
		return set.level == config.ShareNone || p.cautious && !set.named && looksLikeValue(column)
	})
}
