package knowledge

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Claim is a site's word on who curates one of its sources. It governs the entries with later stamps, so what an entry
// does depends neither on what its writer knew, nor on the order in which logs were merged.
type Claim struct {
	Source Place `msgpack:"Source"`
	// Owned says that the site decides, and that others propose.
	Owned bool `msgpack:"Owned"`
}

func (c *Claim) check(site string) error {
	if c.Source.Source == "" || c.Source != c.Source.SourcePlace() || c.Source.Site != site {
		return errors.New("only a source's own site says who curates it")
	}
	return nil
}

// claims holds each source's claims in the order of their stamps. It is never changed.
type claims map[Place][]*Entry

func (c claims) with(entry Entry) claims {
	next, source := claims{}, entry.Claim.Source
	maps.Copy(next, c)
	next[source] = append(slices.Clone(c[source]), &entry)
	slices.SortFunc(next[source], compareStamps)
	return next
}

// present stands for a write that is later than all others.
var present = &Entry{Stamp: math.MaxInt64}

// owners lists the sites that owned any of the places when an entry was written, by name.
func (c claims) owners(when *Entry, places ...Place) (sites []string) {
	for _, place := range places {
		history := c[place.SourcePlace()]
		if at, _ := slices.BinarySearchFunc(history, when, compareStamps); at > 0 && history[at-1].Claim.Owned {
			sites = append(sites, place.Site)
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}

// Owners lists the sites that now decide what is said of any of the places. Without any, every curator does.
func (b Base) Owners(places ...Place) []string { return b.claims.owners(present, places...) }

// Released returns the base with the claims of a site ended. It is for a site that is removed, and so can decide nothing more.
func (b Base) Released(site string) Base {
	for _, source := range slices.SortedFunc(maps.Keys(b.claims), comparePlaces) {
		if last := *b.claims[source][len(b.claims[source])-1]; source.Site == site && last.Claim.Owned {
			last.ID, last.Stamp, last.Claim = last.ID+"-ended", 0, &Claim{Source: source}
			b = b.Merge([]Entry{last}, site)
		}
	}
	return b
}

// Awaits lists the sites that would have to accept what a curator of a site says of the places.
func (b Base) Awaits(site string, places ...Place) []string {
	return without(b.Owners(places...), site)
}

func without(sites []string, others ...string) []string {
	return slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return slices.Contains(others, site) })
}

// excludes reports whether there are owners, and a site is none of them.
func excludes(owners []string, site string) bool {
	return len(owners) > 0 && !slices.Contains(owners, site)
}

// Sites words a list of sites.
func Sites(sites []string) string {
	if len(sites) == 1 {
		return "the site " + sites[0]
	}
	return "the sites " + strings.Join(sites, " and ")
}

// describes lists the places that an entry says something of. To be made from a table, or to read it, says nothing of it.
func (e *Entry) describes() []Place {
	switch {
	case e.Request != nil, e.Flow != nil && e.Flow.Kind.OnlyReads():
		return nil
	case e.Flow != nil:
		return []Place{TablePlace(e.Flow.ID)}
	case e.View != nil:
		return []Place{TablePlace(e.View.ID)}
	}
	return e.Places()
}

// proposes reports whether a note had to wait for another site when it was written.
func (c claims) proposes(note *Entry) bool {
	return len(c) > 0 && len(without(c.owners(note, note.Places()...), note.Site)) > 0
}

// checkRight refuses an entry that only an owner may write, and that cannot wait as a proposal.
func (c claims) checkRight(entry, when *Entry) error {
	switch {
	case len(c) == 0:
	case entry.Exact != nil:
		for _, count := range entry.Exact.Counts {
			if from, to := entry.Exact.ends(count); excludes(c.owners(when, from, to), entry.Site) {
				return fmt.Errorf("only %s can record figures on %s and %s", Sites(c.owners(when, from, to)), from.FullName(), to.FullName())
			}
		}
	case entry.Rename != nil, entry.Flow != nil, entry.View != nil:
		for _, place := range entry.describes() {
			if excludes(c.owners(when, place), entry.Site) {
				return fmt.Errorf("the site %s curates %s, so only it can change that", place.Site, place.FullName())
			}
		}
	}
	return nil
}

// CheckRight refuses a rename, a flow, a view or counts that the entry's site may not write now.
func (b Base) CheckRight(entry *Entry) error { return b.claims.checkRight(entry, present) }

// IsVoid reports an entry that came with a merge, and that its site had no right to write. It has no effect.
func (b Base) IsVoid(entry *Entry) bool { return b.claims.checkRight(entry, entry) != nil }

// Recordable returns the counts of an entry that a site may record, and how many it may not.
// A count is a measurement, so the owner of either end may.
func (b Base) Recordable(entry Entry, site string) (_ Entry, leftOut int) {
	rest := entry.withCounts(func(from, to Place) bool { return !excludes(b.Owners(from, to), site) })
	if leftOut = len(entry.Exact.Counts) - len(rest.Exact.Counts); leftOut == 0 {
		return entry, 0
	}
	return rest, leftOut
}

// Restorable returns those of a backup's entries that a site may bring back. They keep their stamps, and so could slip in
// before a claim: what they say of an owned source is left for its owner to restore.
func (b Base) Restorable(entries []Entry, site string) []Entry {
	all := b.Merge(entries, site)
	return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool {
		if entry.Claim != nil && entry.Claim.Owned {
			return false
		}
		places := all.subject(&entry).describes()
		if entry.Answer != nil {
			places = all.subject(&entry).Places()
		}
		return excludes(b.Owners(places...), site) || entry.Rename != nil && len(b.Awaits(site, places...)) > 0
	})
}
