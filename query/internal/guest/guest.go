// Package guest lays the tables of a file that a caller brings over a snapshot, for one question.
package guest

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/query/internal/snapshot"
)

// Guest is the file's tables, and the indexes that answer for them and for the snapshot's tables together.
type Guest struct {
	// Tables are all of Keys.Source, which no site has.
	Tables   []*catalog.Table
	Keys     join.Guest
	Values   snapshot.ValueIndex
	Overlaps snapshot.OverlapIndex
	Counter  snapshot.JoinCounter
}

// Over returns the snapshot that has the guest's tables too. The edges between the others stay as they are.
func Over(ctx context.Context, host *snapshot.Snapshot, guest Guest) (snapshot.Snapshot, error) {
	cat := host.Catalog.Next(slices.Concat(host.Catalog.Tables, guest.Tables))
	roles, columns := role.New(cat, host.Roles.Derivations()), join.NewColumns(cat)
	probes, err := join.ProbeGuest(ctx, columns, roles, guest.Keys)
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	edges, err := join.Edges(ctx, columns, probes)
	g := newGraph(host, lshshard.NewClasses(cat), guest.Keys.Source, edges)
	further := join.Reduced(columns, probes)
	for pair, rest := range host.Further {
		rest.Pairs = slices.Clone(rest.Pairs)
		for i := range rest.Pairs {
			rest.Pairs[i] = g.shifted(rest.Pairs[i])
		}
		further[g.shifted(pair)] = rest
	}
	return snapshot.Snapshot{
		Number: host.Number, Catalog: cat, Classes: g.classes, Graph: g, Key: host.Key, Further: further, Roles: roles,
		Values: guest.Values, Overlaps: guest.Overlaps, Counter: guest.Counter, Exact: host.Exact, Unprobed: host.Unprobed, Surveys: host.Surveys,
	}, err
}

func (g *graph) shifted(pair composite.Pair) composite.Pair {
	return composite.Pair{Child: g.column(pair.Child), Key: g.column(pair.Key)}
}
