package export_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"aurum/profile/catalog"
	"aurum/profile/source/sourcetest"
	"aurum/query/export"
	"aurum/query/joinsql"
)

// onServer creates awkwardSchema's tables in a new schema, each with one row of ones.
func onServer(t *testing.T, driver, address string, dialect joinsql.Dialect, drop string) (*sql.DB, string) {
	db, err := sql.Open(driver, address)
	check(t, err)
	name := "aurum_" + strings.ToLower(rand.Text()[:12])
	t.Cleanup(func() {
		_, err := db.ExecContext(context.Background(), "DROP SCHEMA "+name+drop)
		check(t, err)
		check(t, db.Close())
	})
	script := []string{"CREATE SCHEMA " + name}
	for _, table := range awkwardSchema(name).Tables {
		var parts []string
		for _, column := range table.Columns {
			parts = append(parts, dialect.Quote(column.Name)+" integer")
		}
		if table.PrimaryKey != nil {
			parts = append(parts, "PRIMARY KEY ("+strings.Join(table.PrimaryKey, ", ")+")")
		}
		relation := dialect.Quote(table.Located())
		script = append(script, "CREATE TABLE "+relation+" ("+strings.Join(parts, ", ")+")",
			"INSERT INTO "+relation+" VALUES ("+strings.Join(slices.Repeat([]string{"1"}, len(table.Columns)), ", ")+")")
	}
	_, err = db.ExecContext(t.Context(), strings.Join(script, ";\n"))
	check(t, err)
	return db, name
}

func enforcesEveryJoin(t *testing.T, driver, address string, dialect joinsql.Dialect, drop string) {
	db, name := onServer(t, driver, address, dialect, drop)
	schema := awkwardSchema(name)
	_, err := db.ExecContext(t.Context(), write(t, schema, export.SQL, dialect))
	check(t, err)
	for _, join := range schema.Joins {
		_, err := db.ExecContext(t.Context(), "UPDATE "+name+".hub SET "+dialect.Quote(join.From[0])+" = 2")
		if err == nil || !strings.Contains(err.Error(), "foreign key constraint") {
			t.Errorf("an orphan in %q gave %v", join.From, err)
		}
	}
}

func TestPostgresEnforcesTheKeys(t *testing.T) {
	enforcesEveryJoin(t, "pgx", sourcetest.Server(t, "AURUM_TEST_POSTGRES"), joinsql.Postgres, " CASCADE")
}

func TestMySQLEnforcesTheKeys(t *testing.T) {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_MYSQL"))
	check(t, err)
	settings := mysql.NewConfig()
	settings.Net, settings.Addr, settings.User, settings.MultiStatements = "tcp", address.Host, address.User.Username(), true
	settings.Passwd, _ = address.User.Password()
	enforcesEveryJoin(t, "mysql", settings.FormatDSN(), joinsql.MySQL, "")
}

func TestSQLLeavesOutWhatCannotBeAdded(t *testing.T) {
	for want, spoil := range map[string]func(*export.Join){
		"No foreign key to add": func(j *export.Join) { j.Declared = true },
		"spans two sources":     func(j *export.Join) { j.Parent.ID.Source = "other" },
		"types differ":          func(j *export.Join) { j.Parent.Columns[0].Type = catalog.Text },
		"values repeat":         func(j *export.Join) { j.Parent.Columns[0].Values = 1 },
	} {
		join := export.Join{Child: table("s", "child", "id"), Parent: table("s", "parent", "id"), From: []string{"id"}, To: []string{"id"}}
		spoil(&join)
		text := write(t, export.Schema{Tables: []*export.Table{join.Child, join.Parent}, Joins: []export.Join{join}}, export.SQL, "")
		if !strings.Contains(text, want) || strings.Contains(text, "ALTER") {
			t.Errorf("want %q and no statement, got:\n%s", want, text)
		}
	}
}
