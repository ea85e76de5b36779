package views

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query/knowledge"
)

// Profiles is a site's private profiles. A profile.Store is one.
type Profiles interface {
	Entry(source, table string) (profile.Entry, bool)
	Profile(source, table string) (*catalog.Table, error)
}

// View is a definition, with its state under the present sources and settings.
type View struct {
	Definition
	// Broken says why it cannot be read. It quotes no SQL, and names nothing that is at the level none.
	Broken string
	// Version changes with the profile of any table under it.
	Version string
	// Outdated says that its profile was made from other versions of the tables under it.
	Outdated bool
	// Profile is nil until it has been read.
	Profile *catalog.Table
	// Frozen marks a broken view whose record in the log is kept, since no setting withdraws a name in it.
	Frozen bool
	// Record is what the log may hold of it: nil if that is nothing, or if the view is frozen.
	Record *knowledge.ViewRecord
}

// Set is a site's views at one moment, each after those that it uses. It is never changed.
type Set struct {
	Views []*View

	settings *config.Config
	profiles Profiles
	read     map[catalog.TableID]*catalog.Table // of the views, and of all that they use
}

// NewSet checks the definitions against the configuration and the profiles.
func NewSet(definitions []Definition, settings *config.Config, profiles Profiles) *Set {
	s := &Set{settings: settings, profiles: profiles, read: map[catalog.TableID]*catalog.Table{}}
	plain := share.NewPolicy(settings)
	for _, d := range definitions {
		view, lineage := &View{Definition: d}, d.Lineage(settings.Site)
		entry, profiled := profiles.Entry(share.ViewSource, d.Name)
		for _, id := range append(slices.Clone(lineage.Tables), d.TableID(settings.Site)) {
			if _, done := s.read[id]; !done {
				s.read[id], _ = profiles.Profile(id.Source, id.Table) // a damaged one counts as gone, until it is read again
				if s.read[id] != nil {
					s.read[id].DropSketches()
				}
			}
		}
		view.Profile, view.Broken = s.read[d.TableID(settings.Site)], s.fault(lineage, plain)
		view.Version, view.Frozen = s.version(view), view.Broken != "" && !s.usesHidden(lineage, plain)
		view.Outdated = profiled && entry.Version != view.Version
		s.Views = append(s.Views, view)
	}
	// A lone site's log follows it into a federation, so a record is always held to the cautious defaults.
	cautious := s.Extend(share.FederatedPolicy(settings))
	for _, view := range s.Views {
		if !view.Frozen {
			view.Record = s.RecordUnder(view, cautious)
		}
	}
	return s
}

// Find returns the view with a name in any letter case, or nil.
func (s *Set) Find(name string) *View {
	if at := slices.IndexFunc(s.Views, func(v *View) bool { return strings.EqualFold(v.Name, name) }); at >= 0 {
		return s.Views[at]
	}
	return nil
}

// Sources lists the sources whose rows a view reads, through other views too.
func (s *Set) Sources(view *View) (sources []string) {
	seen := map[*View]bool{view: true}
	for queue := []*View{view}; len(queue) > 0; queue = queue[1:] {
		for _, input := range queue[0].Inputs {
			switch inner := s.Find(input.Table); {
			case input.Source != share.ViewSource || inner == nil:
				sources = append(sources, input.Source)
			case !seen[inner]:
				seen[inner], queue = true, append(queue, inner)
			}
		}
	}
	return sources
}

// Displaced reports whether a source of the configuration has the name under which views are listed.
func Displaced(settings *config.Config) bool {
	_, found := settings.Source(share.ViewSource)
	return found
}

// Extend returns a policy that also covers the views.
func (s *Set) Extend(policy *share.Policy) *share.Policy {
	var views []share.Lineage
	for _, view := range s.Views {
		lineage := view.Lineage(s.settings.Site)
		entry, _ := s.profiles.Entry(share.ViewSource, view.Name)
		lineage.Stale = entry.Stale || view.Broken != ""
		lineage.Outdated = view.Outdated
		views = append(views, lineage)
	}
	return policy.WithViews(views, func(id catalog.TableID) *catalog.Table { return s.read[id] })
}

// needs lists the columns without which a view cannot be read.
func needs(lineage share.Lineage) []catalog.ColumnID {
	needed := slices.Clone(lineage.Conditions)
	for _, column := range lineage.Columns {
		needed = append(needed, column.Origins...)
	}
	return needed
}

// decideUnseen goes by the settings alone, so it serves for a column that has gone.
func decideUnseen(id catalog.ColumnID, policy *share.Policy) share.Decision {
	return policy.Decide(&catalog.Table{ID: id.TableID, Columns: []catalog.Column{{Name: id.Column}}})[0]
}

// usesHidden reports whether the settings put anything under a view at the level none.
func (s *Set) usesHidden(lineage share.Lineage, policy *share.Policy) bool {
	return slices.ContainsFunc(needs(lineage), func(id catalog.ColumnID) bool {
		return id.Source != share.ViewSource && decideUnseen(id, policy).Level == config.ShareNone
	}) || slices.ContainsFunc(lineage.Tables, func(id catalog.TableID) bool {
		if id.Source != share.ViewSource {
			return policy.Hides(id)
		}
		used := s.Find(id.Table)
		return used != nil && used.Broken != "" && !used.Frozen
	})
}

func (s *Set) fault(lineage share.Lineage, policy *share.Policy) string {
	if Displaced(s.settings) {
		return "a source of the configuration is named " + share.ViewSource
	}
	for _, id := range lineage.Tables {
		if fault := s.tableFault(id, policy); fault != "" {
			return fault
		}
	}
	for _, id := range needs(lineage) {
		if id.Source == share.ViewSource {
			continue
		}
		switch decision := decideUnseen(id, policy); {
		case decision.Level == config.ShareNone:
			return "a column that it uses is at share: none"
		case slices.ContainsFunc(s.read[id.TableID].Columns, func(c catalog.Column) bool { return c.Name == id.Column }):
		case decision.SharedAs != id.Column || share.DoubtfulNames(s.read[id.TableID]):
			return "a column that it uses is gone"
		default:
			return fmt.Sprintf("the column %s/%s:%s is gone", id.Source, id.Table, id.Column)
		}
	}
	return ""
}

func (s *Set) tableFault(id catalog.TableID, policy *share.Policy) string {
	if id.Source == share.ViewSource {
		if used := s.Find(id.Table); used == nil {
			return fmt.Sprintf("the view %s is gone", id.Table)
		} else if used.Broken != "" {
			return fmt.Sprintf("the view %s is broken: %s", id.Table, used.Broken)
		}
		return ""
	}
	own, found := s.settings.Source(id.Source)
	switch {
	case !found:
		return "a source that it uses is no longer in the configuration"
	case !own.SQL && policy.Hides(catalog.TableID{Source: id.Source}):
		return "a source that it uses no longer has sql: true"
	case !own.SQL:
		return fmt.Sprintf("the source %s no longer has sql: true", id.Source)
	case s.read[id] != nil && slices.ContainsFunc(policy.Decide(s.read[id]), func(d share.Decision) bool { return d.Level != config.ShareNone }):
		return ""
	case s.read[id] != nil || policy.Hides(id):
		return "a table that it uses is gone, or at share: none"
	}
	return fmt.Sprintf("the table %s/%s is gone", id.Source, id.Table)
}

func (s *Set) version(view *View) string {
	text := fmt.Appendf(nil, "%q%q", view.ID, view.Broken)
	for _, in := range view.Inputs {
		if used := s.Find(in.Table); in.Source == share.ViewSource && used != nil {
			text = fmt.Appendf(text, "%q", used.Version)
		} else {
			entry, _ := s.profiles.Entry(in.Source, in.Table)
			text = fmt.Appendf(text, " %d", entry.Revision)
		}
	}
	return fmt.Sprintf("%016x", xxh3.Hash(text))
}

// Decide returns the decisions on the columns of a view or of a table under one, by their private names.
func (s *Set) Decide(id catalog.TableID, policy *share.Policy) map[string]share.Decision {
	private := s.read[id]
	if view := s.Find(id.Table); private == nil && id.Source == share.ViewSource && view != nil {
		private = view.Lineage(id.Site).Outline(id)
	}
	return policy.DecideByName(private)
}

// RecordUnder keeps the columns that a policy shares, under their shared names, or returns nil if there are none.
// Whatever they depend on is shared as well.
func (s *Set) RecordUnder(view *View, policy *share.Policy) *knowledge.ViewRecord {
	lineage := view.Lineage(s.settings.Site)
	record := &knowledge.ViewRecord{ID: view.TableID(s.settings.Site), Uses: lineage.Tables}
	decided := map[catalog.TableID]map[string]share.Decision{record.ID: s.Decide(record.ID, policy)}
	for _, id := range lineage.Tables {
		decided[id] = s.Decide(id, policy)
	}
	shared := func(private []catalog.ColumnID) (ids []catalog.ColumnID) {
		for _, id := range private {
			ids = append(ids, catalog.ColumnID{TableID: id.TableID, Column: decided[id.TableID][id.Column].SharedAs})
		}
		return ids
	}
	for _, column := range lineage.Columns {
		if name := decided[record.ID][column.Name].SharedAs; name != "" {
			record.Columns = append(record.Columns, knowledge.ViewColumn{Name: name, Origins: shared(column.Origins)})
		}
	}
	if len(record.Columns) == 0 {
		return nil
	}
	record.Conditions = shared(lineage.Conditions)
	return record
}
