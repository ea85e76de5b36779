package knowledge

import (
	"cmp"
	"maps"
	"slices"

	"aurum/profile/catalog"
)

// Annotation is what the notes on one target add up to, under the target's present name. It must not be changed.
type Annotation struct {
	Target
	Text, Owner string
	Tags        []string // sorted
	Metadata    map[string]string
	// Entry made the last change.
	Entry *Entry

	since int // the position of Entry
}

// Texts returns each thing that the annotation says, for a search.
func (a *Annotation) Texts() []string {
	texts := append([]string{a.Text, a.Owner}, a.Tags...)
	for _, key := range slices.Sorted(maps.Keys(a.Metadata)) {
		texts = append(texts, key+" "+a.Metadata[key])
	}
	return texts
}

// after returns the annotation, which may be nil, as a note leaves it.
func (a *Annotation) after(note *Note) *Annotation {
	next := Annotation{Target: note.Target()}
	if a != nil && !note.DropAll {
		next = *a
	}
	if note.DropText || note.Text != "" {
		next.Text = note.Text
	}
	if note.DropOwner || note.Owner != "" {
		next.Owner = note.Owner
	}
	kept := slices.DeleteFunc(slices.Clone(next.Tags), func(tag string) bool { return slices.Contains(note.DropTags, tag) })
	next.Tags = slices.Compact(slices.Sorted(slices.Values(append(kept, note.Tags...))))
	if len(note.Fields) > 0 {
		metadata := map[string]string{}
		maps.Copy(metadata, next.Metadata)
		for _, field := range note.Fields {
			metadata[field.Key] = field.Value
		}
		maps.DeleteFunc(metadata, func(_, value string) bool { return value == "" })
		next.Metadata = metadata
	}
	return &next
}

// joined makes one of two annotations that a rename brings together. Where both speak, the later holds.
func joined(a, b *Annotation) *Annotation {
	if a.since > b.since {
		a, b = b, a
	}
	later := Note{Text: b.Text, Owner: b.Owner, Tags: b.Tags}
	for key, value := range b.Metadata {
		later.Fields = append(later.Fields, Field{key, value})
	}
	both := a.after(&later)
	both.Entry, both.since = b.Entry, b.since
	return both
}

// Annotations holds the present note of every target. The zero value has none.
type Annotations struct {
	onPlaces map[Place]*Annotation
	onEdges  map[Target]*Annotation
}

// Annotations adds up the base's notes and renames.
func (b Base) Annotations() Annotations {
	all := Annotations{map[Place]*Annotation{}, map[Target]*Annotation{}}
	// inTable spares a rename from looking at every note. It may list targets that have since gone.
	inTable := map[catalog.TableID][]Target{}
	put := func(a *Annotation) {
		if all.Of(a.Target) == nil {
			inTable[a.On.TableID()] = append(inTable[a.On.TableID()], a.Target)
			if a.IsEdge() {
				inTable[a.To.TableID()] = append(inTable[a.To.TableID()], a.Target)
			}
		}
		all.set(a)
	}
	for position := range b.Entries {
		switch entry := &b.Entries[position]; {
		case entry.Note != nil:
			next := all.Of(entry.Note.Target()).after(entry.Note)
			next.Entry, next.since = entry, position
			put(next)
		case entry.Rename != nil:
			for _, moved := range all.takeRenamed(entry.Rename, inTable[entry.Rename.From.TableID()]) {
				if resident := all.Of(moved.Target); resident != nil {
					moved = joined(moved, resident)
				}
				put(moved)
			}
		}
	}
	return all
}

// takeRenamed removes the annotations that a rename moves, and returns them under their new names.
func (s Annotations) takeRenamed(rename *Rename, targets []Target) (moved []*Annotation) {
	for _, target := range targets {
		a := s.Of(target)
		if a == nil {
			continue
		}
		if next := (Target{On: rename.Follow(a.On), To: rename.Follow(a.To)}); next != a.Target {
			s.set(&Annotation{Target: a.Target})
			a.Target = next
			moved = append(moved, a)
		}
	}
	return moved
}

// set stores an annotation, or removes the target's if it says nothing.
func (s Annotations) set(a *Annotation) {
	empty := a.Text == "" && a.Owner == "" && len(a.Tags)+len(a.Metadata) == 0
	switch {
	case a.IsEdge() && empty:
		delete(s.onEdges, a.key())
	case a.IsEdge():
		s.onEdges[a.key()] = a
	case empty:
		delete(s.onPlaces, a.On)
	default:
		s.onPlaces[a.On] = a
	}
}

// Of returns a target's annotation, or nil.
func (s Annotations) Of(target Target) *Annotation {
	switch {
	case !target.IsEdge():
		return s.onPlaces[target.On]
	case len(s.onEdges) == 0:
		return nil
	}
	return s.onEdges[target.key()]
}

// All lists the annotations in the order of their targets.
func (s Annotations) All() []*Annotation {
	all := slices.AppendSeq(slices.Collect(maps.Values(s.onPlaces)), maps.Values(s.onEdges))
	slices.SortFunc(all, func(a, b *Annotation) int { return cmp.Or(comparePlaces(a.On, b.On), comparePlaces(a.To, b.To)) })
	return all
}

// CheckRoom refuses a note that would take its target over the limits on tags and keys.
// A rename or simultaneous writes can pass them, so a note that adds none is always let through.
func (s Annotations) CheckRoom(note *Note) error {
	before := cmp.Or(s.Of(note.Target()), &Annotation{})
	after := before.after(note)
	if len(after.Tags) <= len(before.Tags) && len(after.Metadata) <= len(before.Metadata) {
		return nil
	}
	return checkCounts(len(after.Tags), len(after.Metadata))
}
