package agent_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
	"aurum/profile/source/sourcetest"
)

// printedRows is a sink that keeps each row as text.
type printedRows []string

func (*printedRows) Columns([]wire.SQLColumn) error { return nil }

func (p *printedRows) Row(row []any) error {
	*p = append(*p, fmt.Sprint(row))
	return nil
}

func TestSQLJoinsAFileWithPostgreSQLAndMongoDB(t *testing.T) {
	t.Parallel()
	name, folder := "joined"+strings.ToLower(rand.Text()), t.TempDir()
	s := newSite(t, "one", memnet.Host{}, nil, folder)
	for source, variable := range map[string]string{"pg": "AURUM_TEST_POSTGRES", "mongo": "AURUM_TEST_MONGODB"} {
		address, _ := homes[variable](t, must(url.Parse(sourcetest.Server(t, variable))), name)
		s.config.Sources = append(s.config.Sources, config.Source{Name: source, URL: address})
	}
	check(t, os.WriteFile(filepath.Join(folder, "visits.csv"), []byte("account,place\n101,Oslo\n104,Lima\n104,Pune\n999,Rome\n"), 0o600))
	s.config.Federation = nil
	s.config.AllowSQL()
	s.start().ready(1)
	var rows printedRows
	end := must(s.SQL(t.Context(), `SELECT v.place, p.postcode, p.seen, m.city, m.balance FROM visits v
		JOIN "pg/accounts" p ON p.id = v.account JOIN "mongo/accounts" m ON m.postcode = p.postcode ORDER BY 1`, &rows))
	const want = "[Lima 00037 2024-01-02 01:30:00 São Paulo 1037.25][Oslo 00000 2024-01-01 00:00:00 Zürich 1000][Pune 00037 2024-01-02 01:30:00 São Paulo 1037.25]"
	if got := strings.Join(rows, ""); got != want || len(end.Scans) != 3 || !end.Complete {
		t.Errorf("got %s, %+v", got, end)
	}
}

func TestSQLRefusesATableOfAnotherSiteWithItsContact(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	for _, s := range sites {
		s.config.Sources[0].Contact = "owner@" + s.config.Site
		s.config.AllowSQL()
		s.start()
	}
	here, there := sites[0], sites[1].config.Site
	here.ready(2)
	var rows printedRows
	_, err := here.SQL(t.Context(), "SELECT * FROM itemb JOIN itemc USING (itemb_code)", &rows)
	if !client.HasCode(err, wire.CodeForbidden) || !strings.Contains(err.Error(), "the site "+there) || !strings.Contains(err.Error(), "owner@"+there) {
		t.Errorf("got %v", err)
	}
	if must(here.SQL(t.Context(), "SELECT count(*) FROM itemb", &rows)); strings.Join(rows, "") != "[40]" {
		t.Errorf("got %v", rows)
	}
}
