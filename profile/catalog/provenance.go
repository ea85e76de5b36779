package catalog

import "slices"

// Limits on a Provenance. Beyond them it no longer lists names, and so stands for any.
const (
	MaxFields     = 1024
	MaxNeighbours = 64
)

// Provenance says whose cells a column may hold beside its own. It is only in a private profile, and never changed.
type Provenance struct {
	// Fields, sorted, are the names that cells would have as columns of their own: the keys of a map or of JSON
	// text, or a repeated header name. AnyField says that there are too many to list.
	Fields   []string `msgpack:"Fields,omitempty" json:",omitempty"`
	AnyField bool     `msgpack:"AnyField,omitempty" json:",omitempty"`
	// Before and After, sorted, are the columns whose cells a long or a short row may have shifted into this one.
	// AnyColumn says that it may be any of the table's.
	Before    []string `msgpack:"Before,omitempty" json:",omitempty"`
	After     []string `msgpack:"After,omitempty" json:",omitempty"`
	AnyColumn bool     `msgpack:"AnyColumn,omitempty" json:",omitempty"`
	// Sensitive names a kind of sensitive value that lies within some of the column's text.
	Sensitive string `msgpack:"Sensitive,omitempty" json:",omitempty"`
}

// Merge returns the provenance of a column that holds the cells of both. Either may be nil.
func (p *Provenance) Merge(other *Provenance) *Provenance {
	if other == nil {
		return p
	}
	if p == nil {
		p = &Provenance{}
	}
	merged := &Provenance{Fields: union(p.Fields, other.Fields), Before: union(p.Before, other.Before), After: union(p.After, other.After)}
	merged.Sensitive = max(p.Sensitive, other.Sensitive)
	if p.AnyField || other.AnyField || len(merged.Fields) > MaxFields {
		merged.Fields, merged.AnyField = nil, true
	}
	if p.AnyColumn || other.AnyColumn || len(merged.Before)+len(merged.After) > MaxNeighbours {
		merged.Before, merged.After, merged.AnyColumn = nil, nil, true
	}
	return merged
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
