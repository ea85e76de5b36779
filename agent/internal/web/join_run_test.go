package web_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"aurum/config"
)

func TestJoinRunsTheChosenRoute(t *testing.T) {
	path := filepath.Join(t.TempDir(), "air.db")
	db := must(sql.Open("sqlite3", path))
	must(db.Exec(`CREATE TABLE ports (code TEXT PRIMARY KEY, town TEXT);
		CREATE TABLE legs (serial INTEGER, origin TEXT REFERENCES ports, dest TEXT REFERENCES ports);
		INSERT INTO ports VALUES ('LYS', '<b>Lyon</b>'), ('GRZ', NULL);
		INSERT INTO legs VALUES (9007199254740993, 'LYS', 'GRZ'), (2, 'GRZ', 'LYS'), (3, 'GRZ', NULL)`))
	check(t, db.Close())
	air := ownSites(t, config.Config{Site: "air", Sources: []config.Source{{Name: "ops", Path: path, SQL: true}}})[0]
	b := visit(t, air, pageURL("join", "from", "legs", "to", "ports"))
	b.click(".run button", "Run this route")
	b.sees(".run", "3 rows (expected: ", "It ran on the built-in engine.", "9007199254740993", "<b>Lyon</b>", "NULL")
	b.sees(".run", "Excel", "Parquet")
	b.screenshots("join-run")
	b.enter(".paths li:nth-child(2) button")
	b.click(".run button", "Run this route")
	b.sees(".run", "2 rows (expected: ")
}

func TestARouteThatNoEngineReachesHasNoButtonToRunIt(t *testing.T) {
	b := visit(t, shared(t).finance, pageURL("join", "from", "payments", "to", "products"))
	b.sees("main", "Extracts to ask for")
	if b.count(".run") > 0 {
		t.Error("it offers to run a join between sites, without Trino")
	}
}
