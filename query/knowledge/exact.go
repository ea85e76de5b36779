package knowledge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/form"
)

// MaxCounts is how many counts one entry holds, which keeps the log's records small.
const MaxCounts = 256

// Exact holds counts from the value indexes, for edges whose estimates they change.
type Exact struct {
	Tables []Stamped `msgpack:"Tables"`
	Counts []Count   `msgpack:"Counts"`
	// Forms is empty, or has for each count the forms under which it was made.
	Forms []form.Pair `msgpack:"Forms,omitempty" json:",omitempty"`
}

// Stamped is one version of a table. Counts on it lapse when its signature has another stamp.
type Stamped struct {
	ID    catalog.TableID `msgpack:"ID"`
	Stamp uint64          `msgpack:"Stamp"`
}

// Count is how many distinct values the two ends of an edge share. Its tables are positions in Exact.Tables.
type Count struct {
	_msgpack           struct{} `msgpack:",as_array"` //nolint:unused // read by the encoder
	FromTable, ToTable int
	From, To           string
	Kind               lshshard.Kind
	Shared             int64
}

func (e *Exact) ends(c Count) (from, to Place) {
	from, to = TablePlace(e.Tables[c.FromTable].ID), TablePlace(e.Tables[c.ToTable].ID)
	from.Column, to.Column = c.From, c.To
	return from, to
}

func (e *Exact) check() error {
	if len(e.Counts) == 0 || len(e.Counts) > MaxCounts || len(e.Tables) > 2*len(e.Counts) || e.Forms != nil && len(e.Forms) != len(e.Counts) {
		return fmt.Errorf("an entry of exact figures holds from 1 to %d counts, and only their tables", MaxCounts)
	}
	for _, c := range e.Counts {
		switch {
		case min(c.FromTable, c.ToTable) < 0 || max(c.FromTable, c.ToTable) >= len(e.Tables):
			return errors.New("an exact count names a table that its entry lacks")
		case c.Shared < 0 || c.Kind != lshshard.Jaccard && c.Kind != lshshard.Overlap && c.Kind != lshshard.PKFK:
			return errors.New("an exact count is negative, or not of a jaccard, overlap or pkfk edge")
		}
	}
	return nil
}

// withCounts returns an entry of some of this one's counts. Its id is a digest of them.
func (e *Entry) withCounts(wanted func(from, to Place) bool) Entry {
	rest, kept := *e, &Exact{}
	position := func(table int) int {
		if !slices.Contains(kept.Tables, e.Exact.Tables[table]) {
			kept.Tables = append(kept.Tables, e.Exact.Tables[table])
		}
		return slices.Index(kept.Tables, e.Exact.Tables[table])
	}
	for i, count := range e.Exact.Counts {
		if !wanted(e.Exact.ends(count)) {
			continue
		}
		count.FromTable, count.ToTable = position(count.FromTable), position(count.ToTable)
		if kept.Counts = append(kept.Counts, count); e.Exact.Forms != nil {
			kept.Forms = append(kept.Forms, e.Exact.Forms[i])
		}
	}
	rest.ID, rest.Exact = fmt.Sprintf("%016x", xxh3.Hash(fmt.Appendf(nil, "%#v", *kept))), kept
	return rest
}
