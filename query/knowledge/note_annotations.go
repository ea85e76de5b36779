package knowledge

import (
	"cmp"
	"errors"
	"fmt"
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
	// Entry made the last change, and Changes lists all of them, oldest first.
	Entry   *Entry
	Changes []*Entry
}

func (a *Annotation) empty() bool {
	return a == nil || a.Text == "" && a.Owner == "" && len(a.Tags)+len(a.Metadata) == 0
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
	if a != nil {
		next.Changes = a.Changes
	}
	if !a.empty() && !note.DropAll {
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
	if b.empty() || !a.empty() && compareStamps(a.Entry, b.Entry) > 0 {
		a, b = b, a
	}
	later := Note{On: b.On, To: &b.To, Text: b.Text, Owner: b.Owner, Tags: b.Tags}
	for key, value := range b.Metadata {
		later.Fields = append(later.Fields, Field{key, value})
	}
	both := a.after(&later)
	both.Entry, both.Changes = b.Entry, slices.SortedFunc(slices.Values(slices.Concat(a.Changes, b.Changes)), compareStamps)
	return both
}

// Annotations holds the note of every target, and the history of those that were removed. The zero value has none.
type Annotations struct {
	// recent lies over byTarget, so that one more note need not copy all the others.
	byTarget, recent map[Target]*Annotation
}

// summed is the annotations of a base's first entries, and the last of those to take effect.
type summed struct {
	Annotations
	entries int
	last    *Entry
}

// Annotations adds up the base's notes and renames. It goes on from the sum of a base that this one grew from, if it can.
func (b Base) Annotations() Annotations {
	if b.index == nil {
		return b.replay(b.inOrder(anyEntry))
	}
	before := b.index.summed.Load()
	if before != nil && before.entries == len(b.Entries) {
		return before.Annotations
	}
	next, done := before.with(b)
	if !done {
		ordered := b.inOrder(anyEntry)
		next = &summed{b.replay(ordered), len(b.Entries), ordered[len(ordered)-1]}
	}
	if before == nil || before.entries < next.entries {
		b.index.summed.CompareAndSwap(before, next)
	}
	return next.Annotations
}

// with adds the further entries, unless one is a rename, may give a proposed note effect, or takes effect before another.
func (s *summed) with(b Base) (_ *summed, done bool) {
	entries := b.Entries
	if s == nil || s.entries > len(entries) {
		return nil, false
	}
	next := &summed{Annotations{s.byTarget, map[Target]*Annotation{}}, len(entries), s.last}
	maps.Copy(next.recent, s.recent)
	for i := s.entries; i < len(entries); i++ {
		entry := &entries[i]
		subject := b.subject(entry)
		if entry.Rename != nil || subject.Note != nil && b.claims.proposes(subject) || compareStamps(entry, next.last) < 0 {
			return nil, false
		}
		if next.last = entry; entry.Note != nil {
			changed := next.get(entry.Note.Target()).after(entry.Note)
			changed.Entry, changed.Changes = entry, append(slices.Clip(changed.Changes), entry)
			next.recent[changed.key()] = changed
		}
	}
	if len(next.recent)*len(next.recent) > len(next.byTarget) {
		next.byTarget = maps.Clone(next.byTarget)
		maps.Copy(next.byTarget, next.recent)
		next.recent = nil
	}
	return next, true
}

func (s Annotations) get(target Target) *Annotation {
	if len(s.byTarget)+len(s.recent) == 0 {
		return nil
	}
	if a := s.recent[target.key()]; a != nil {
		return a
	}
	return s.byTarget[target.key()]
}

func (b Base) replay(ordered []*Entry) Annotations {
	all := Annotations{byTarget: map[Target]*Annotation{}}
	// inTable spares a rename from looking at every note. It may list targets that have since gone.
	inTable := map[catalog.TableID][]Target{}
	put := func(a *Annotation) {
		if all.byTarget[a.key()] == nil {
			inTable[a.On.TableID()] = append(inTable[a.On.TableID()], a.key())
			if a.IsEdge() {
				inTable[a.To.TableID()] = append(inTable[a.To.TableID()], a.key())
			}
		}
		all.byTarget[a.key()] = a
	}
	proposals := newNoteProposals(b.claims)
	for _, entry := range ordered {
		switch change := proposals.take(entry); {
		case change != nil:
			next := all.byTarget[change.Note.Target().key()].after(change.Note)
			next.Entry, next.Changes = change, append(next.Changes, change)
			put(next)
		case entry.Rename != nil:
			for _, moved := range all.takeRenamed(entry.Rename, inTable[entry.Rename.From.TableID()]) {
				if resident := all.byTarget[moved.key()]; resident != nil {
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
		a := s.byTarget[target]
		if a == nil {
			continue
		}
		if next := (Target{On: rename.Follow(a.On), To: rename.Follow(a.To)}); next != a.Target {
			delete(s.byTarget, target)
			a.Target = next
			moved = append(moved, a)
		}
	}
	return moved
}

// Of returns a target's annotation, or nil.
func (s Annotations) Of(target Target) *Annotation {
	if a := s.get(target); !a.empty() {
		return a
	}
	return nil
}

// History lists the changes of a target's note, oldest first, even if the note has been removed.
func (s Annotations) History(target Target) []*Entry {
	return cmp.Or(s.get(target), &Annotation{}).Changes
}

// At returns a target's annotation as the change with a stamp left it. It is never nil.
func (s Annotations) At(target Target, stamp int64) *Annotation {
	then := &Annotation{Target: target}
	for _, change := range s.History(target) {
		if change.Stamp <= stamp {
			then = then.after(change.Note)
		}
	}
	return then
}

// After returns the annotation that a note would leave, without its entries.
func (s Annotations) After(note *Note) *Annotation { return s.Of(note.Target()).after(note) }

// Alters reports whether a note would change what its target's annotation says.
func (s Annotations) Alters(note *Note) bool {
	now := cmp.Or(s.Of(note.Target()), &Annotation{})
	next := now.after(note)
	return next.Text != now.Text || next.Owner != now.Owner || !slices.Equal(next.Tags, now.Tags) || !maps.Equal(next.Metadata, now.Metadata)
}

// All lists the annotations in the order of their targets.
func (s Annotations) All() []*Annotation { return s.Where(func(*Annotation) bool { return true }) }

// Where is All for those that pass a test.
func (s Annotations) Where(wanted func(*Annotation) bool) (all []*Annotation) {
	for layer, annotations := range [...]map[Target]*Annotation{s.recent, s.byTarget} {
		for _, a := range annotations {
			if !a.empty() && wanted(a) && (layer == 0 || s.recent[a.key()] == nil) {
				all = append(all, a)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Annotation) int { return cmp.Or(comparePlaces(a.On, b.On), comparePlaces(a.To, b.To)) })
	return all
}

// ErrConflict starts the refusal of a note that would erase a change that its writer has not seen.
var ErrConflict = errors.New("the note has changed since you read it")

// CheckConflict lets two people change different parts of a note at once, or make the same change.
func (s Annotations) CheckConflict(note *Note) error {
	now := s.Of(note.Target())
	if now == nil {
		return nil
	}
	next := now.after(note)
	erases := func(written, present, future string) bool {
		return written != "" && written == present && future != present
	}
	for _, change := range slices.Backward(now.Changes) {
		if change.Stamp <= *note.Since {
			break
		}
		theirs := change.Note
		if erases(theirs.Text, now.Text, next.Text) || erases(theirs.Owner, now.Owner, next.Owner) ||
			slices.ContainsFunc(theirs.Fields, func(f Field) bool { return erases(f.Value, now.Metadata[f.Key], next.Metadata[f.Key]) }) ||
			note.DropAll && len(theirs.Tags) > 0 {
			return fmt.Errorf("%w, by %s at the site %s, so yours was not saved", ErrConflict, change.Author, change.Site)
		}
	}
	return nil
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
