package query

import (
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/query/gindex"
)

const (
	unreachableReason = "its part of the graph could not be reached"
	unprobedReason    = "it has not yet looked for joins to its keys in this snapshot"
)

// gapSet keeps the first reason given for each site.
type gapSet map[string]string

func (g gapSet) add(reason string, sites ...string) {
	for _, site := range sites {
		if _, known := g[site]; !known {
			g[site] = reason
		}
	}
}

// addUnprobed notes the sites whose joins a use of the relation may lack.
func (g gapSet) addUnprobed(relation gindex.Relation, snapshot *Snapshot) {
	if relation[lshshard.Overlap].On || relation[lshshard.PKFK].On {
		g.add(unprobedReason, snapshot.Unprobed...)
	}
}

func (g gapSet) sorted() []Gap {
	var gaps []Gap
	for _, site := range slices.Sorted(maps.Keys(g)) {
		gaps = append(gaps, Gap{site, g[site]})
	}
	return gaps
}
