package build

import (
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

// worthUpdating reports whether few enough classes came or went. Each brings work for its neighbours too, so a build from
// nothing is soon quicker. In a small catalog both cost little, and an update sends less.
func worthUpdating(changed, classes int) bool {
	const share, smallShare, few = 32, 2, 256
	return changed <= max(classes/share, min(classes/smallShare, few))
}

// Base is what a member keeps of an epoch for the next: every band key, and the edges of its own classes.
type Base struct {
	classes *lshshard.Classes
	members []string
	rarity  *score.Rarity
	keys    [lshshard.ClassKinds]*keyTable
	rows    *rows
}

// kindChange relates the classes of one kind in two epochs, each counted from 0. A class is kept if its specimen is,
// with the same weights.
type kindChange struct {
	now, was    []uint32
	gone, fresh []uint32
}

// change is how the classes differ from the base's.
type change struct {
	base   *Base
	rarity *score.Rarity
	kinds  [lshshard.ClassKinds]kindChange
}

// changeTo returns nil if there is nothing worth building on. All members that have the base decide alike.
func (b *Base) changeTo(in Inputs, worth func(changed, classes int) bool) *change {
	if b == nil || !slices.Equal(b.members, in.Owners.Members()) {
		return nil
	}
	c, tables, size := &change{base: b}, in.Classes.Catalog().Since(b.classes.Catalog()), 0
	for kind := range lshshard.ClassKinds {
		k := &c.kinds[kind]
		oldFirst, oldEnd := b.classes.Nodes(kind)
		first, end := in.Classes.Nodes(kind)
		k.now, k.was = catalog.Nones(int(oldEnd-oldFirst)), catalog.Nones(int(end-first))
		for old := range oldEnd - oldFirst {
			column := tables.ColumnNow(b.classes.Specimen(oldFirst + old))
			if class, has := in.Classes.Of(kind, column); has && in.Classes.Specimen(class) == column {
				k.now[old], k.was[class-first] = class-first, old
			}
		}
		k.gone, k.fresh = unmatched(k.now), unmatched(k.was)
		if kind == lshshard.Cosine {
			c.reweigh(in.Classes)
		}
		if size += len(k.gone) + len(k.fresh); !worth(size, len(b.rows.starts)-1) {
			return nil
		}
	}
	return c
}

// reweigh treats a class as gone and fresh if one of its words has become rarer or commoner.
func (c *change) reweigh(classes *lshshard.Classes) {
	k, old, specimens := &c.kinds[lshshard.Cosine], c.base.classes.Specimens(lshshard.Cosine), classes.Specimens(lshshard.Cosine)
	var changed []*catalog.Column
	for _, class := range k.gone {
		changed = append(changed, old[class])
	}
	for _, class := range k.fresh {
		changed = append(changed, specimens[class])
	}
	var reweighed []uint32
	c.rarity, reweighed = c.base.rarity.After(changed, specimens)
	for _, class := range reweighed {
		if was := k.was[class]; was != catalog.None {
			k.now[was], k.was[class] = catalog.None, catalog.None
		}
	}
	k.gone, k.fresh = unmatched(k.now), unmatched(k.was)
}

func unmatched(numbers []uint32) (at []uint32) {
	for i, number := range numbers {
		if number == catalog.None {
			at = append(at, uint32(i))
		}
	}
	return at
}

// kindUpdate finds how the best neighbours of a member's own classes of one kind change. Classes count from 0.
// The member compares all that its classes need, so nothing is offered to another.
type kindUpdate struct {
	kindChange
	relation  score.Relation
	old, keys *keyTable
	first     lshshard.Node // the kind's first class
	own       *partitionSet
	carried   *rows
	best      *neighbours // of the classes that are touched
	// redone holds the classes that are compared with all their partners: new ones, and those that may have lost a neighbour.
	redone map[uint32]bool
}

// carry adds the base's rows of the kind, under the new numbers and without the classes that are gone.
func (u *kindUpdate) carry(base *Base, kind lshshard.Kind) {
	oldFirst, _ := base.classes.Nodes(kind)
	offset := oldFirst - base.classes.Catalog().ColumnCount()
	for class, was := range u.was {
		if was != catalog.None {
			row := base.rows.of(offset + was)
			for _, t := range row {
				if to := u.now[t.to()-oldFirst]; to != catalog.None {
					u.carried.ties = append(u.carried.ties, newTie(u.first+to, t.weight(), t&keepers))
				} else if t&keptHere != 0 && len(row) >= MaxNeighbours {
					u.redone[uint32(class)] = true // one that it passed over takes the place
				}
			}
		} else if u.own.holds(u.first + uint32(class)) {
			u.redone[uint32(class)] = true
		}
		u.carried.endRow()
	}
}

func (u *kindUpdate) row(class uint32) []tie { return u.carried.of(u.first + class - u.best.first) }

// rebucket brings the keys up to date, and returns the pairs that may be compared for the first time.
func (u *kindUpdate) rebucket(ctx context.Context) (gained [][2]uint32, _ error) {
	for class, was := range u.was {
		if was != catalog.None {
			copy(u.keys.row(uint32(class)), u.old.row(was))
		}
	}
	if err := u.keys.derive(ctx, u.relation, u.fresh); err != nil {
		return nil, err
	}
	touched := map[bucketID]bool{}
	for _, class := range u.gone {
		u.old.bucketsOf(class, touched)
	}
	for _, class := range u.fresh {
		u.keys.bucketsOf(class, touched)
	}
	before, oldPlaces, places := u.old.gather(touched), make([]int32, u.old.classes), make([]int32, u.keys.classes)
	for id, after := range u.keys.gather(touched) {
		for _, p := range after.postings {
			key := &u.keys.row(p.class())[id.band()]
			if *key = key.bucket(); len(after.postings) > crowdSize {
				*key |= crowdedBit
			}
		}
		before[id].eachPairBeyond(after, u.now, places, func(a, b uint32) {
			if a, b = u.now[a], u.now[b]; a != catalog.None && b != catalog.None {
				u.doubt(a, b)
				u.doubt(b, a)
			}
		})
		after.eachPairBeyond(before[id], u.was, oldPlaces, func(a, b uint32) { gained = append(gained, [2]uint32{a, b}, [2]uint32{b, a}) })
	}
	return gained, ctx.Err()
}

// doubt notes that a class may no longer be compared with another.
func (u *kindUpdate) doubt(class, other uint32) {
	row := u.row(class)
	if at, _ := slices.BinarySearch(row, newTie(u.first+other, 0, 0)); at < len(row) && row[at].to() == u.first+other && row[at]&keptHere != 0 {
		u.redone[class] = true
	}
}

// run returns how many pairs it compared.
func (u *kindUpdate) run(ctx context.Context) (comparisons int64, _ error) {
	gained, err := u.rebucket(ctx)
	if err != nil {
		return 0, err
	}
	partners := map[uint32][]uint32{}
	for _, pair := range gained {
		if !u.redone[pair[0]] && u.own.holds(u.first+pair[0]) {
			partners[pair[0]] = append(partners[pair[0]], pair[1])
		}
	}
	ids := map[bucketID]bool{}
	for class := range u.redone {
		u.keys.bucketsOf(class, ids)
		partners[class] = nil
	}
	buckets, classes := u.keys.gather(ids), slices.Collect(maps.Keys(partners))
	counts := make([]int64, len(classes))
	err = eachTask(ctx, len(classes), func(i int) {
		class, others := classes[i], partners[classes[i]]
		for band, key := range u.keys.row(class) {
			if u.redone[class] && key != unposted {
				for _, p := range buckets[idOf(band, key)].around(u.keys, band, class) {
					others = append(others, p.class())
				}
			}
		}
		slices.Sort(others)
		counts[i] = u.choose(class, slices.Compact(others))
	})
	for _, count := range counts {
		comparisons += count
	}
	return comparisons, err
}

// choose finds a class's best neighbours among some others, ascending, and leaves in best how they differ from before.
func (u *kindUpdate) choose(class uint32, others []uint32) (comparisons int64) {
	from, row := u.first+class, u.row(class)
	var before []neighbour
	for _, t := range row {
		if t&keptHere != 0 {
			if before = append(before, newNeighbour(t.to(), t.weight())); !u.redone[class] {
				u.best.offer(from, t.to(), t.weight())
			}
		}
	}
	for _, other := range others {
		for len(row) > 0 && row[0].to() < u.first+other {
			row = row[1:]
		}
		var weight lshshard.Weight
		if len(row) > 0 && row[0].to() == u.first+other {
			weight = row[0].weight()
		} else if other != class {
			weight, comparisons = u.relation.Weight(class, other), comparisons+1
		}
		if weight > 0 {
			u.best.offer(from, u.first+other, weight)
		}
	}
	u.best.subtract(from, before)
	return comparisons
}
