package inputs

import (
	"context"
	"maps"

	"aurum/agent/internal/record"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/polymorphic"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// SiteProbes is the blob of one site's probe results. Each of its parts can be decoded without the others.
type SiteProbes struct {
	join.Probes `msgpack:",inline"`
	Composite   *composite.Probes `msgpack:"Composite"`
	Polymorphic []polymorphic.Key `msgpack:"Polymorphic"`
}

// Composites returns the joins on several columns, or under a condition, that the sites' probe results and declarations show.
func (l *Loader) Composites(ctx context.Context, cat *catalog.Catalog, sites []record.Site) ([]composite.Join, error) {
	var all []*composite.Probes
	var typed []composite.Join
	for _, site := range sites {
		if site.Probes.IsZero() {
			continue
		}
		probes, err := fetch[struct {
			Composite   *composite.Probes
			Polymorphic []polymorphic.Key
		}](ctx, l, site.Name, site.Probes)
		if err != nil {
			return nil, err
		}
		typed = append(typed, polymorphic.Joins(cat, site.Name, probes.Polymorphic)...)
		if probes.Composite != nil {
			all = append(all, probes.Composite)
		}
	}
	return composite.Match(cat, all, typed)
}

// Further returns what completes the edges of composite, polymorphic and reduced keys.
func (l *Loader) Further(ctx context.Context, cat *catalog.Catalog, sites []record.Site) (composite.Further, error) {
	probes, err := l.Probes(ctx, sites)
	if err != nil {
		return nil, err
	}
	for _, p := range probes {
		if err := p.Validate(); err != nil {
			return nil, err
		}
	}
	further := join.Reduced(cat, probes)
	composites, err := l.Composites(ctx, cat, sites)
	maps.Copy(further, composite.FurtherOf(composites))
	return further, err
}

// Roles returns what the sites' probe results say their tables are to the others.
func (l *Loader) Roles(ctx context.Context, cat *catalog.Catalog, sites []record.Site) (*role.Roles, error) {
	var derived []role.Derivation
	for _, site := range sites {
		if site.Probes.IsZero() {
			continue
		}
		probes, err := fetch[struct{ Derived []role.Derivation }](ctx, l, site.Name, site.Probes)
		if err != nil {
			return nil, err
		}
		derived = append(derived, probes.Derived...)
	}
	return role.New(cat, derived), nil
}
