package sql

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source/quote"
	"aurum/query/internal/sqltoken"
)

// planMark tells our tables from SQLite's own virtual tables in a query plan.
const planMark = "aurum"

var virtualScan = regexp.MustCompile(`VIRTUAL TABLE INDEX (\d+):` + planMark + `[A-Z -]*$`)

// spoolRepeated copies each table that the plan would read more than once into an indexed table of SQLite's own.
// That changes the plan, so it looks again until the rest can be streamed.
func (e *engine) spoolRepeated() error {
	for {
		repeated, err := e.repeatedTables()
		if err != nil || len(repeated) == 0 {
			return err
		}
		for _, t := range repeated {
			if err := e.spool(t); err != nil {
				return err
			}
		}
	}
}

// planStep is a node of EXPLAIN QUERY PLAN.
type planStep struct {
	// repeats says that its children run many times, and looping that one child has opened a loop around the later ones.
	repeats, looping bool
}

func (e *engine) repeatedTables() ([]*virtualTable, error) {
	plan, _, err := e.db.Prepare("EXPLAIN QUERY PLAN " + e.statement)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	steps := map[int]planStep{}
	scans := make([]int, len(e.tables))
	quadratic := false
	for plan.Step() {
		id, parentID, detail := plan.ColumnInt(0), plan.ColumnInt(1), plan.ColumnText(3)
		parent := steps[parentID]
		verb, _, _ := strings.Cut(detail, " ")
		loop := verb == "SCAN" && detail != "SCAN CONSTANT ROW" || verb == "SEARCH" || verb == "MULTI-INDEX"
		repeats := parent.repeats || loop && parent.looping
		steps[parentID] = planStep{parent.repeats, parent.looping || loop}
		steps[id] = planStep{repeats: repeats || verb == "CORRELATED" || verb == "RECURSIVE"}
		if match := virtualScan.FindStringSubmatch(detail); match != nil {
			if number, err := strconv.Atoi(match[1]); err == nil && number < len(scans) {
				scans[number]++
				if repeats {
					scans[number]++
				}
			}
		} else if verb == "SCAN" && loop && repeats && !strings.Contains(detail, "VIRTUAL TABLE") {
			quadratic = true
		}
	}
	var repeated, keyed []*virtualTable
	for i, t := range e.tables {
		switch {
		case t.spooled:
		case scans[i] > 1:
			repeated = append(repeated, t)
		case scans[i] == 1 && len(t.needs.keys) > 0:
			keyed = append(keyed, t)
		}
	}
	if len(repeated) == 0 && quadratic {
		// An inner loop has no index to use, but it may do as the outer one once the streamed tables have theirs.
		return keyed, plan.Err()
	}
	return repeated, plan.Err()
}

// maxIndexes bounds the indexes on one copied table. SQLite makes any other that a join needs.
const maxIndexes = 8

// maxCovered is the most columns that an index holds for their own sake.
const maxCovered = 6

// spool reads the table once. The copy hides the virtual table, whose name it takes.
func (e *engine) spool(t *virtualTable) error {
	t.spooled, e.trusted = true, true
	defer func() { e.trusted = false }()
	name, origin := quote.Name(t.names[0]), e.unusedName("origin")
	if err := e.register(origin, t); err != nil {
		return err
	}
	steps := []string{"CREATE TABLE " + name + t.definition()}
	if used := t.usedColumns(); len(used) > 0 {
		steps = append(steps, fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s", name, t.list(used), origin))
	} else {
		steps = append(steps, fmt.Sprintf("INSERT INTO %s (%s) SELECT NULL FROM %s", name, t.list([]int{0}), origin))
	}
	var keys []string
	for _, key := range t.needs.keys[:min(len(t.needs.keys), maxIndexes)] {
		keys = append(keys, t.list([]int{key.column})+" COLLATE "+quote.Name(key.collation))
	}
	// With the few other columns in it, the only index spares each match a second look-up.
	var others []string
	if used := t.usedColumns(); len(keys) == 1 && len(used) <= maxCovered {
		for _, column := range used {
			if column != t.needs.keys[0].column {
				others = append(others, t.list([]int{column}))
			}
		}
	}
	for i, key := range keys {
		// The other keys follow, for a join on several columns.
		columns := strings.Join(slices.Concat([]string{key}, keys[:i], keys[i+1:], others), ", ")
		steps = append(steps, fmt.Sprintf("CREATE INDEX %s ON %s (%s)", e.unusedName("index"), name, columns))
	}
	steps = append(steps, "ANALYZE main."+name)
	for _, other := range t.names[1:] {
		steps = append(steps, "CREATE VIEW "+quote.Name(other)+" AS SELECT * FROM "+name)
	}
	return e.db.Exec(strings.Join(steps, ";"))
}

func (t *virtualTable) list(columns []int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = quote.Name(t.columnNames[column])
	}
	return strings.Join(names, ", ")
}

// unusedName makes up a name that neither the statement nor an earlier call has used.
func (e *engine) unusedName(kind string) string {
	for {
		e.namesMade++
		if name := kind + "_" + strconv.Itoa(e.namesMade); !strings.Contains(sqltoken.Fold(e.statement), name) {
			return name
		}
	}
}

// register makes name stand for the table.
func (e *engine) register(name string, t *virtualTable) error {
	//nolint:staticcheck // its successor is a generic method, which needs a later Go
	return sqlite3.CreateModule(e.db, name, nil, func(db *sqlite3.Conn, _, _, _ string, _ ...string) (*virtualTable, error) {
		return t, db.DeclareVTab("CREATE TABLE x" + t.definition())
	})
}
