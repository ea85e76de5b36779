package agent_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/wire"
	"aurum/federation/memnet"
	"aurum/profile/catalog"
)

// writeRange writes a table with one row for each number from first up to end.
func writeRange(t *testing.T, folder, name, header string, first, end int, row func(n int) string) {
	lines := []string{header}
	for n := first; n < end; n++ {
		lines = append(lines, row(n))
	}
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func (s *site) answerTo(t *testing.T, program string) *wire.Result {
	t.Helper()
	result, err := s.Query(t.Context(), wire.Query{SRQL: program})
	if err != nil || !result.Complete {
		t.Fatalf("%s: %+v, %v", program, result, err)
	}
	return result
}

// writeNursery writes growers, copies of them, more of them under other column names, and tables that join them or do not.
func writeNursery(t *testing.T, folder string) {
	towns := []string{"Cork", "Lyon", "Porto", "Ghent", "Turin"}
	grower := func(n int) string { return fmt.Sprintf("G-%03d,grower%d@farm.example,%s", n, n, towns[n%len(towns)]) }
	writeRange(t, folder, "growers.csv", "grower_code,email,town", 0, 60, grower)
	writeRange(t, folder, "backup.csv", "grower_code,email,town", 0, 60, func(n int) string { return grower(59 - n) })
	writeRange(t, folder, "edited.csv", "grower_code,contact,town,tier", 0, 55, func(n int) string { return fmt.Sprint(grower(n), ",t", n%2) })
	writeRange(t, folder, "recruits.csv", "city,mail,code", 50, 90, func(n int) string {
		cells := strings.Split(grower(n), ",")
		slices.Reverse(cells)
		return strings.Join(cells, ",")
	})
	writeRange(t, folder, "plots.csv", "plot_code,grower_code,hectares", 0, 150, func(n int) string { return fmt.Sprintf("P%d,G-%03d,%d.5", n, n%60, n) })
	writeRange(t, folder, "harvests.csv", "plot_code,tonnes", 0, 400, func(n int) string { return fmt.Sprintf("P%d,%d.25", n%150, 1000+n) })

	words := strings.Fields("frost hail drought mildew aphid blight flood gale rust slug")
	writeRange(t, folder, "reports.csv", "damage", 0, 10, func(n int) string { return words[n] + " " + words[(n+1)%10] })
	writeRange(t, folder, "claims.csv", "cause", 0, 10, func(n int) string { return words[n] + " " + words[(n+3)%10] })
}

func describeRelated(result *wire.Result) (rows []string) {
	for _, column := range result.Columns {
		rows = append(rows, column.Table+":"+column.Column.Column)
	}
	for _, table := range result.Tables {
		var aligned []string
		for _, pair := range table.Aligned {
			aligned = append(aligned, pair.From.Column+">"+pair.To.Column)
		}
		rows = append(rows, fmt.Sprint(table.Table.Table, " ", table.Summary, " ", aligned, table.Adds))
	}
	for _, view := range result.Paths {
		var given []string
		for _, gives := range view.Gives {
			given = append(given, gives.Table+":"+gives.Column.Column)
		}
		rows = append(rows, fmt.Sprintf("%v by %d joins", given, len(view.Hops)))
	}
	return rows
}

func TestRelatedTables(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "farm")
	check(t, os.Mkdir(folder, 0o700))
	writeNursery(t, folder)
	lone := newSite(t, "lone", memnet.New(0).Host(1), nil, folder).start()
	lone.ready(1)
	const (
		same     = "[grower_code>grower_code email>email town>town] []"
		edited   = "[grower_code>grower_code email>contact town>town]"
		recruits = "[grower_code>code email>mail town>city] []"
		hasAll   = " has every column of growers.csv"
	)
	for program, want := range map[string][]string{
		`cosineSim("reports")`:         {"claims.csv:cause"},
		`jaccardContentSim("reports")`: nil,

		`unionable("growers")`: {
			"backup.csv" + hasAll + " " + same, "edited.csv" + hasAll + " " + edited + " []", "recruits.csv" + hasAll + " " + recruits,
		},
		`unionable("growers", k=1)`: {"backup.csv" + hasAll + " " + same},
		`unionable("reports")`:      {"claims.csv has every column of reports.csv [damage>cause] []"},

		`entityComplement("growers")`:  {"recruits.csv" + hasAll + "; new in code: 30 of 40 values " + recruits},
		`entityComplement("harvests")`: nil,

		`duplicates("growers")`: {
			"backup.csv copy of lone/farm/growers.csv " + same,
			"edited.csv near copy of lone/farm/growers.csv: 5 rows fewer; adds 1 column; renames 1 column; other values in grower_code, contact " +
				edited + " [tier]",
		},
		`columns(duplicates() EXCEPT ["growers", "backup", "edited"])`: nil,
		`columns(duplicates()) AND schemaSearch("email", "tier")`:      {"backup.csv:email", "edited.csv:tier", "growers.csv:email"},

		`schemaComplement("harvests")`: {"plots.csv joins on plot_code = plot_code; adds 2 columns [plot_code>plot_code] [grower_code hectares]"},
		// Joined to its harvests, a plot would become several rows.
		`schemaComplement("plots") AND "harvests"`: nil,

		`viewSearch("tonnes", "hectares")`:     {"[harvests.csv:tonnes plots.csv:hectares] by 1 joins"},
		`viewSearch("tier", values=["Lyon"])`:  {"[edited.csv:tier edited.csv:town] by 0 joins"},
		`viewSearch("tonnes", "damage")`:       nil,
		`viewSearch("tonnes", "town", hops=1)`: nil,
	} {
		if got := describeRelated(lone.answerTo(t, program)); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", program, got, want)
		}
	}
	if views := lone.answerTo(t, `viewSearch("tonnes", "town", k=1)`).Paths; len(views) != 1 || len(views[0].Hops) != 2 {
		t.Errorf("harvests reach a town through plots, but the views are %+v", views)
	}
}

// drawnColumn is a table's one column of random values.
type drawnColumn struct {
	site   int
	values map[int]bool
}

func (c drawnColumn) shared(other drawnColumn) (count float64) {
	for value := range c.values {
		if other.values[value] {
			count++
		}
	}
	return count
}

func TestJoinableAgainstNaiveCounts(t *testing.T) {
	t.Parallel()
	random, network := rand.New(rand.NewPCG(1, 2)), memnet.New(0)
	folders, columns := []string{t.TempDir(), t.TempDir()}, map[string]drawnColumn{}
	for n := range 16 {
		name, drawn := fmt.Sprintf("t%c.csv", 'a'+n), drawnColumn{n % 2, map[int]bool{}}
		writeRange(t, folders[drawn.site], name, "word", 0, 20+6*n*n, func(int) string {
			value := random.IntN(1500)
			drawn.values[value] = true
			return fmt.Sprint("w", value)
		})
		columns[name] = drawn
	}
	near := newSite(t, "near", network.Host(1), nil, folders[0]).start()
	far := newSite(t, "far", network.Host(2), []string{network.Host(1).Address(port)}, folders[1]).start()
	near.ready(2)
	far.ready(2)

	for name, asked := range columns {
		all := near.answerTo(t, fmt.Sprintf(`joinable("%s:word", k=100)`, name)).Columns
		found := map[string]wire.ScoredColumn{}
		for _, column := range all {
			found[column.Table] = column
		}
		for otherName, other := range columns {
			got, listed := found[otherName]
			want, slack := asked.shared(other), 0.0
			estimated := other.site != asked.site && len(asked.values) > catalog.SampleSize
			if otherName == name {
				want = 0
			} else if estimated {
				slack = 0.2 * float64(len(asked.values)) // over six standard errors, since the hash key may vary
			}
			if got.Score < want-slack || got.Score > want+slack || listed && got.Estimated != estimated {
				t.Errorf("%s shares %v with %s (estimated: %t), not %v (%t)", name, want, otherName, estimated, got.Score, got.Estimated)
			}
		}
		best := near.answerTo(t, fmt.Sprintf(`joinable("%s:word", k=3)`, name)).Columns
		if !slices.EqualFunc(best, all[:3], func(a, b wire.ScoredColumn) bool { return a.Score == b.Score }) {
			t.Errorf("the best 3 for %s are %+v, not the first of %+v", name, best, all)
		}
	}
}
