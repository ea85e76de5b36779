package history

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// column holds the values from first up to end of a domain.
func column(name, domain string, first, end int) catalog.Column {
	c := catalog.Column{Name: name, Type: catalog.Text, Values: int64(end - first), Distinct: int64(end - first)}
	for value := first; value < end; value++ {
		c.Sample = append(c.Sample, xxh3.HashString(fmt.Sprint(domain, value)))
	}
	slices.Sort(c.Sample)
	return c
}

func text(name, domain string) catalog.Column { return column(name, domain, 0, 100) }

// lake is the tables of a source, with their journal and its clock.
type lake struct {
	*Journal
	t      *testing.T
	tables map[string]*catalog.Table
	now    time.Time
}

func newLake(t *testing.T) *lake {
	l := &lake{t: t, tables: map[string]*catalog.Table{}, now: time.Unix(1e9, 0)}
	return l.open(t.TempDir())
}

func (l *lake) open(dir string) *lake {
	var err error
	l.Journal, err = Open(dir, slog.New(slog.DiscardHandler))
	check(l.t, err)
	return l
}

func (l *lake) Entries() (entries []profile.Entry) {
	for name, table := range l.tables {
		entries = append(entries, profile.Entry{Source: "s", Table: name, Revision: xxh3.HashString(fmt.Sprint(*table))})
	}
	return entries
}

func (l *lake) Profile(_, table string) (*catalog.Table, error) { return l.tables[table], nil }

func (l *lake) put(name string, rows int64, columns ...catalog.Column) *lake {
	l.tables[name] = &catalog.Table{ID: catalog.TableID{Source: "s", Table: name}, Rows: rows, Columns: columns}
	return l
}

func (l *lake) drop(name string) *lake {
	delete(l.tables, name)
	return l
}

func (l *lake) observe() *lake {
	l.now = l.now.Add(time.Hour)
	check(l.t, l.Observe(l.t.Context(), l, l.now))
	return l
}

func policy(rules ...config.ColumnRule) *share.Policy {
	return share.FederatedPolicy(&config.Config{Sources: []config.Source{{Name: "s", Columns: rules}}})
}

// expect checks the shared history of a table, oldest first.
func (l *lake) expect(table, want string, rules ...config.ColumnRule) {
	l.t.Helper()
	past, err := l.Past(Name{"s", table})
	check(l.t, err)
	var lines []string
	for _, e := range slices.Backward(policy(rules...).History(l.tables[table], past.Events)) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Kind, e.Column, e.From, e.To)), " "))
	}
	if got := strings.Join(lines, "; "); got != want {
		l.t.Errorf("with %v the history of %s is\n%s, not\n%s", rules, table, got, want)
	}
}

func TestEveryKindOfChangeIsKeptAndHeldToThePresentPolicy(t *testing.T) {
	l := newLake(t).put("a", 100, text("code", "c"), text("town", "t"), text("fax", "f"), text("size", "z")).observe()
	size := text("size", "z")
	size.Type, size.Nulls = catalog.Number, 100
	l.put("a", 200, text("code", "c"), text("town", "t"), size, text("web", "w")).observe()
	l.drop("a").put("b", 210, text("code", "c"), text("town", "t"), size, text("site", "w")).observe().observe()
	l.open(l.dir).observe()

	const (
		rows, fax, web = "; rows 100 200", "; column_dropped fax text", "; column_added web text"
		retyped, nulls = "; column_retyped size text number", "; nulls size 0% 50%"
		moved, renamed = "; table_renamed s/a s/b", "; column_renamed site web site"
	)
	rule := func(match string, level config.Share) config.ColumnRule {
		return config.ColumnRule{Match: match, Share: level}
	}
	l.expect("b", "first_seen"+rows+fax+retyped+nulls+web+moved+renamed)
	l.expect("b", "first_seen"+rows+fax+retyped+web+moved+renamed, rule("b:size", config.ShareSchema))
	l.expect("b", "first_seen"+rows+retyped+nulls+web+moved+renamed, rule("b:fax", config.ShareNone))
	l.expect("b", "first_seen"+rows+fax+retyped+nulls+moved, rule("b:site", config.ShareNone))
	l.expect("b", "first_seen"+rows+fax+retyped+nulls+moved, rule("*:web", config.ShareNone))
	l.expect("b", "first_seen"+fax+retyped+web+moved+renamed, rule("b:*", config.ShareSchema))
	l.expect("b", "", rule("a:*", config.ShareNone))
	l.expect("b", "", rule("b:*", config.ShareNone))

	pending := l.Pending()
	if len(pending) != 2 || pending[0].Kind != catalog.TableRenamed || !policy().ShowsRename(pending[1]) {
		t.Fatalf("the table's rename and then the column's should wait: %+v", pending)
	}
	check(t, l.Settle(pending[1].Time))
	if left := l.open(l.dir).Pending(); len(left) > 0 {
		t.Errorf("settled renames came back: %+v", left)
	}
}

func TestDefaultsGuardDroppedColumnsAndHiddenTables(t *testing.T) {
	salary := text("salary", "p")
	l := newLake(t).put("a", 100, text("code", "c"), salary, text("ann@example.com", "x")).put("h", 100, text("inner", "i")).observe()
	salary.Nulls = 50
	l.put("a", 100, text("code", "c"), salary).observe().put("a", 100, text("code", "c"))
	l.drop("h").put("i", 100, text("inner", "i")).observe()
	l.expect("a", "first_seen; column_dropped salary text")
	if policy(config.ColumnRule{Match: "*:inner", Share: config.ShareNone}).ShowsRename(l.Pending()[0]) {
		t.Error("the rename of a table with no shared column is shown")
	}
}

func TestLookalikesAreNoRenames(t *testing.T) {
	flag := func(name string) catalog.Column { return column(name, "flag", 0, 2) }
	l := newLake(t).put("twin1", 100, text("x", "x")).put("twin2", 100, text("x", "x")).put("other", 100, flag("on"), text("y", "y"))
	l.put("flags", 100, flag("open"), text("z", "z")).put("old", 100, text("o", "o")).observe()
	l.drop("twin1").drop("twin2").drop("other").drop("old").put("either", 100, text("x", "x")).put("new", 100, flag("on"), text("y", "q"))
	l.put("flags", 100, text("z", "z"), flag("paid")).observe()
	l.now = l.now.Add(RenameWindow)
	l.put("late", 100, text("o", "o")).observe()
	if pending := l.Pending(); len(pending) > 0 {
		t.Errorf("took for renames: %+v", pending)
	}
}

func TestRenamesAreFoundAmongOtherChanges(t *testing.T) {
	for seed := range uint64(20) {
		random, l, want := rand.New(rand.NewPCG(seed, 0)), newLake(t), map[string]bool{}
		var before, after []catalog.Column
		for n := range 12 {
			name, size := fmt.Sprint("c", n), 20+random.IntN(400)
			before = append(before, column(name, name+"/", 0, size))
			switch random.IntN(3) {
			case 0:
				after, want[name+">r"+name] = append(after, column("r"+name, name+"/", 0, size+size/20)), true
			case 1:
				after = append(after, column("new"+name, name+"/", size*3/4, 2*size))
			default:
				after = append(after, before[n])
			}
		}
		random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		found := l.put("a", 500, before...).observe().put("a", 500, after...).observe().Pending()
		if len(found) != len(want) || slices.ContainsFunc(found, func(e catalog.PrivateEvent) bool { return !want[e.From+">"+e.To] }) {
			t.Errorf("seed %d: found %+v, not %v", seed, found, want)
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	l := newLake(t).put("gone", 1, text("g", "g")).observe().drop("gone")
	for round := range MaxEvents/20 + 2 {
		var columns []catalog.Column
		for n := range 10 {
			columns = append(columns, text(fmt.Sprint(round, "c", n), fmt.Sprint(round, "/", n, "/")))
		}
		l.now = l.now.Add(KeepGone / 5)
		l.put("a", 100, columns...).observe()
	}
	past, err := l.Past(Name{"s", "a"})
	events := past.Events
	files, _ := os.ReadDir(l.dir)
	if err != nil || len(events) != MaxEvents || events[MaxEvents-1].Time != l.now.UnixMilli() || len(files) != 1 {
		t.Errorf("%d events in %d files: %v", len(events), len(files), err)
	}
}

func TestDamageCostsOneTableAndABackupMendsIt(t *testing.T) {
	l := newLake(t).put("a", 100, text("x", "x")).put("b", 100, text("y", "y")).observe()
	l.put("a", 50, text("x", "x")).put("b", 0, text("y", "y")).observe()
	exported, err := l.Export()
	check(t, err)
	check(t, os.WriteFile(l.path(Name{"s", "a"}), []byte("torn"), 0o600))
	l.open(l.dir).observe().expect("a", "first_seen")
	restore, err := l.PrepareImport(exported)
	check(t, err)
	check(t, errors.Join(restore(), restore()))
	l.expect("a", "first_seen; rows 100 50")
	l.expect("b", "first_seen; rows 100 0")

	if _, err := l.PrepareImport([]byte(`[{}]`)); err == nil {
		t.Error("a history of no table was accepted")
	}
	check(t, os.WriteFile(l.path(Name{"s", "a"}), datadir.Seal(format+1, nil), 0o600))
	if _, err := Open(l.dir, l.logger); !errors.Is(err, datadir.ErrNewer) {
		t.Errorf("a newer file gives %v", err)
	}
}
