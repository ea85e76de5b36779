package bench

import (
	"fmt"
	"slices"
	"strings"
)

// pathForm is a way to write the search in SQL. Like the G-Index, each starts from both ends and meets in the middle.
type pathForm struct {
	name string
	// half selects the walks from one end: where each stops (meet), the tables that it has left, and its columns.
	half func(pathHalf) string
}

var pathForms = []pathForm{{"self-joins", pathHalf.selfJoins}, {"a recursive query", pathHalf.recursive}}

type pathHalf struct {
	hops     int
	backward bool
	src, dst string // the columns by which one edge follows another
}

// statement lists the paths from $1 to $2, shortest first. A limit spares it the lengths that it does not reach.
func (f pathForm) statement(c pathCase) string {
	half := func(hops int, backward bool) string {
		if c.tables {
			return f.half(pathHalf{hops, backward, "src_table", "dst_table"})
		}
		return f.half(pathHalf{hops, backward, "src", "dst"})
	}
	lengths := []string{fmt.Sprintf("SELECT path FROM (%s) f WHERE meet = $2", half(1, false))}
	for length := 2; length <= c.hops; length++ {
		lengths = append(lengths, fmt.Sprintf("SELECT f.path || b.path FROM (%s) f JOIN (%s) b USING (meet) WHERE NOT f.tables && b.tables",
			half(length-length/2, false), half(length/2, true)))
	}
	statement := strings.Join(lengths, " UNION ALL ")
	if c.limit > 0 {
		statement += fmt.Sprint(" LIMIT ", c.limit)
	}
	return statement
}

func (h pathHalf) end() string {
	if h.backward {
		return "$2"
	}
	return "$1"
}

func (h pathHalf) selfJoins() string {
	var edges, tables, path []string
	conditions := []string{fmt.Sprintf("e0.%s = %s", h.src, h.end())}
	for i := range h.hops {
		e := fmt.Sprint("e", i)
		if i > 0 {
			conditions = append(conditions, fmt.Sprintf("%s.%s = e%d.%s", e, h.src, i-1, h.dst))
		}
		for _, left := range tables {
			conditions = append(conditions, e+".dst_table <> "+left)
		}
		edges, tables, path = append(edges, "edges "+e), append(tables, e+".src_table"), append(path, e+".src", e+".dst")
	}
	if h.backward {
		slices.Reverse(path)
	}
	return fmt.Sprintf("SELECT e%d.%s AS meet, ARRAY[%s] AS tables, ARRAY[%s] AS path FROM %s WHERE %s", h.hops-1, h.dst,
		strings.Join(tables, ", "), strings.Join(path, ", "), strings.Join(edges, ", "), strings.Join(conditions, " AND "))
}

func (h pathHalf) recursive() string {
	first, longer := "ARRAY[src, dst]", "path || ARRAY[src, dst]"
	if h.backward {
		first, longer = "ARRAY[dst, src]", "ARRAY[dst, src] || path"
	}
	return fmt.Sprintf(`WITH RECURSIVE walk (hops, meet, tables, path) AS (
		SELECT 1, %[2]s, ARRAY[src_table], %[4]s FROM edges WHERE %[1]s = %[3]s
		UNION ALL
		SELECT hops + 1, %[2]s, tables || src_table, %[5]s FROM walk JOIN edges ON %[1]s = meet WHERE hops < %[6]d AND dst_table <> ALL (tables)
	) SELECT meet, tables, path FROM walk WHERE hops = %[6]d`, h.src, h.dst, h.end(), first, longer, h.hops)
}
