// Package share is the only maker of what leaves a site.
package share

import (
	"cmp"
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
)

// Policy applies a site's share levels.
type Policy struct {
	sources map[string]*config.Source
}

// NewPolicy returns the policy that a configuration sets.
func NewPolicy(settings *config.Config) *Policy {
	p := &Policy{sources: map[string]*config.Source{}}
	for i, source := range settings.Sources {
		p.sources[source.Name] = &settings.Sources[i]
	}
	return p
}

func (p *Policy) level(table catalog.TableID, column string) config.Share {
	source := p.sources[table.Source]
	if source == nil {
		return config.ShareNone
	}
	return cmp.Or(source.ShareOf(table.Table, column), config.ShareSignatures)
}

// Table returns what other sites may know of a table, or nil if that is nothing.
func (p *Policy) Table(private *catalog.Table) *catalog.Table {
	shared := *private
	shared.Columns = nil
	for _, column := range private.Columns {
		switch p.level(private.ID, column.Name) {
		case config.ShareNone:
		case config.ShareSchema:
			shared.Columns = append(shared.Columns, catalog.Column{Name: column.Name, Type: column.Type, Comment: column.Comment, Withheld: true})
		default:
			shared.Columns = append(shared.Columns, column)
		}
	}
	if len(shared.Columns) == 0 && (len(private.Columns) > 0 || p.level(private.ID, "") == config.ShareNone) {
		return nil
	}
	return &shared
}

// Problems returns the problems that other sites may know of.
func (p *Policy) Problems(private []catalog.Problem) []catalog.Problem {
	return slices.DeleteFunc(slices.Clone(private), func(problem catalog.Problem) bool {
		return p.level(problem.TableID, "") == config.ShareNone
	})
}
