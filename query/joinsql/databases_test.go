package joinsql_test

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/trinodb/trino-go-client/trino"

	"aurum/config"
	"aurum/profile/source/sourcetest"
	"aurum/query/joinsql"
)

// onServer fills a new schema, whose name has a dot, and runs the examples there.
func onServer(t *testing.T, dialect joinsql.Dialect, driver, address string, place joinsql.Place, options string) {
	db, err := sql.Open(driver, address)
	check(t, err)
	defer db.Close()
	exec := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	schema := "aurum." + strings.ToLower(rand.Text()[:12])
	exec("CREATE SCHEMA " + dialect.Quote(schema) + options)
	defer func() {
		for _, table := range tables {
			exec("DROP TABLE IF EXISTS " + dialect.Quote(schema, table.name))
		}
		exec("DROP SCHEMA " + dialect.Quote(schema))
	}()
	for _, table := range tables {
		for _, statement := range table.creation(dialect, schema) {
			exec(statement)
		}
	}
	where := func(table string) (string, joinsql.Place) { return joinsql.Postgres.Quote(schema, table), place }
	runExamples(t, dialect, where, func(written joinsql.SQL) ([][]string, error) {
		rows, err := db.QueryContext(t.Context(), written.Statement)
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		header, err := rows.Columns()
		check(t, err)
		records := [][]string{header}
		for rows.Next() {
			cells, record := make([]any, len(header)), make([]string, len(header))
			for i := range cells {
				cells[i] = new(sql.NullString)
			}
			check(t, rows.Scan(cells...))
			for i, cell := range cells {
				record[i] = cell.(*sql.NullString).String
			}
			records = append(records, record)
		}
		return records, rows.Err()
	})
}

func TestPostgresRunsTheJoins(t *testing.T) {
	onServer(t, joinsql.Postgres, "pgx", sourcetest.Server(t, "AURUM_TEST_POSTGRES"), joinsql.Place{Kind: joinsql.InPostgres}, "")
}

func TestMySQLRunsTheJoins(t *testing.T) {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_MYSQL"))
	check(t, err)
	settings := mysql.NewConfig()
	settings.Net, settings.Addr, settings.User = "tcp", address.Host, address.User.Username()
	settings.Passwd, _ = address.User.Password()
	onServer(t, joinsql.MySQL, "mysql", settings.FormatDSN(), joinsql.Place{Kind: joinsql.InMySQL}, " COLLATE utf8mb4_unicode_ci")
}

func TestTrinoRunsTheJoins(t *testing.T) {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_TRINO"))
	check(t, err)
	address.Scheme, address.Path, address.RawQuery = "http", "", "catalog=memory"
	onServer(t, joinsql.Trino, "trino", address.String(), joinsql.Place{Trino: config.TrinoCatalog{Catalog: "memory"}}, "")
}
