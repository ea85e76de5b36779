package scenarios

import (
	"archive/zip"
	"database/sql"
	"encoding/csv"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile/source/sourcetest"
)

// sameRows holds that the SQL for DuckDB gives the cells that the built-in engine does, for the join of a column to a key.
func sameRows(t *testing.T, c *client.Client, address, from, to, prelude string, rows int) {
	t.Helper()
	_, err := c.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{{From: from, To: to}}})
	must(t, err)
	run := func(dialect string, command ...string) []string {
		child, _, _ := strings.Cut(from, ":")
		parent, _, _ := strings.Cut(to, ":")
		result, err := c.Query(t.Context(), wire.Query{SRQL: fmt.Sprintf("route(%q, %q)", child, parent), SQL: dialect})
		must(t, err)
		written := result.Paths[0].SQL
		output, err := exec.CommandContext(t.Context(), command[0], append(command[1:], written.Statement)...).CombinedOutput()
		records, unread := csv.NewReader(strings.NewReader(string(output))).ReadAll()
		if err != nil || unread != nil || len(records) != rows+1 {
			t.Fatalf("%s in %s: %v%s\n%.600s\n%s", from, dialect, err, written.Problem, output, written.Statement)
		}
		var all []string
		for _, record := range records {
			for i := range record {
				record[i] = strings.TrimSuffix(record[i], ".0")
			}
			all = append(all, strings.Join(record, "|"))
		}
		return slices.Sorted(slices.Values(all))
	}
	own := run("aurum", "aurumctl", "sql", "--format", "csv", "--addr", address)
	if duck := run("duckdb", "duckdb", "-csv", "-nullvalue", "", "-cmd", prelude, "-c"); !slices.Equal(own, duck) {
		t.Errorf("%s:\n%q, but DuckDB gives\n%q", from, own, duck)
	}
}

func writeFiles(t *testing.T, folder string, contents map[string]string) {
	for name, content := range contents {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
}

func TestDuckDBReadsReportsExportsAndFamiliesAsAurumDoes(t *testing.T) {
	sourcetest.Server(t, "AURUM_TEST_DUCKDB_EXTENSIONS")
	folder := t.TempDir()
	writeFiles(t, folder, map[string]string{
		"regions.csv": "region,boss\nN,Ann\nS,Bob\n",
		"report.csv": "\"Sales\nby shop\"\n\n\n\n,,Plan,,Actual,\nregion,shop,Staff,Cost,Staff,Cost\nN,a,1, $ -   ,:,'-4.50\nN/A,N/A,,,,\nN,b,2,\" $ 1,500.25 \",3,2\n,,,,,\n" +
			"N,Total,3,\" $ 1,500.25 \",3,-2.5\n\nS,c,4, $ (7.50),..,1\nS,d,5, $ 1.00 ,6,1\nS,Total,9, $ (6.50),6,2\n\nSource: us\n",
		"invoices [1].csv": "region,net\nN,1\nS,2\nN,4\nTotal,7\n", "invoices [2].csv": "March\n\nNet;Region;note\n5;S;x\n",
		"first/part-0.csv": "region,n\nN,1\n", "first/part-1.csv": "S,2\nN,3\n", "first/part-2.csv": "S,4\n",
		"hive/month=09/000000_0": "N\x011\nS\x012\n", "hive/month=10/000000_0": "N\x013\nS\x014\n",
		"unload/visits_0000_part_00": `{"region":"N","n":1}` + "\n", "unload/visits_0001_part_00": `{"region":"S","n":2}` + "\n", "unload/other_0000_part_00": "a,b\n1,2\n",
		"mongo.json": `{"_id":{"$oid":"65f0"},"region":"N","at":{"$date":"2024-01-31T10:00:00Z"},"n":{"$numberLong":"5"}}` + "\n" +
			`{"_id":{"$oid":"65f1"},"region":"S","at":{"$date":{"$numberLong":"1000"}},"n":6}`,
	})
	c, address := serve(t, folder, func(c *config.Config) {
		c.Sources[0].Tables = []config.Table{{Name: "invoices", Match: "invoices *.csv"}}
	})
	for column, rows := range map[string]int{
		"report.csv:region": 4, "invoices:region": 4, "first:region": 4, "hive:column_1": 4, "unload/visits:region": 2, "mongo.json:region": 2,
	} {
		sameRows(t, c, address, column, "regions.csv:region", "SET threads = 1", rows)
	}
}

func unpackTableFormats(t *testing.T) string {
	archive, err := zip.OpenReader("../../../profile/source/internal/lakehouse/testdata/tables.zip")
	must(t, err)
	defer archive.Close()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, archive))
	writeFiles(t, folder, map[string]string{"numbers.csv": "number,word\n" + lines(50, func(i int) string { return fmt.Sprint(i, ",w", i) })})
	return folder
}

func TestDuckDBReadsTableFormatsAsAurumDoes(t *testing.T) {
	var prelude string
	for _, name := range []string{"avro", "iceberg", "delta"} {
		found, _ := filepath.Glob(filepath.Join(sourcetest.Server(t, "AURUM_TEST_DUCKDB_EXTENSIONS"), "*/extensions/*", name+".duckdb_extension"))
		prelude += "LOAD '" + strings.Join(found, "") + "';"
	}
	c, address := serve(t, unpackTableFormats(t))
	for column, rows := range map[string]int{
		"delta/vectors:id": 36, "delta/by_id:id": 3, "delta/partitions:no": 5,
		"iceberg/positions:id": 36, "iceberg/vectors:id": 36, "iceberg/renamed:id": 3,
	} {
		t.Run(column, func(t *testing.T) { sameRows(t, c, address, column, "numbers.csv:number", prelude, rows) })
	}
}

// inTrino runs statements in a new schema, lake, of a catalog.
func inTrino(t *testing.T, catalog string, statements ...string) *sql.DB {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_TRINO"))
	must(t, err)
	address.Scheme, address.Path, address.RawQuery = "http", "", "schema=lake&catalog="+catalog
	db, err := sql.Open("trino", address.String())
	must(t, err)
	t.Cleanup(func() { db.Close() })
	for _, statement := range append([]string{"CREATE SCHEMA lake"}, statements...) {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return db
}

func TestTrinoGivesThePromisedRowsOfTableFormats(t *testing.T) {
	written, folder := t.TempDir(), unpackTableFormats(t)
	for _, c := range []struct {
		catalog, folder, from, to string
		rows                      int64
		statements                []string
	}{
		{"iceberg", written, "orders:customer_id", "customers:customer_id", 196, []string{
			"CREATE TABLE customers WITH (location = 'file://" + written + "/db/customers', partitioning = ARRAY['region']) AS " +
				"SELECT 'C' || CAST(i AS varchar) AS customer_id, i % 3 AS region FROM UNNEST(sequence(0, 99)) AS n (i)",
			"CREATE TABLE orders WITH (location = 'file://" + written + "/db/orders') AS " +
				"SELECT i AS order_no, 'C' || CAST(i % 100 AS varchar) AS customer_id FROM UNNEST(sequence(0, 299)) AS n (i)",
			"DELETE FROM customers WHERE customer_id IN ('C1', 'C2')", "DELETE FROM orders WHERE order_no >= 200",
		}},
		{"delta", folder, "delta/partitions:no", "delta/vectors:id", 5, []string{
			"CALL system.register_table('lake', 'partitions', 'file://" + folder + "/delta/partitions')",
			"CALL system.register_table('lake', 'vectors', 'file://" + folder + "/delta/vectors')",
		}},
	} {
		db := inTrino(t, c.catalog, c.statements...)
		agent, _ := serve(t, c.folder, func(settings *config.Config) { settings.Trino[0].Catalog, settings.Trino[0].Schema = c.catalog, "lake" })
		_, err := agent.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{{From: c.from, To: c.to}}})
		must(t, err)
		result, err := agent.Query(t.Context(), wire.Query{SRQL: fmt.Sprintf("route(%q, %q)", strings.Split(c.from, ":")[0], strings.Split(c.to, ":")[0]), SQL: "trino"})
		must(t, err)
		var rows int64
		must(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM ("+result.Paths[0].SQL.Statement+")").Scan(&rows))
		if promised := result.Paths[0].Rows; rows != c.rows || promised == nil || *promised != rows {
			t.Errorf("%s: %d rows, and %s promised", c.catalog, rows, result.Paths[0].RowsText)
		}
	}
}
