package knowledge

import (
	"errors"
	"reflect"
	"time"
)

// EntryFormat is the format of the entries that are written now. An entry without one keeps the meaning that it had:
// equal decisions were then separate.
const EntryFormat = 2

// Entry is one write. Exactly one of its pointers is set.
type Entry struct {
	// ID is unique, so an entry that is proposed twice, or restored, counts once.
	ID string `msgpack:"ID"`
	// Author wrote it through the agent of Site, at Time, in Unix milliseconds.
	Author string `msgpack:"Author"`
	Site   string `msgpack:"Site"`
	Time   int64  `msgpack:"Time"`
	// Stamp orders entries, whichever logs they went through. It is a hybrid logical clock: Unix microseconds, but
	// later than every stamp that the writer and its log had seen.
	Stamp  int64 `msgpack:"Stamp,omitempty"`
	Format int   `msgpack:"Format,omitempty"`

	Note     *Note       `msgpack:"Note,omitempty"`
	Exact    *Exact      `msgpack:"Exact,omitempty"`
	Decision *Decision   `msgpack:"Decision,omitempty"`
	Review   *Review     `msgpack:"Review,omitempty"`
	Rename   *Rename     `msgpack:"Rename,omitempty"`
	View     *ViewRecord `msgpack:"View,omitempty"`
	Flow     *Flow       `msgpack:"Flow,omitempty" json:",omitempty"`
	Claim    *Claim      `msgpack:"Claim,omitempty" json:",omitempty"`
	Request  *Request    `msgpack:"Request,omitempty" json:",omitempty"`
	Answer   *Answer     `msgpack:"Answer,omitempty" json:",omitempty"`
}

// check refuses what is wrong in any base.
func (e *Entry) check() error {
	switch {
	case e.ID == "":
		return errors.New("an entry has no id")
	case e.Exact != nil:
		return e.Exact.check()
	case e.Note != nil:
		return e.Note.Check()
	case e.Decision != nil:
		return e.Decision.Check()
	case e.View != nil:
		return e.View.Check()
	case e.Flow != nil:
		return e.Flow.Check()
	case e.Claim != nil:
		return e.Claim.check(e.Site)
	case e.Request != nil:
		return e.Request.Check()
	case e.Answer != nil:
		return e.Answer.Check()
	case e.Review != nil, e.Rename != nil:
		return nil
	}
	return errors.New("an entry is empty")
}

// Kind is note, counts, decision, review, rename, flow, claim, request, answer or view.
func (e *Entry) Kind() string {
	switch {
	case e.Note != nil:
		return "note"
	case e.Exact != nil:
		return "counts"
	case e.Decision != nil:
		return "decision"
	case e.Review != nil:
		return "review"
	case e.Rename != nil:
		return "rename"
	case e.Flow != nil:
		return "flow"
	case e.Claim != nil:
		return "claim"
	case e.Request != nil:
		return "request"
	case e.Answer != nil:
		return "answer"
	}
	return "view"
}

// Places lists all that the entry names, with repeats. A review or an answer names only an id.
func (e *Entry) Places() (places []Place) {
	switch {
	case e.Note != nil:
		return e.Note.places()
	case e.Claim != nil:
		return []Place{e.Claim.Source}
	case e.Request != nil:
		return e.Request.Needs
	case e.Rename != nil:
		return []Place{e.Rename.From, e.Rename.To}
	case e.View != nil:
		return e.View.places()
	case e.Flow != nil:
		return e.Flow.Places()
	case e.Decision != nil:
		return e.Decision.places()
	case e.Exact != nil:
		for _, count := range e.Exact.Counts {
			from, to := e.Exact.ends(count)
			places = append(places, from, to)
		}
	}
	return places
}

// stampAfter makes the entry later than a clock.
func (e *Entry) stampAfter(clock int64) {
	e.Stamp = max(e.Stamp, time.UnixMilli(e.Time).UnixMicro(), clock+1)
}

// StampInOrder gives stamps to entries that were stored without, so that their order stays what it was.
func StampInOrder(entries []Entry) (clock int64) {
	for i := range entries {
		if entries[i].Stamp == 0 {
			entries[i].stampAfter(clock)
		}
		clock = max(clock, entries[i].Stamp)
	}
	return clock
}

// RenameSite changes every field Site in entries of any kind, in place.
func RenameSite(entries []Entry, from, to string) { renameSite(reflect.ValueOf(entries), from, to) }

func renameSite(value reflect.Value, from, to string) {
	switch value.Kind() {
	case reflect.Pointer:
		renameSite(value.Elem(), from, to)
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			renameSite(value.Index(i), from, to)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); value.Type().Field(i).Name == "Site" && field.CanSet() && field.String() == from {
				field.SetString(to)
			} else {
				renameSite(field, from, to)
			}
		}
	}
}
