package scenarios

import (
	"crypto/md5"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/profile/source/sourcetest"
)

// spelledPair is a parent with some keys, and a child that has each of them three times in another spelling.
type spelledPair struct {
	child, parent       string // table:columns, each as "name type"
	keys                int
	spelled, asTheKeyIs func(i int) string // cells with a bar between them
}

func spelledPairs() []spelledPair {
	f := fmt.Sprintf
	id := func(kind string, i int) uuid.UUID { return md5.Sum([]byte(f("%s%d", kind, i))) }
	word := func(kind, i int) string {
		return f("%c%s%c%s", 'A'+i%26, []string{"el", "or", "un", "av", "ix", "ys"}[kind], 'a'+i/26, "ström"[:3+3*(i%2)])
	}
	day := func(i int) time.Time { return time.Date(2023, 1, 1+i, 0, 0, 0, 0, time.UTC) }
	lands := strings.Split("DE=Germany FR=France GB=UK US=United_States CI=Côte_d’Ivoire JP=JPN BR=brazil KR=South_Korea ES=Spain IT=Italy NO=Norway PE=Peru", " ")
	states := strings.Split("NY=New_York TX=Texas OH=Ohio UT=Utah WY=Wyoming OR=Oregon NV=Nevada FL=Florida WA=Washington NJ=New_Jersey", " ")
	name := func(entry string) string { return strings.ReplaceAll(entry[3:], "_", " ") }
	return []spelledPair{
		{"tickets:customer text", "customers:customer_id bigint", 300, func(i int) string { return f("CUST-%06d", i) }, func(i int) string { return f("%d", i) }},
		{"moves:pallet_id bigint", "pallets:pallet_id text", 90, func(i int) string { return f("%d", i+1) }, func(i int) string { return f("[P%05d]", i+1) }},
		{"census:fips text", "counties:fips text", 120, func(i int) string { return f("%d.0", 1001+i*157) }, func(i int) string { return f("%05d", 1001+i*157) }},
		{"pings:device_id text", "devices:device_id text", 50, func(i int) string { return "{" + strings.ToUpper(id("d", i).String()) + "}" }, func(i int) string { return f("%x", [16]byte(id("d", i))) }},
		{"leases:mac text", "adapters:mac text", 40, func(i int) string { return strings.ReplaceAll(f("% X", id("m", i).NodeID()), " ", ":") }, func(i int) string { return f("%x", id("m", i).NodeID()) }},
		{"takings:date_key bigint", "calendar:date date", 200, func(i int) string { return day(i).Format("20060102") }, func(i int) string { return day(i).Format(time.DateOnly) }},
		{"votes:member text", "members:full_name text", 60, func(i int) string { return word(0, i) + ", " + word(1, i) + " (chair)"[:8*(i%2)] }, func(i int) string { return word(1, i) + " " + word(0, i) }},
		{"claims:employee text", "staff:first_name text,last_name text", 60, func(i int) string { return word(2, i/5) + ", " + word(3, i%5) }, func(i int) string { return word(3, i%5) + "|" + word(2, i/5) }},
		{"trips:line_letters text,line_number bigint", "routes:route_code text", 80, func(i int) string { return f("%s|%d", word(4, i/10), i%10) }, func(i int) string { return f("%s/%03d", word(4, i/10), i%10) }},
		{"events:payload json", "sessions:session_id text", 70, func(i int) string { return f(`{"by": {"session_id": "%s"}, "kind": "click"}`, word(5, i)) }, func(i int) string { return word(5, i) }},
		{"shipments:destination text", "budgets:land text", len(lands), func(i int) string { return name(lands[i]) }, func(i int) string { return lands[i][:2] }},
		{"branches:state text", "taxes:state text", len(states), func(i int) string { return states[i][:2] }, func(i int) string { return name(states[i]) }},
		{"repairs:part text", "parts:part text", 45, func(i int) string { return f("%sq_EU", word(i%6, i)) }, func(i int) string { return word(i%6, i) + "q" }},
	}
}

// spelledTables gives each table's columns and rows, and the rows of each join.
func spelledTables(add func(table string, columns []string, rows [][]string)) map[string]int64 {
	want := map[string]int64{}
	table := func(described string, count int, cells func(int) string) string {
		name, columns, _ := strings.Cut(described, ":")
		var rows [][]string
		for i := range count {
			rows = append(rows, append(strings.Split(cells(i), "|"), []string{"red", "blue"}[i%2]))
		}
		add(name, strings.Split(columns+","+name+"_colour text", ","), rows)
		return name
	}
	for _, p := range spelledPairs() {
		want[table(p.child, 3*p.keys, func(i int) string { return p.spelled(i % p.keys) })+" "+table(p.parent, p.keys, p.asTheKeyIs)] = int64(3 * p.keys)
	}
	table("stocktake:shelf text,batch text,bin text", 400, func(i int) string { return fmt.Sprintf("SH-%04d|B%d|%06d", 1+i%24, 1+i%90, 1+i%60) })
	return want
}

func spelledFolder(t *testing.T) (folder string, want map[string]int64) {
	folder, want = t.TempDir(), map[string]int64{}
	for pair, rows := range spelledTables(func(table string, columns []string, rows [][]string) {
		for i := range columns {
			columns[i], _, _ = strings.Cut(columns[i], " ")
		}
		text := strings.Join(columns, ",") + "\n" + lines(len(rows), func(i int) string {
			return `"` + strings.ReplaceAll(strings.ReplaceAll(strings.Join(rows[i], "\x00"), `"`, `""`), "\x00", `","`) + `"`
		})
		must(t, os.WriteFile(filepath.Join(folder, table+".csv"), []byte(text), 0o600))
	}) {
		want[strings.ReplaceAll(pair, " ", ".csv ")+".csv"] = rows
	}
	return folder, want
}

// spelledScript also has ids as bytes, which no CSV file has.
func spelledScript(bytesType, fromHex string) (script string, want map[string]int64) {
	want = spelledTables(func(table string, columns []string, rows [][]string) {
		var values []string
		for _, row := range rows {
			values = append(values, "('"+strings.Join(row, "', '")+"')")
		}
		script += fmt.Sprintf("CREATE TABLE %s (%s); INSERT INTO %[1]s VALUES %[3]s;\n", table, strings.Join(columns, ", "), strings.Join(values, ", "))
	})
	script += "CREATE TABLE tokens (token_id " + bytesType + "); CREATE TABLE uses (token_id text);\n"
	for i := range 30 {
		id := uuid.UUID(md5.Sum([]byte{byte(i)}))
		script += fmt.Sprintf("INSERT INTO tokens VALUES ("+fromHex+"); INSERT INTO uses VALUES ('%[2]s'), ('%[2]s');\n", [16]byte(id), id)
	}
	want["uses tokens"] = 60
	return script, want
}

func TestKeysThatFilesSpellDifferentlyGiveTheRowsThatTheyPromise(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("duckdb is not on PATH")
	}
	folder, want := spelledFolder(t)
	keepsPromises(t, folder, "duckdb", func(statement string) (int64, error) { return countInDuckDB(t, "", statement) }, want)
}

func TestKeysThatPostgresSpellsDifferentlyGiveTheRowsThatTheyPromise(t *testing.T) {
	script, want := spelledScript("bytea", "decode('%x', 'hex')")
	address, count := newDatabase(t, sourcetest.Server(t, "AURUM_TEST_POSTGRES"), "pgx", postgresDSN, script)
	keepsPromises(t, address, "postgres", count, want)
}

func TestKeysThatMySQLSpellsDifferentlyGiveTheRowsThatTheyPromise(t *testing.T) {
	script, want := spelledScript("binary(16)", "x'%x'")
	for _, server := range []string{"AURUM_TEST_MYSQL", "AURUM_TEST_ORACLE_MYSQL"} {
		t.Run(server, func(t *testing.T) {
			address, count := newDatabase(t, sourcetest.Server(t, server), "mysql", mysqlDSN, "ALTER DATABASE CHARACTER SET utf8mb4;"+script)
			keepsPromises(t, address, "mysql", count, want)
		})
	}
}

func TestKeysThatTrinoSpellsDifferentlyGiveTheRowsThatTheyPromise(t *testing.T) {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_TRINO"))
	must(t, err)
	address.Scheme, address.Path, address.RawQuery = "http", "", "catalog=memory&schema=spelt"
	db, err := sql.Open("trino", address.String())
	must(t, err)
	defer db.Close()
	run := func(statement string) {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	run("CREATE SCHEMA spelt")
	spelledTables(func(table string, columns []string, rows [][]string) {
		var values, names, casts []string
		for _, row := range rows {
			values = append(values, "('"+strings.Join(row, "', '")+"')")
		}
		for _, column := range columns {
			name, kind, _ := strings.Cut(strings.NewReplacer(" text", " varchar", " json", " varchar").Replace(column), " ")
			names, casts = append(names, `"`+name+`"`), append(casts, fmt.Sprintf(`CAST("%s" AS %s) AS "%[1]s"`, name, kind))
		}
		run(fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM (VALUES %s) AS v(%s)", table, strings.Join(casts, ", "), strings.Join(values, ", "), strings.Join(names, ", ")))
	})
	folder, want := spelledFolder(t)
	keepsPromises(t, folder, "trino", func(statement string) (rows int64, err error) {
		return rows, db.QueryRowContext(t.Context(), "SELECT count(*) FROM ("+statement+") AS joined").Scan(&rows)
	}, want)
}

func TestOnlyTheKeysThatWerePlantedAreBelieved(t *testing.T) {
	folder, want := spelledFolder(t)
	c, _ := serve(t, folder)
	_, err := c.Edges(t.Context(), client.EdgeFilter{Kinds: []string{"pkfk"}}, func(edge client.EdgeItem) error {
		if _, planted := want[edge.From.Table+" "+edge.To.Table]; !planted || edge.Spelling == "" {
			t.Errorf("%v joins %v, with %q", edge.From, edge.To, edge.Spelling)
		}
		return nil
	})
	must(t, err)
}

func TestACuratorWorksWithAReducedKeyAsWithAnyOther(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"customers.csv": "id,tier\n" + lines(400, func(i int) string { return fmt.Sprintf("%d,t%d", i+1, i%3) }),
		"tickets.csv":   "topic,customer\n" + lines(840, func(i int) string { return fmt.Sprintf("q%d,CUST-%05d", i%7, 1+i%420) }),
		"parcels.csv":   "label,size\n" + lines(50, func(i int) string { return fmt.Sprintf("%c%c%03d,s", 'a'+i%26, 'a'+i%7, i+1) }),
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	c, _ := serve(t, folder)
	route := func(from, to string) wire.Path {
		t.Helper()
		found, err := c.Join(t.Context(), wire.RouteRequest{Tables: []string{from, to}, SQL: "aurum"})
		must(t, err)
		return found.Results[0]
	}
	const words = "id = customer without its first 5 characters, as a whole number"
	if first := route("customers", "tickets"); first.Hops[0].Spelling != words || first.Hops[0].ToForm != "drop 5, integer" || *first.Rows != 800 || first.Hops[0].MatchText != "95%" {
		t.Errorf("the route is %+v", first)
	}

	verified, err := c.Verify(t.Context(), "tickets")
	must(t, err)
	if o := verified.Orphans; len(o) != 1 || o[0].Count != 20 || o[0].Of != 420 || len(o[0].Examples) == 0 || o[0].Examples[0].Cells[1] < "CUST-00401" {
		t.Errorf("the orphans are %+v", o)
	}
	if rate := *route("tickets", "customers").Hops[0].MatchRate; rate != 0.9524 {
		t.Errorf("after verify, %v of the values match", rate)
	}

	_, err = c.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{{From: "tickets:customer", To: "customers:id"}}})
	must(t, err)
	if first := route("customers", "tickets"); first.Hops[0].Basis != "confirmed" || first.Hops[0].Spelling != words || *first.Rows != 800 {
		t.Errorf("once confirmed, the route is %+v", first)
	}

	link := wire.JoinRequest{Pairs: []wire.JoinNames{{From: "parcels:label", To: "customers:id", Forms: wire.Forms{FromForm: "chop 2"}}}}
	if _, err = c.Link(t.Context(), link); err == nil || !strings.Contains(err.Error(), "parcels:label: step 1 of the form: it is none of") {
		t.Errorf("an unknown step gives %v", err)
	}
	link.Pairs[0].FromForm = " Drop 2,integer"
	_, err = c.Link(t.Context(), link)
	must(t, err)
	if first := route("parcels", "customers"); first.Hops[0].FromForm != "drop 2, integer" || *first.Rows != 50 || !first.RowsExact {
		t.Errorf("with a curator's form, the route is %+v", first)
	}

	for format, said := range map[string]string{"dbt": "# Left out", "dbml": "// Left out", "sql": "-- Left out", "mermaid": "as a whole number"} {
		document, err := c.Export(t.Context(), format, client.ExportOptions{})
		if must(t, err); strings.Count(document.Text, said) != 2 || strings.Contains(document.Text, "relationships") || (len(document.Warnings) == 0) != (format == "mermaid") {
			t.Errorf("%s is %s, with the warnings %q", format, document.Text, document.Warnings)
		}
	}

	disclosed, err := c.Disclosure(t.Context())
	must(t, err)
	at := slices.IndexFunc(disclosed.Results, func(c wire.DisclosedColumn) bool { return c.Column.Column == "customer" })
	if forms := disclosed.Results[at].Forms; len(forms) != 1 || forms[0].Form != "drop 5, integer" || forms[0].Hashes == 0 {
		t.Errorf("the forms that are disclosed are %+v", forms)
	}
}
