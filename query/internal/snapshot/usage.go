package snapshot

import (
	"aurum/lshshard/composite"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// Usage is what the known queries of all sources read and join, by the numbers of one catalog. The zero value has none.
type Usage struct {
	Joins []UsedJoin
	// Tables counts the queries that read each table, and Most is the greatest of those counts.
	Tables map[uint32]int
	Most   int
	// Reads counts them for tables and columns by name, since a view may have no number.
	Reads map[knowledge.Place]int

	byPairs map[uint64]int // the place in Joins
}

// UsedJoin is a knowledge.UsedJoin by numbers.
type UsedJoin struct {
	Pairs              []composite.Pair
	Queries            int
	Contained, Covered float64
}

// NewUsage adds up surveys. It leaves out what the catalog lacks.
func NewUsage(cat *catalog.Catalog, surveys []knowledge.Survey) (u Usage) {
	u.Tables, u.Reads, u.byPairs = map[uint32]int{}, map[knowledge.Place]int{}, map[uint64]int{}
	for i := range surveys {
		for _, read := range surveys[i].Reads {
			u.Reads[read.Of] += read.Queries
			if table, found := cat.FindTable(read.Of.TableID()); found && read.Of.Column == "" {
				u.Tables[table] += read.Queries
				u.Most = max(u.Most, u.Tables[table])
			}
		}
		for _, join := range surveys[i].Joins {
			used := UsedJoin{nil, join.Queries, join.Contained, join.Covered}
			for _, pair := range join.Pairs {
				child, hasChild := cat.FindColumn(pair.From.ColumnID())
				if key, hasKey := cat.FindColumn(pair.To.ColumnID()); hasChild && hasKey {
					used.Pairs = append(used.Pairs, composite.Pair{Child: child, Key: key})
				}
			}
			if len(used.Pairs) < max(len(join.Pairs), 1) {
				continue
			}
			if at, known := u.byPairs[digestOf(used.Pairs)]; known {
				u.Joins[at].Queries += used.Queries
			} else {
				u.byPairs[digestOf(used.Pairs)], u.Joins = len(u.Joins), append(u.Joins, used)
			}
		}
	}
	return u
}

// digestOf is equal for one join, whatever its direction and the order of its pairs.
func digestOf(pairs []composite.Pair) (sum uint64) {
	for _, pair := range pairs {
		sum += score.Mix(uint64(min(pair.Child, pair.Key))<<32 | uint64(max(pair.Child, pair.Key)))
	}
	return sum
}

// OfJoin counts the queries that join by exactly these pairs.
func (u *Usage) OfJoin(pairs []composite.Pair) int {
	if at, known := u.byPairs[digestOf(pairs)]; known {
		return u.Joins[at].Queries
	}
	return 0
}
