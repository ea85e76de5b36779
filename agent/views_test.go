package agent_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

const (
	staffRows   = 37
	viewLiteral = "quince-literal"
)

// staffSite has a table with columns at each level, and one that shares only its schema.
func staffSite(t *testing.T, host memnet.Host) *site {
	folder := filepath.Join(t.TempDir(), "hr")
	check(t, os.Mkdir(folder, 0o700))
	writeRange(t, folder, "staff.csv", "badge,team,grade,salary,diagnosis,ward_12345678", 0, staffRows, func(n int) string {
		return fmt.Sprintf("badge-%d,team-%d,grade-%d,%d,illness-%d,bed-%d", n, n%5, n%3, 51000+n*7, n, n)
	})
	writeRange(t, folder, "cases.csv", "topic", 0, 23, func(n int) string { return fmt.Sprint("topic-", n) })
	s := newSite(t, "home", host, nil, folder)
	s.config.Sources[0].SQL, s.config.Sources[0].Share = true, config.ShareExact
	s.config.Sources[0].Columns = []config.ColumnRule{
		{Match: "staff*:team", Share: config.ShareSignatures}, {Match: "staff*:grade", Share: config.ShareSchema},
		{Match: "staff*:diagnosis", Share: config.ShareNone}, {Match: "cases*", Share: config.ShareSchema},
	}
	return s
}

func (s *site) saveView(name, statement string) {
	s.t.Helper()
	_, err := s.CreateView(s.t.Context(), wire.ViewRequest{Name: name, SQL: statement})
	check(s.t, err)
}

func (s *site) editSource(edit func(*config.Source)) {
	s.config.Sources = slices.Clone(s.config.Sources)
	edit(&s.config.Sources[0])
	next := s.config
	s.agent.Reload(func() (*config.Config, error) { return &next, nil })
}

// awaitViewLevels waits for the levels of all the views' columns, as the site's disclosure gives them.
func (s *site) awaitViewLevels(want map[string]string) {
	s.t.Helper()
	eventually(s.t, func() error {
		got := map[string]string{}
		for _, column := range must(s.Disclosure(s.t.Context())).Results {
			if column.Source == "views" {
				got[column.Table+":"+column.Column.Column] = column.Level
			}
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("the levels are %v, not %v", got, want)
		}
		return nil
	})
}

// awaitViews waits until a site's catalog gives each view these rows, and its log lists the same views.
func (s *site) awaitViews(want map[string]int64) {
	s.t.Helper()
	eventually(s.t, func() error {
		got, listed := map[string]int64{}, []string{}
		for _, table := range must(s.Tables(s.t.Context())).Results {
			if table.Source == "views" {
				got[table.Table.Table] = table.Rows
			}
		}
		for _, view := range s.agent.KnowledgeBackend().Knowledge().Views().All() {
			listed = append(listed, view.ID.Table)
		}
		if !maps.Equal(got, want) || !slices.Equal(listed, slices.Sorted(maps.Keys(want))) {
			return fmt.Errorf("%s has the views %v and lists %v, not %v", s.config.Site, got, listed, want)
		}
		return nil
	})
}

func (s *site) viewsHolding(value string) (columns []string) {
	for _, row := range s.answerTo(s.t, fmt.Sprintf("valueSearch(%q)", value)).Columns {
		if row.Source == "views" {
			columns = append(columns, row.Table+":"+row.Column.Column)
		}
	}
	slices.Sort(columns)
	return columns
}

func TestAViewDisclosesNoMoreThanItsSources(t *testing.T) {
	network := memnet.New(0)
	home := staffSite(t, network.Host(1)).start()
	away := newSite(t, "away", network.Host(2), []string{network.Host(1).Address(port)}).start()
	home.ready(2)
	home.saveView("plain", "SELECT badge, team, salary + 0 AS figure, column_5, badge || '"+viewLiteral+"' FROM staff")
	home.saveView("graded", "SELECT badge FROM staff WHERE grade <> 'grade-0'")
	home.saveView("crossed", "SELECT badge FROM staff, cases")
	home.saveView("above", "SELECT badge AS who, figure AS sum FROM plain")
	if _, err := home.CreateView(t.Context(), wire.ViewRequest{Name: "ill", SQL: "SELECT diagnosis FROM staff"}); err == nil {
		t.Error("a view reads a column at none")
	}
	levels := map[string]string{
		"plain:badge": "exact", "plain:team": "signatures", "plain:figure": "schema", "plain:column_5": "exact", "plain:column_5_2": "exact",
		"graded:badge": "schema", "crossed:badge": "schema", "above:who": "exact", "above:sum": "schema",
	}
	home.awaitViewLevels(levels)
	away.awaitViews(map[string]int64{"plain": staffRows, "above": staffRows, "graded": 0, "crossed": 0})
	if got := away.viewsHolding("badge-1"); !slices.Equal(got, []string{"above:who", "plain:badge"}) {
		t.Errorf("another site finds a badge in %v", got)
	}
	if got := away.viewsHolding("51007"); len(got) > 0 {
		t.Errorf("another site finds a salary in %v", got)
	}
	if seen := must(away.Views(t.Context(), "plain")).Results[0]; seen.SQL != "" || seen.State != wire.ViewElsewhere || len(seen.Columns) != 5 {
		t.Errorf("another site sees %+v", seen)
	}
	if _, err := away.DropView(t.Context(), "graded"); err == nil {
		t.Error("another site dropped a view")
	}

	home.editSource(func(own *config.Source) {
		own.Columns = append(slices.Clone(own.Columns), config.ColumnRule{Match: "*:badge", Share: config.ShareSchema}, config.ColumnRule{Match: "*:grade", Share: config.ShareNone})
	})
	maps.Copy(levels, map[string]string{"plain:badge": "schema", "plain:column_5_2": "schema", "above:who": "schema", "graded:badge": "none"})
	home.awaitViewLevels(levels)
	away.awaitViews(map[string]int64{"plain": staffRows, "above": 0, "crossed": 0})
	if got := away.viewsHolding("badge-1"); len(got) > 0 {
		t.Errorf("after the withdrawal another site finds a badge in %v", got)
	}

	told := [][]byte{must(json.Marshal(away.logEntries())), must(json.Marshal(must(away.Tables(t.Context()))))}
	away.stop()
	check(t, filepath.WalkDir(away.config.DataDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			told = append(told, must(os.ReadFile(path)))
		}
		return err
	}))
	for _, secret := range []string{viewLiteral, "grade-0", "diagnosis", "ward_12345678", "SELECT"} {
		if slices.ContainsFunc(told, func(text []byte) bool { return bytes.Contains(text, []byte(secret)) }) {
			t.Errorf("another site holds %q", secret)
		}
	}
}

func TestViewsOutlastARestartAndComeBackFromABackup(t *testing.T) {
	const statement = "SELECT badge FROM staff WHERE team = 'team-1'"
	s := staffSite(t, memnet.New(0).Host(1)).start()
	s.ready(1)
	s.saveView("ones", statement)
	s.saveView("above", "SELECT * FROM ones")
	backup := wire.Restoration{File: must(s.Backup(t.Context())).File}
	must(s.DropView(t.Context(), "above"))
	s.stop()
	s.start().ready(1)
	must(s.Restore(t.Context(), backup))
	s.awaitViews(map[string]int64{"ones": 8})
	if got := must(s.Views(t.Context(), "")).Results; len(got) != 1 || got[0].SQL != statement {
		t.Errorf("after a restart, and a restore of a dropped view: %+v", got)
	}

	s.stop()
	s.config.DataDir = t.TempDir()
	s.start().ready(1)
	must(s.Restore(t.Context(), backup))
	s.awaitViews(map[string]int64{"ones": 8, "above": 8})
}

func TestAViewIsReadAgainOnlyWhenItsTablesChange(t *testing.T) {
	s := staffSite(t, memnet.New(0).Host(1)).start()
	s.ready(1)
	s.saveView("topics", "SELECT * FROM cases")
	s.saveView("badges", "SELECT badge FROM staff")
	// The progress is that of the last reading, which is the views'.
	if must(s.Refresh(t.Context(), wire.RefreshRequest{})); s.agent.RowsProfiled() != 0 {
		t.Errorf("%d rows were read with no change", s.agent.RowsProfiled())
	}
	writeRange(t, s.config.Sources[0].Path, "cases.csv", "topic,later", 0, 30, func(n int) string { return fmt.Sprint("topic-", n, ",x") })
	if must(s.Refresh(t.Context(), wire.RefreshRequest{})); s.agent.RowsProfiled() != 30 {
		t.Errorf("%d rows of views were read, not the 30 of the one that changed", s.agent.RowsProfiled())
	}
	if got := must(s.Describe(t.Context(), "topics")).Results; len(got) != 1 {
		t.Errorf("a later column reached the view: %+v", got)
	}

	for _, allowed := range []bool{false, true} {
		s.editSource(func(own *config.Source) { own.SQL = allowed })
		must(s.Refresh(t.Context(), wire.RefreshRequest{}))
		if got := must(s.Views(t.Context(), "badges")).Results[0]; (got.State == wire.ViewOK) != allowed || strings.Contains(got.Reason, "sql: true") == allowed {
			t.Errorf("with sql: %v the view is %s: %s", allowed, got.State, got.Reason)
		}
	}
	s.awaitViews(map[string]int64{"badges": staffRows, "topics": 0})
}

func TestALoneAgentsViewsFollowItIntoAFederation(t *testing.T) {
	network := memnet.New(0)
	s := staffSite(t, network.Host(2))
	federation := s.config.Federation
	s.config.Site, s.config.Federation = "lone", nil
	s.start().ready(1)
	s.saveView("beds", "SELECT ward_12345678, salary AS figure FROM staff")
	s.stop()

	away := newSite(t, "away", network.Host(1), nil).start()
	federation.Bootstrap, federation.Join = false, []string{network.Host(1).Address(port)}
	s.config.Site, s.config.Federation = "home", federation
	s.start().ready(2)
	away.awaitViews(map[string]int64{"beds": staffRows})
	s.awaitViewLevels(map[string]string{"beds:ward_12345678": "exact", "beds:figure": "schema"})
	if told := must(json.Marshal([]any{away.logEntries(), must(away.Tables(t.Context()))})); bytes.Contains(told, []byte("ward_")) {
		t.Errorf("another site learns a name that may be data: %s", told)
	}
	// The statement still spells the column as the lone site's catalog did.
	must(s.Refresh(t.Context(), wire.RefreshRequest{Full: true}))
	if problems := must(s.Tables(t.Context())).Problems; len(problems) > 0 {
		t.Errorf("the view cannot be read: %+v", problems)
	}
}
