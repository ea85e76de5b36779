package knowledge

import (
	"slices"
	"sync"

	"aurum/profile/catalog"
)

// Judge is a site's share policy, asked about one of its own places: whether the name may leave and, with values, counts
// of its values too. A place is not known if it has no profile and no setting withholds it.
type Judge func(place Place, values bool) (shared, known bool)

// Screen decides which entries must stay at a site: those about anything that it withholds.
type Screen struct {
	site    string
	judge   Judge
	all     Base
	renames map[catalog.TableID][]*Entry // by the table that they rename, in order
	public  func() map[Place]bool
}

// NewScreen returns a site's screen for all the entries that it holds, of which the other sites have those in shared.
func NewScreen(site string, judge Judge, all, shared Base) *Screen {
	s := &Screen{site: site, judge: judge, all: all, renames: map[catalog.TableID][]*Entry{}}
	for i := range all.Entries {
		if entry := &all.Entries[i]; entry.Rename != nil && !all.IsVoid(entry) {
			s.renames[entry.Rename.From.TableID()] = append(s.renames[entry.Rename.From.TableID()], entry)
		}
	}
	for _, renames := range s.renames {
		slices.SortFunc(renames, compareStamps)
	}
	s.public = sync.OnceValue(func() map[Place]bool {
		named := map[Place]bool{}
		for i := range shared.Entries {
			for _, place := range shared.Entries[i].Places() {
				named[place], named[TablePlace(place.TableID())] = true, true
			}
		}
		return named
	})
	return s
}

// Subject returns the entry that says what another is about: itself, or the one that it reviews or answers.
func (s *Screen) Subject(entry *Entry) *Entry { return s.all.subject(entry) }

// Withholds reports whether an entry must stay out of the shared log.
func (s *Screen) Withholds(entry *Entry) bool {
	entry = s.Subject(entry)
	return slices.ContainsFunc(entry.Places(), func(place Place) bool { return !s.shares(place, entry) })
}

// shares follows a place through the renames after an entry, since the entry is about it under each of its names.
// One that is not known stays at the site, unless the others have seen its name.
func (s *Screen) shares(named Place, entry *Entry) bool {
	if named.Site != s.site {
		return true
	}
	place, since := named, entry
	if entry.Rename != nil && named == entry.Rename.From {
		since = &Entry{Stamp: entry.Stamp} // so that the place follows this rename too
	}
	for {
		shared, known := s.judge(place, entry.Exact != nil)
		if known && !shared {
			return false
		}
		renames := s.renames[place.TableID()]
		at := slices.IndexFunc(renames, func(e *Entry) bool { return compareStamps(e, since) > 0 && e.Rename.Follow(place) != place })
		if at < 0 {
			return known || s.public()[named]
		}
		place, since = renames[at].Rename.Follow(place), renames[at]
	}
}

// Remainder returns what may leave of an entry of counts that is withheld, if anything: the counts on other columns.
func (s *Screen) Remainder(entry *Entry) (Entry, bool) {
	if entry.Exact == nil {
		return Entry{}, false
	}
	rest := entry.withCounts(func(from, to Place) bool { return s.shares(from, entry) && s.shares(to, entry) })
	return rest, len(rest.Exact.Counts) > 0
}
