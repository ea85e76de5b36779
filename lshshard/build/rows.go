package build

import (
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// tie is an edge in the row of one of its classes: the other class, the weight, and which of the two keep it.
// Ascending order is by the other class.
type tie uint64

const (
	keptHere tie = 1 << iota
	keptThere

	keepers    = keptHere | keptThere
	weightBits = 16
)

func newTie(to lshshard.Node, weight lshshard.Weight, keeper tie) tie {
	return tie(to)<<32 | tie(weight)<<weightBits | keeper
}

func (t tie) to() lshshard.Node       { return lshshard.Node(t >> 32) }
func (t tie) weight() lshshard.Weight { return lshshard.Weight(t >> weightBits) }

// rows holds ties by class, counted from the first class of all.
type rows struct {
	starts []uint32 // one extra entry ends the last row
	ties   []tie
}

func newRows(classes, ties int) *rows {
	return &rows{make([]uint32, 1, classes+1), make([]tie, 0, ties)}
}

// of returns a row. A nil receiver has only empty ones.
func (r *rows) of(class uint32) []tie {
	if r == nil || class == catalog.None {
		return nil
	}
	return r.ties[r.starts[class]:r.starts[class+1]]
}

func (r *rows) endRow() { r.starts = append(r.starts, uint32(len(r.ties))) }

// addRow adds a row after some changes, which it sorts. A change without weight says that its keeper has dropped the edge.
func (r *rows) addRow(row, changes []tie) {
	slices.Sort(changes)
	for len(changes) > 0 {
		t := changes[0] &^ math.MaxUint32
		for ; len(row) > 0 && row[0].to() <= t.to(); row = row[1:] {
			if row[0].to() == t.to() {
				t = row[0]
			} else {
				r.ties = append(r.ties, row[0])
			}
		}
		for ; len(changes) > 0 && changes[0].to() == t.to(); changes = changes[1:] {
			if changes[0].weight() == 0 {
				t &^= changes[0] & keepers
			} else {
				t = changes[0] | t&keepers
			}
		}
		if t&keepers != 0 {
			r.ties = append(r.ties, t)
		}
	}
	r.ties = append(r.ties, row...)
	r.endRow()
}
