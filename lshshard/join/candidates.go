package join

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"aurum/lshshard"
)

// A child is tested against a bounded number of one source's keys, however many hold its values.
const (
	// uncrowded is the most keys that share a hash or a word and are still all tested.
	uncrowded = 48
	// reach is how many keys are taken from a longer list, on each side of the child's place in it.
	reach = 4
)

// anyPeople stands among the words for every table of people.
const anyPeople = "*people"

// sourceKeys arranges one source's keys for finding a child's candidates. A slot is an index into keys.
type sourceKeys struct {
	*prober
	keys    []uint32
	sizes   []int64             // by slot
	holders map[uint32]*keyList // by index in the seekers' hashes
	named   map[string]*keyList // by a word of the key's name or its table's
	called  map[string]*keyList // by the whole name of the key's table
}

// keyList holds the same slots in two orders.
type keyList struct {
	byPlace []uint32 // catalog order, which puts the tables of a folder or a schema together
	bySize  []uint32 // only of a crowded list
}

func (p *prober) newSourceKeys(ctx context.Context, keys []uint32, seekers *seekers) (*sourceKeys, error) {
	held, err := collect(ctx, len(keys), func(slot int) ([]uint32, error) { return p.heldFirstHashes(ctx, keys[slot], seekers) })
	if err != nil {
		return nil, err
	}
	s := &sourceKeys{p, keys, make([]int64, len(keys)), map[uint32]*keyList{}, map[string]*keyList{}, map[string]*keyList{}}
	for slot, key := range keys {
		for _, hash := range held[slot] {
			addSlot(s.holders, hash, uint32(slot))
		}
		column := &p.all[key]
		if s.sizes[slot] = column.Distinct; column.secondary {
			continue
		}
		addSlot(s.called, column.tableLabel.phrase, uint32(slot))
		if column.tableLabel.people {
			addSlot(s.named, anyPeople, uint32(slot))
		}
		for _, word := range slices.Concat(column.label.subject, column.tableLabel.subject) {
			addSlot(s.named, word, uint32(slot))
		}
	}
	s.orderCrowdsBySize(held)
	return s, nil
}

func (s *sourceKeys) orderCrowdsBySize(held [][]uint32) {
	slots := make([]uint32, len(s.keys))
	for slot := range slots {
		slots[slot] = uint32(slot)
	}
	slices.SortFunc(slots, func(a, b uint32) int { return cmp.Or(cmp.Compare(s.size(a), s.size(b)), cmp.Compare(a, b)) })
	for _, slot := range slots {
		for _, hash := range held[slot] {
			if list := s.holders[hash]; len(list.byPlace) > uncrowded {
				list.bySize = append(list.bySize, slot)
			}
		}
	}
}

func addSlot[K comparable](lists map[K]*keyList, under K, slot uint32) {
	list := lists[under]
	if list == nil {
		lists[under] = &keyList{byPlace: []uint32{slot}}
	} else if list.byPlace[len(list.byPlace)-1] != slot {
		list.byPlace = append(list.byPlace, slot)
	}
}

func (s *sourceKeys) size(slot uint32) int64 { return s.sizes[slot] }

// candidates returns the slots of the keys that may hold a child, and whether they were picked from a crowd.
func (s *sourceKeys) candidates(child uint32, firsts []uint32) (slots []uint32, crowded bool) {
	column := &s.all[child]
	var crowds []*keyList
	for _, hash := range firsts {
		switch list := s.holders[hash]; {
		case list == nil:
		case list.bySize != nil:
			crowds = append(crowds, list)
		case !slices.Equal(slots, list.byPlace): // the same keys often hold them all
			slots = append(slots, list.byPlace...)
		}
	}
	if len(crowds) > 0 {
		// The rarest value says most about which keys hold the others.
		rarest := slices.MinFunc(crowds, func(a, b *keyList) int { return cmp.Compare(len(a.byPlace), len(b.byPlace)) })
		slots = slices.Concat(slots, s.nearest(rarest, child), s.tightest(rarest, child), s.byName(child))
	}
	slices.Sort(slots)
	return slices.DeleteFunc(slices.Compact(slots), func(slot uint32) bool { return s.keys[slot] == child || 2*s.size(slot) < column.Distinct }), len(crowds) > 0
}

// declaredBy returns the slots of a child's declared keys.
func (s *sourceKeys) declaredBy(child uint32) (slots []uint32) {
	for _, key := range s.declared[child] {
		if slot, here := slices.BinarySearch(s.keys, key); here && len(firstHashesOf(&s.all[child])) > 0 {
			slots = append(slots, uint32(slot))
		}
	}
	return slots
}

// isHopeless spares the test of a pair that would be dropped even if the key held all of the child.
func (p *prober) isHopeless(child, key uint32) bool {
	_, kept := p.weigh(child, key, lshshard.FullWeight)
	return !kept
}

func (s *sourceKeys) nearest(list *keyList, child uint32) []uint32 {
	if list == nil {
		return nil
	}
	if len(list.byPlace) <= uncrowded {
		return list.byPlace
	}
	at := sort.Search(len(list.byPlace), func(i int) bool { return s.all[s.keys[list.byPlace[i]]].whole >= s.all[child].whole })
	return list.byPlace[max(at-reach, 0):min(at+reach, len(list.byPlace))]
}

// tightest returns the smallest keys that have room for the child.
func (s *sourceKeys) tightest(list *keyList, child uint32) []uint32 {
	at := sort.Search(len(list.bySize), func(i int) bool { return s.size(list.bySize[i]) >= s.all[child].Distinct })
	return list.bySize[at:min(at+2*reach, len(list.bySize))]
}

// byName returns keys that the child's name may point at.
func (s *sourceKeys) byName(child uint32) []uint32 {
	column := &s.all[child]
	label, words := column.label, column.label.subject
	if len(words) == 0 && !label.identifier {
		return nil
	}
	slots := slices.Concat(s.nearest(s.called[label.phrase], child), s.nearest(s.called[column.tableLabel.phrase], child))
	for _, word := range words {
		slots = append(slots, s.nearest(s.named[word], child)...)
	}
	if label.role || slices.ContainsFunc(words, isPeopleWord) {
		slots = append(slots, s.nearest(s.named[anyPeople], child)...)
	}
	return slots
}
