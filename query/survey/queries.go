package survey

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/knowledge"
	"aurum/query/lineage"
)

// maxRemembered bounds the statements whose outcome a Counter keeps.
const maxRemembered = 200_000

// Counter counts what statements read and join. It serves for as long as the tables and their columns stay the same.
type Counter struct {
	Tables   *Tables
	Home     Home
	Dialects []lineage.Dialect

	// traced goes by the hash of a statement without its literals, since a log repeats a few statements many times.
	traced map[xxh3.Uint128]*traced
	counts map[*traced]int
}

// traced is what one statement does.
type traced struct {
	skipped bool
	reads   []knowledge.Place
	joins   [][]lineage.Equality
}

// Add counts each statement of a script. One that Aurum made to read a table does not count.
func (c *Counter) Add(script string) {
	if c.counts == nil {
		c.counts = map[*traced]int{}
	}
	for statement := range statementsOf(script, c.Dialects[0] == lineage.MySQL) {
		if strings.Contains(statement, source.OwnMark) {
			continue
		}
		if c.traced == nil || len(c.traced) == maxRemembered {
			c.traced = map[xxh3.Uint128]*traced{}
		}
		key := xxh3.HashString128(statement)
		if c.traced[key] == nil {
			c.traced[key] = c.trace(statement)
		}
		c.counts[c.traced[key]]++
	}
}

func (c *Counter) trace(statement string) *traced {
	if !mayRead.MatchString(statement) {
		return &traced{}
	}
	analysis, err := lineage.Trace(statement, c.Tables.ColumnsOf(c.Home), c.Dialects...)
	if err != nil {
		return &traced{skipped: !errors.Is(err, lineage.ErrNoQuery)}
	}
	t, columns := &traced{joins: analysis.Joins}, analysis.Conditions
	for _, id := range slices.DeleteFunc(analysis.Tables, unknown) {
		t.reads = append(t.reads, knowledge.TablePlace(id))
	}
	for _, column := range analysis.Columns {
		columns = append(columns, column.Origins...)
	}
	seen := map[catalog.ColumnID]bool{}
	for _, column := range c.Tables.known(columns) {
		if !seen[column] {
			seen[column], t.reads = true, append(t.reads, knowledge.ColumnPlace(column))
		}
	}
	return t
}

// Take returns the counts so far, and starts again from none. Its joins lead either way, and are not measured.
func (c *Counter) Take() (usage knowledge.Usage) {
	reads, joins := map[knowledge.Place]int{}, map[string]*knowledge.UsedJoin{}
	for t, count := range c.counts {
		if t.skipped {
			usage.Skipped += count
		} else if len(t.reads) > 0 {
			usage.Queries += count
		}
		for _, place := range t.reads {
			reads[place] += count
		}
		for _, equalities := range t.joins {
			key := fmt.Sprintf("%#v", equalities)
			if joins[key] == nil {
				joins[key] = &knowledge.UsedJoin{}
				for _, pair := range equalities {
					joins[key].Pairs = append(joins[key].Pairs, knowledge.JoinPair{From: knowledge.ColumnPlace(pair[0]), To: knowledge.ColumnPlace(pair[1])})
				}
			}
			joins[key].Queries += count
		}
	}
	c.counts = nil
	for place, count := range reads {
		usage.Reads = append(usage.Reads, knowledge.Read{Of: place, Queries: count})
	}
	slices.SortFunc(usage.Reads, func(a, b knowledge.Read) int {
		return cmp.Or(catalog.CompareTables(a.Of.TableID(), b.Of.TableID()), cmp.Compare(a.Of.Column, b.Of.Column))
	})
	for _, key := range slices.Sorted(maps.Keys(joins)) {
		usage.Joins = append(usage.Joins, *joins[key])
	}
	return usage
}
