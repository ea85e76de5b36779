package inputs

import (
	"context"
	"fmt"
	"maps"

	"aurum/agent/internal/record"
	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/polymorphic"
	"aurum/lshshard/role"
)

// SiteProbes is the blob of one site's probe results.
type SiteProbes struct {
	join.Probes `msgpack:",inline"`
	Composite   *composite.Probes `msgpack:"Composite"`
	Polymorphic []polymorphic.Key `msgpack:"Polymorphic"`
}

// Findings is the probe results of all sites that have any.
type Findings struct {
	cat     *Catalog
	singles []*join.Probes
	// composites are the joins on several columns, or under a condition.
	composites []composite.Join
}

// Findings reads the sites' probe results against their catalog.
func (l *Loader) Findings(ctx context.Context, cat *Catalog, sites []record.Site) (*Findings, error) {
	f := &Findings{cat: cat}
	var tuples []*composite.Probes
	var typed []composite.Join
	for _, site := range sites {
		if site.Probes.IsZero() {
			continue
		}
		probes, err := fetch[SiteProbes](ctx, l, site.Name, site.Probes)
		if err != nil {
			return nil, err
		}
		if site.Format == record.GraphFormat {
			singles := probes.Probes
			if err := singles.Validate(); err != nil {
				return nil, fmt.Errorf("probes of site %q: %w", site.Name, err)
			}
			singles.Outdated = site.Probed != cat.id
			f.singles = append(f.singles, &singles)
		}
		typed = append(typed, polymorphic.Joins(cat.Catalog, site.Name, probes.Polymorphic)...)
		if probes.Composite != nil {
			tuples = append(tuples, probes.Composite)
		}
	}
	var err error
	f.composites, err = composite.Match(cat.Catalog, tuples, typed)
	return f, err
}

// Joins returns all overlap and pkfk edges.
func (f *Findings) Joins(ctx context.Context) ([]lshshard.Edge, error) {
	singles, err := join.Edges(ctx, f.cat.Columns(), f.singles)
	return composite.Merge(f.cat.Catalog, singles, f.composites), err
}

// Further returns what completes the edges of composite, polymorphic and reduced keys.
func (f *Findings) Further() composite.Further {
	further := join.Reduced(f.cat.Columns(), f.singles)
	maps.Copy(further, composite.FurtherOf(f.composites))
	return further
}

// Roles returns what the sites say their tables are to the others.
func (f *Findings) Roles() *role.Roles {
	var derived []role.Derivation
	for _, probes := range f.singles {
		derived = append(derived, probes.Derived...)
	}
	return role.New(f.cat.Catalog, derived)
}
