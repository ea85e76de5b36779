// Package outbox is the one way by which notes, decisions, counts, renames and views' records enter the log.
// It keeps at the site whatever is about a thing that the site withholds.
package outbox

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/record"
	"aurum/query/knowledge"
)

const (
	// IDLength gives an entry's id 60 random bits, and keeps it short enough to type.
	IDLength = 12
	// A record is full at batchBytes of entries, or batchIDs of withdrawn ones.
	batchBytes = 256 << 10
	batchIDs   = 10_000
)

// Log is the federation's log.
type Log interface {
	State() *record.State
	// Propose returns once a record is committed.
	Propose(ctx context.Context, r record.Record) error
	// Compact makes the members drop the records so far from their disks.
	Compact(ctx context.Context) error
}

// Outbox joins a site's store with the log.
type Outbox struct {
	Site  string
	Store *Store
	Log   Log
	// Policy returns the share policy, and a value that is equal while its verdicts are. It is nil for a lone agent,
	// whose log stays at the site.
	Policy func() (judge knowledge.Judge, version any)

	union   atomic.Pointer[union]
	writing sync.Mutex // orders the writes that stay at the site

	syncing sync.Mutex
	synced  struct {
		union  *union
		policy any
	}
	owesCompaction bool
}

// union is the log's entries with the store's.
type union struct {
	log, all knowledge.Base
	stored   *File
}

func (o *Outbox) current() *union {
	// The store is read last, since an entry enters it before it leaves the log.
	log := o.Log.State().Knowledge
	stored := o.Store.now.Load()
	if last := o.union.Load(); last != nil && last.stored == stored && last.log.Same(log) {
		return last
	}
	next := &union{log: log, all: log.Merge(stored.Entries, o.Site), stored: stored}
	o.union.Store(next)
	return next
}

// Knowledge is all that this site shows: the log's entries, and its own.
func (o *Outbox) Knowledge() knowledge.Base { return o.current().all }

func (o *Outbox) policy() (knowledge.Judge, any) {
	if o.Policy == nil {
		return func(knowledge.Place, bool) (bool, bool) { return true, true }, nil
	}
	return o.Policy()
}

// Screen judges the site's entries. With a lone agent, it says what would leave under that policy after joining.
func (o *Outbox) Screen(judge knowledge.Judge) (*knowledge.Screen, knowledge.Base) {
	now, shared := o.current(), knowledge.Base{}
	if o.Policy != nil {
		shared = now.log
	}
	return knowledge.NewScreen(o.Site, judge, now.all, shared), now.all
}

// Entries returns all that this site shows, and the ids of those that it withholds.
func (o *Outbox) Entries() (entries []knowledge.Entry, withheld []string) {
	judge, _ := o.policy()
	screen, all := o.Screen(judge)
	for i := range all.Entries {
		if screen.Withholds(&all.Entries[i]) {
			withheld = append(withheld, all.Entries[i].ID)
		}
	}
	return all.Entries, withheld
}

// Write stamps an entry, and enters it in the log or, if it is withheld, in the store. An id or a time that it has is kept.
func (o *Outbox) Write(ctx context.Context, entry knowledge.Entry) (knowledge.Entry, error) {
	judge, _ := o.policy()
	screen, all := o.Screen(judge)
	o.stamp(&entry, all.Clock)
	if screen.Withholds(&entry) {
		return entry, o.writeHere(entry)
	}
	// The write may answer an entry that only the store has so far.
	if err := o.Send(ctx); err != nil {
		return entry, err
	}
	if err := o.Log.Propose(ctx, record.Record{Entry: &entry}); err != nil {
		return entry, err
	}
	if now := o.current(); !now.all.Has(entry.ID) {
		// This member has lost touch since the commit. The store lets it show its own write, if the disk has room.
		_ = o.Store.Keep([]knowledge.Entry{entry}, now.log)
	}
	return entry, nil
}

func (o *Outbox) stamp(entry *knowledge.Entry, clock int64) {
	now := time.Now()
	if entry.ID == "" {
		entry.ID = strings.ToLower(rand.Text()[:IDLength])
	}
	if entry.Time == 0 {
		entry.Time = now.UnixMilli()
	}
	entry.Site, entry.Format, entry.Stamp = o.Site, knowledge.EntryFormat, max(now.UnixMicro(), clock+1)
}

// WriteAll is Write for many entries of one author, in a few records. The log does not check them against its state.
func (o *Outbox) WriteAll(ctx context.Context, author string, entries []knowledge.Entry) error {
	judge, _ := o.policy()
	screen, all := o.Screen(judge)
	var kept, sent []knowledge.Entry
	for clock := all.Clock; len(entries) > 0; entries = entries[1:] {
		entry := entries[0]
		o.stamp(&entry, clock)
		if entry.Author, clock = author, entry.Stamp; screen.Withholds(&entry) {
			kept = append(kept, entry)
		} else {
			sent = append(sent, entry)
		}
	}
	if err := o.send(ctx, sent); err != nil {
		return err
	}
	return o.Store.Keep(kept, o.current().log)
}

func (o *Outbox) writeHere(entry knowledge.Entry) error {
	o.writing.Lock()
	defer o.writing.Unlock()
	now := o.current()
	next, err := now.all.Add(entry)
	if err != nil {
		return record.RefusalError(err.Error())
	}
	return o.Store.Keep(next.Entries[len(now.all.Entries):], now.log)
}

// Send is Sync if the store has entries that the log lacks, and otherwise costs nothing.
func (o *Outbox) Send(ctx context.Context) error {
	if now := o.current(); len(now.all.Entries) == len(now.log.Entries) {
		return nil
	}
	return o.Sync(ctx)
}

// Sync takes out of the log what the site withholds, and gives the log what it lacks and may have.
func (o *Outbox) Sync(ctx context.Context) error {
	o.syncing.Lock()
	defer o.syncing.Unlock()
	for {
		now := o.current()
		judge, version := o.policy()
		if o.synced.union == now && o.synced.policy == version {
			return nil
		}
		stored, err := o.sync(ctx, now, knowledge.NewScreen(o.Site, judge, now.all, now.log))
		if err != nil {
			return err
		}
		if o.synced.union, o.synced.policy = now, version; !stored {
			return nil
		}
	}
}

// sync reports whether it changed the store, which may then hold more for the log.
func (o *Outbox) sync(ctx context.Context, now *union, screen *knowledge.Screen) (bool, error) {
	var keep, send []knowledge.Entry
	var withdraw []string
	for i := range now.all.Entries {
		entry, logged := &now.all.Entries[i], i < len(now.log.Entries)
		if !screen.Withholds(entry) {
			if !logged {
				send = append(send, *entry)
			}
			continue
		}
		if logged {
			keep, withdraw = append(keep, *entry), append(withdraw, entry.ID)
		}
		if rest, found := screen.Remainder(entry); found && !now.all.Has(rest.ID) {
			keep = append(keep, rest)
		}
	}
	if err := o.Store.Keep(keep, now.log); err != nil {
		return false, err
	}
	if err := o.withdraw(ctx, withdraw); err != nil {
		return false, err
	}
	return o.Store.now.Load() != now.stored, o.send(ctx, send)
}

func (o *Outbox) withdraw(ctx context.Context, ids []string) error {
	for batch := range slices.Chunk(ids, batchIDs) {
		o.owesCompaction = true
		if err := o.Log.Propose(ctx, record.Record{Withdraw: &record.Withdraw{IDs: batch, Site: o.Site}}); err != nil {
			return err
		}
	}
	if !o.owesCompaction {
		return nil
	}
	err := o.Log.Compact(ctx)
	o.owesCompaction = err != nil
	return err
}

func (o *Outbox) send(ctx context.Context, entries []knowledge.Entry) error {
	start, size := 0, 0
	for i := range entries {
		encoded, err := msgpack.Marshal(&entries[i])
		if err != nil {
			return err
		}
		if size += len(encoded); size < batchBytes && i < len(entries)-1 {
			continue
		}
		if err := o.Log.Propose(ctx, record.Record{Merge: &record.Merge{Entries: entries[start : i+1], Site: o.Site}}); err != nil {
			return err
		}
		start, size = i+1, 0
	}
	return nil
}
