package cluster

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation/metalog"
	"aurum/query/knowledge"
)

// batchBytes is the size at which a record of entries is full.
const batchBytes = 256 << 10

// CatchUp returns once this member has applied every record that was committed before the call.
func (c *Cluster) CatchUp(ctx context.Context) error { return c.applyBatch(ctx, nil) }

func (c *Cluster) applyBatch(ctx context.Context, entries []knowledge.Entry) error {
	index, err := c.commit(ctx, record.Record{Merge: &record.Merge{Entries: entries}})
	if err == nil && c.log.Applied() < index {
		return member.ErrNoQuorum
	}
	return err
}

// Merge proposes entries again by their ids, in their order, and returns those that the knowledge base refused.
func (c *Cluster) Merge(ctx context.Context, entries []knowledge.Entry) ([]knowledge.Entry, error) {
	lacking := c.State().Knowledge.Lacking(entries)
	start, size := 0, 0
	for i := range lacking {
		encoded, err := msgpack.Marshal(&lacking[i])
		if err != nil {
			return nil, err
		}
		if size += len(encoded); size < batchBytes && i < len(lacking)-1 {
			continue
		}
		if err := c.applyBatch(ctx, lacking[start:i+1]); err != nil {
			return nil, err
		}
		start, size = i+1, 0
	}
	return c.State().Knowledge.Lacking(lacking), nil
}

// Carrier returns the reconciler that brings the entries of this agent's former logs into the present one.
func (c *Cluster) Carrier() func(context.Context) error {
	done := c.options.Ephemeral
	return func(ctx context.Context) error {
		if own, _ := c.State().Site(c.Self()); done || own.Node != c.id {
			return nil
		}
		for _, former := range c.formerLogs() {
			refused, err := c.Merge(ctx, former.entriesFor(c.Self(), c.State()))
			if err != nil {
				return err
			}
			if len(refused) > 0 {
				c.options.Logger.Warn("the log refused entries of a former log", "count", len(refused), "first", refused[0].ID)
			}
		}
		done = true
		return nil
	}
}

// formerLog is the last state of a log in which this agent spoke for a site.
type formerLog struct {
	site    string
	state   *record.State
	applied time.Time
}

// formerLogs reads every identity but the present one, oldest first.
func (c *Cluster) formerLogs() (logs []formerLog) {
	homes, _ := os.ReadDir(c.options.Dir) // the present identity was read from it
	for _, home := range homes {
		identities, err := allIdentities(filepath.Join(c.options.Dir, home.Name()))
		if err != nil {
			c.options.Logger.Warn("cannot read a former log", "cause", err)
		}
		for _, former := range identities {
			if former.Node == c.id {
				continue
			}
			var machine record.Machine
			applied, err := metalog.ReadState(former.dir(), &machine)
			state := machine.State()
			if at := slices.IndexFunc(state.Sites, func(site record.Site) bool { return site.Node == former.Node }); at >= 0 {
				logs = append(logs, formerLog{state.Sites[at].Name, state, applied})
			} else if err != nil && !os.IsNotExist(err) {
				c.options.Logger.Warn("cannot read a former log", "cause", err)
			}
		}
	}
	slices.SortStableFunc(logs, func(a, b formerLog) int { return a.applied.Compare(b.applied) })
	return logs
}

// entriesFor returns what may go on to the present log. A federation that has no other site in common with the former
// one is a stranger to it, and gets only what was written at this site.
func (f formerLog) entriesFor(self string, present *record.State) []knowledge.Entry {
	entries := f.state.Knowledge.Entries
	if len(f.state.Sites) == 1 {
		if f.site != self {
			renameSite(reflect.ValueOf(entries), f.site, self)
		}
		return entries
	}
	for _, site := range f.state.Sites {
		if _, common := present.Site(site.Name); common && site.Name != f.site {
			return entries
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry knowledge.Entry) bool { return entry.Site != f.site })
}

// renameSite changes every field Site in entries of any kind, since a lone agent often takes its name when it joins.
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
