// Package record defines the log's records, and the state that they build. It has no clock and no socket.
package record

import (
	"slices"
	"strings"

	"aurum/agent/internal/blob"
	"aurum/query/knowledge"
)

// State is what the log says. A State is never changed: a record makes a new one.
type State struct {
	Sites []Site `msgpack:"Sites"` // by name
	// Removed lists the nodes whose sites an admin retired, so that they are not admitted again.
	Removed   []string `msgpack:"Removed"`
	LastEpoch uint64   `msgpack:"LastEpoch"`
	// Building is the epoch that has begun and is not committed.
	Building  *Plan     `msgpack:"Building"`
	Committed *Snapshot `msgpack:"Committed"`
	// Damaged asks for the committed snapshot to be built again, because a member has lost its part.
	Damaged   bool           `msgpack:"Damaged"`
	Knowledge knowledge.Base `msgpack:"Book"`
}

// Site is what one site has published.
type Site struct {
	Name string `msgpack:"Name"`
	// Node is the agent that speaks for the site. It is empty until the site has returned after a change of secret.
	Node string `msgpack:"Node"`
	// Key is the fingerprint of the site's own key. It is empty until a site that entered with format 1 has been upgraded.
	Key string `msgpack:"Key,omitempty"`
	// ApprovedAt is the site whose admin approved that key, if it needed approval.
	ApprovedAt string `msgpack:"ApprovedAt,omitempty"`
	// AsksApproval is true if the site's settings want every new site to be approved.
	AsksApproval bool `msgpack:"AsksApproval,omitempty"`
	// Manifest lists the site's tables. It is zero until the site has read its sources.
	Manifest blob.Digest `msgpack:"Manifest"`
	// Signatures changes only when a table's signature does.
	Signatures blob.Digest `msgpack:"Signatures"`
	// Probes is the result of probing the site's keys with the catalog that Probed identifies.
	Probes blob.Digest `msgpack:"Probes"`
	Probed blob.Digest `msgpack:"Probed"`
	// Format is the GraphFormat of its probes.
	Format int `msgpack:"Format,omitempty"`
}

// GraphFormat is the version of probe results and of the way that nodes are dealt into partitions. A snapshot of an
// earlier one is served until the next is built.
const GraphFormat = 1

// Plan names all the inputs of an epoch, and the members that work on it.
type Plan struct {
	Epoch   uint64   `msgpack:"Epoch"`
	Sites   []Site   `msgpack:"Sites"`
	Workers []string `msgpack:"Workers"`
	Format  int      `msgpack:"Format,omitempty"`
	// Base is the earlier epoch that all workers build on, or zero. They agree on it after the plan is in the log.
	Base uint64 `msgpack:"Base,omitempty"`
}

// Snapshot is a committed epoch.
type Snapshot struct {
	Plan    Plan     `msgpack:"Plan"`
	Reports []Report `msgpack:"Reports"` // one for each worker, in their order
}

// Report is a worker's word that its partitions are written.
type Report struct {
	Checksum uint64 `msgpack:"Checksum"`
	// Postings and Comparisons count its work since the last build from nothing.
	Postings    int64 `msgpack:"Postings"`
	Comparisons int64 `msgpack:"Comparisons"`
	// Base is the earlier epoch that it can build on, and in the end the one that it did.
	Base uint64 `msgpack:"Base,omitempty"`
}

func (s *State) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s.Sites, name, func(site Site, name string) int { return strings.Compare(site.Name, name) })
}

// Site returns what a site has published.
func (s *State) Site(name string) (Site, bool) {
	if i, found := s.find(name); found {
		return s.Sites[i], true
	}
	return Site{}, false
}

// Identifies reports whether the holder of a key is the site that it claims to be. A site without a key yet is known by its node.
func (s *State) Identifies(name, node, key string) bool {
	site, _ := s.Site(name)
	if site.Key == "" {
		return site.Node != "" && site.Node == node
	}
	return site.Key == key
}

// NeedsApproval reports whether the secret alone admits no new site: an outsider holds it, or a member wants it so.
func (s *State) NeedsApproval() bool {
	return len(s.Removed) > 0 || slices.ContainsFunc(s.Sites, func(site Site) bool { return site.AsksApproval })
}

// Names lists the sites.
func (s *State) Names() (names []string) {
	for _, site := range s.Sites {
		names = append(names, site.Name)
	}
	return names
}

// Published lists the sites that have read their sources.
func (s *State) Published() []Site {
	return slices.DeleteFunc(slices.Clone(s.Sites), func(site Site) bool { return site.Manifest.IsZero() })
}

// CatalogOf identifies the catalog that the sites' signatures make together.
func CatalogOf(sites []Site) blob.Digest {
	var all []byte
	for _, site := range sites {
		all = append(all, site.Signatures[:]...)
	}
	return blob.Sum(all)
}

// Unprobed names the sites whose keys have not been probed with the signatures of all the sites.
func (p *Plan) Unprobed() []string {
	var names []string
	catalog := CatalogOf(p.Sites)
	for _, site := range p.Sites {
		if site.Probed != catalog || site.Format != p.Format {
			names = append(names, site.Name)
		}
	}
	return names
}
