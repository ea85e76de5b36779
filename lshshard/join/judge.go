package join

import (
	"cmp"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// copyChance is the weight of the edge from a copy's key to its original's.
const copyChance = 0.95

// judge applies what tables are to each other, which no weight may outvote.
type judge struct {
	all   facts
	roles *role.Roles
	// designs has each table's design, and built finds a folder's table of a design.
	designs []uint64
	built   map[design]uint32
}

type design struct {
	folder uint32
	design uint64
}

func newJudge(cat *catalog.Catalog, all facts, roles *role.Roles) *judge {
	j := &judge{all, roles, make([]uint64, len(cat.Tables)), make(map[design]uint32, len(cat.Tables))}
	for t := range cat.Tables {
		j.designs[t] = role.Design(cat, uint32(t))
		if first, end := cat.ColumnsOf(uint32(t)); first < end {
			j.built[design{j.all[first].folder, j.designs[t]}] = uint32(t)
		}
	}
	return j
}

// sift parts the findings into those that compete to be a child's key, and those whose key is in a copy or a summary.
// It drops what can be no key at all.
func (j *judge) sift(findings []finding) (rivals, standIns []finding) {
	for ranked := range byChild(findings) {
		for _, f := range ranked {
			switch {
			case j.apart(f, ranked):
			case j.passedOver(f, ranked):
				standIns = append(standIns, f)
			default:
				rivals = append(rivals, f)
			}
		}
	}
	return rivals, standIns
}

// apart reports tables that hold like values without referring to each other: snapshots of one dataset, two tenants,
// or a table and its copy.
func (j *judge) apart(f finding, ranked []finding) bool {
	child, key := &j.all[f.child], &j.all[f.key]
	if child.table == key.table {
		return false
	}
	if family := j.roles.Family(key.table); family != nil && family == j.roles.Family(child.table) {
		return child.Name == key.Name || child.position == key.position || slices.ContainsFunc(ranked, func(own finding) bool {
			return j.all[own.key].table == child.table && j.all[own.key].Name == key.Name
		})
	}
	if j.roles.Original(child.table) == j.roles.Original(key.table) {
		return !j.copiesKey(f)
	}
	own, has := j.built[design{child.folder, j.designs[key.table]}]
	return has && child.folder != key.folder && j.roles.Original(own) != j.roles.Original(key.table)
}

// copiesKey reports the finding from a copy's identifier to its original's.
func (j *judge) copiesKey(f finding) bool {
	child, key := &j.all[f.child], &j.all[f.key]
	return child.table != key.table && j.roles.Original(child.table) == key.table && child.primary && key.primary &&
		(child.Name == key.Name || child.position == key.position)
}

// passedOver reports a key in a summary, or in a table of which a better version holds the child. That is the
// original, unless a copy in the child's own folder holds as much.
func (j *judge) passedOver(f finding, ranked []finding) bool {
	child, key := &j.all[f.child], &j.all[f.key]
	if child.table == key.table {
		return false
	}
	if j.copiesKey(f) || j.roles.Kind(key.table) == role.Summary {
		return true
	}
	original := j.roles.Original(key.table)
	return slices.ContainsFunc(ranked, func(other finding) bool {
		version := &j.all[other.key]
		if version.table == key.table || j.roles.Original(version.table) != original || version.Name != key.Name && version.position != key.position {
			return false
		}
		if j.isLocalCopy(f, other) {
			return false
		}
		return version.table == original || j.isLocalCopy(other, f)
	})
}

func (j *judge) isLocalCopy(f, other finding) bool {
	folder := j.all[f.child].folder
	return j.all[f.key].folder == folder && j.all[other.key].folder != folder && f.contained >= other.contained
}

// dropBackwards lets two keys that hold each other's values refer one way only: towards the better parent.
// On a tie that is the earlier column, so that they form no cycle.
func dropBackwards(findings []finding) []finding {
	type ends struct{ child, key uint32 }
	scores := map[ends]score{}
	for _, f := range findings {
		if f.score >= 0 {
			scores[ends{f.child, f.key}] = f.score
		}
	}
	return slices.DeleteFunc(findings, func(f finding) bool {
		back, mutual := scores[ends{f.key, f.child}]
		return mutual && f.score >= 0 && (back > f.score || back == f.score && f.child < f.key)
	})
}

// weigh gives every finding the chance that its edge will have, and returns them by child, likeliest first.
func (j *judge) weigh(rivals, standIns []finding) []finding {
	first := make([]finding, len(j.all))
	for ranked := range byChild(rivals) {
		setChances(ranked)
		first[ranked[0].child] = ranked[0]
	}
	for ranked := range byChild(rivals) {
		j.poolRelated(ranked, first)
	}
	for ranked := range byChild(rivals) {
		first[ranked[0].child] = ranked[0]
	}
	copying := map[uint32]bool{}
	for i := range standIns {
		f, doubt := &standIns[i], lshshard.DerivedKey
		best := first[f.child]
		switch {
		case j.copiesKey(*f):
			f.chance, doubt, copying[f.child] = copyChance, lshshard.NoDoubt, true
		case best.chance > 0 && j.roles.Original(j.all[best.key].table) == j.roles.Original(j.all[f.key].table):
			f.chance = lshshard.StandInShare * best.chance
		default:
			f.chance = lshshard.StandInShare * max(1-best.chance, lshshard.StandInShare) * chanceAlone(f.score)
		}
		f.grounds = lshshard.GroundsOf(j.all.pair(f.child, f.key, f.contained).names(), doubt)
	}
	// What a copy's identifier refers to is said of its original.
	weighed := append(slices.DeleteFunc(rivals, func(f finding) bool { return copying[f.child] }), standIns...)
	slices.SortFunc(weighed, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.child, b.child), cmp.Compare(lshshard.WeightOf(b.chance), lshshard.WeightOf(a.chance)), compareFindings(a, b))
	})
	return weighed
}

// poolRelated gives a child's best key the chances of those that hold the same things, since a join to any of them is true.
func (j *judge) poolRelated(ranked []finding, first []finding) {
	best := &ranked[0]
	refers := func(from, to uint32) bool { return first[from].chance >= likely && first[from].key == to }
	var related []*finding
	for i := 1; i < len(ranked); i++ {
		f := &ranked[i]
		family := j.roles.Family(j.all[f.key].table)
		if j.all[f.key].domain == textual && j.all[best.key].domain == textual || refers(f.key, best.key) || refers(best.key, f.key) ||
			family != nil && family == j.roles.Family(j.all[best.key].table) {
			best.chance += f.chance
			related = append(related, f)
		}
	}
	for _, f := range related {
		if f.score > 0 {
			f.chance = lshshard.StandInShare * min(best.chance, chanceAlone(f.score))
			f.grounds = lshshard.GroundsOf(f.grounds.Names(), lshshard.SameValues)
		}
	}
}

// chanceAlone is the chance of a key that has no rival.
func chanceAlone(s score) float64 { return 1 / (1 + math.Exp(-s.logOdds())) }
