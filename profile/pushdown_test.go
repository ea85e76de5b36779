package profile_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"math/big"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/ncruces/go-sqlite3"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

// scanOnly hides a source's Select, and the versions of its tables.
type scanOnly struct{ source.Source }

func (s scanOnly) List(ctx context.Context) (source.Listing, error) {
	listing, err := s.Source.List(ctx)
	for i := range listing.Tables {
		listing.Tables[i].Version = ""
	}
	return listing, err
}

// operand converts a cell as the SQL engine does.
func operand(cell string, column catalog.Column) any {
	if whole, err := strconv.ParseInt(cell, 10, 64); err == nil && column.Type.Numeric() {
		return whole
	}
	if number, err := strconv.ParseFloat(cell, 64); err == nil && column.Type.Numeric() {
		return number
	}
	return cell
}

// passes compares as SQLite does: numbers exactly, and before all text.
func passes(cell any, filter source.Filter) bool {
	exact := func(value any) *big.Float {
		if whole, ok := value.(int64); ok {
			return new(big.Float).SetInt64(whole)
		}
		return big.NewFloat(value.(float64))
	}
	a, aText := cell.(string)
	b, bText := filter.Value.(string)
	order := -1
	switch {
	case aText && bText:
		order = cmp.Compare(a, b)
	case aText:
		order = 1
	case !bText:
		order = exact(cell).Cmp(exact(filter.Value))
	}
	return strings.Contains(string(filter.Op), [...]string{"<", "=", ">"}[order+1])
}

// checkPushdown compares every column with each of its values in every way, and names the columns that the source must filter on.
func checkPushdown(t *testing.T, store *profile.Store, src profile.Source, table, pushed string) {
	t.Helper()
	rows := rowsOf(t, store, src, table)
	scanned := rowsOf(t, store, profile.Source{Name: src.Name, Source: scanOnly{src.Source}}, table)
	read := func(from *profile.Rows, column string, filters ...source.Filter) []string {
		all, err := readRows(t, from, source.Selection{Columns: []string{column}, Filters: filters})
		must(t, err)
		return slices.Sorted(slices.Values(slices.Concat(all...)))
	}
	var narrowed []string
	for _, column := range rows.Columns {
		all := read(rows, column.Name)
		blank := func(cell string) bool { return cell == "" || cell == null }
		if plain := read(scanned, column.Name); len(plain) != len(all) || !slices.Equal(slices.DeleteFunc(plain, blank), slices.DeleteFunc(slices.Clone(all), blank)) {
			t.Errorf("%s: selected %q, scanned %q", column.Name, all, plain)
		}
		fewest := len(all)
		for _, cell := range slices.Compact(slices.Clone(all)) {
			for _, op := range []source.Op{source.Equal, source.Less, source.AtMost, source.Greater, source.AtLeast} {
				filter := source.Filter{Column: column.Name, Op: op, Value: operand(cell, column), Temporal: column.Type.Temporal()}
				fails := func(cell string) bool { return cell == null || !passes(operand(cell, column), filter) }
				got := read(rows, column.Name, filter)
				fewest = min(fewest, len(got))
				if got, want := slices.DeleteFunc(got, fails), slices.DeleteFunc(slices.Clone(all), fails); !slices.Equal(got, want) {
					t.Errorf("%v: got %q, want %q", filter, got, want)
				}
			}
		}
		if fewest < len(all) {
			narrowed = append(narrowed, column.Name)
		}
	}
	for name := range strings.FieldsSeq(pushed) {
		if !slices.Contains(narrowed, name) {
			t.Errorf("no filter on %s was pushed", name)
		}
	}
	wantRows(t, rows, "", make([]string, rows.Count)...)
}

// checkChanges needs a table t whose columns are id, word and typed, and perhaps others.
func checkChanges(t *testing.T, rows *profile.Rows, exec func(string)) {
	t.Helper()
	wantRows(t, rows, "word", "a", "B ", "", "N/A", null, `é😀'\?`)
	exec("UPDATE t SET typed = 'soon' WHERE id = 1")
	wantRows(t, rows, "typed|id", "soon|1", "1234|2", "∅|3", "∅|4", "∅|5", "7|9007199254740993")
	exec("UPDATE t SET typed = '1.234,5' WHERE id = 1")
	exec("ALTER TABLE t RENAME COLUMN word TO other")
	for _, column := range []string{"word", "typed"} {
		if got, err := readRows(t, rows, source.Selection{Columns: []string{column}}); len(got) > 0 || !errors.Is(err, profile.ErrOutdated) {
			t.Errorf("%s: got %q, %v", column, got, err)
		}
	}
}

func serverDatabase(t *testing.T, variable string) (server *url.URL, name string) {
	server, err := url.Parse(sourcetest.Server(t, variable))
	must(t, err)
	return server, "aurum_" + strings.ToLower(rand.Text())
}

func TestPushdownToPostgreSQL(t *testing.T) {
	t.Parallel()
	address, name := serverDatabase(t, "AURUM_TEST_POSTGRES")
	connect := func() func(string) {
		conn, err := pgconn.Connect(t.Context(), address.String())
		must(t, err)
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return func(statement string) { must(t, conn.Exec(context.Background(), statement).Close()) }
	}
	root := connect()
	root("CREATE DATABASE " + name + " ENCODING 'UTF8' TEMPLATE template0")
	t.Cleanup(func() { root("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	exec := connect()
	exec(`CREATE TABLE t (id int8 PRIMARY KEY, word text, typed text, "f""4" float4, n numeric, day date, at timestamptz, u uuid, list int[]);
		INSERT INTO t VALUES (1, 'a', '1,234.5', 0.1, 0.30000000000000000001, '2024-01-01', '2024-01-01 23:30-02', gen_random_uuid(), '{1,2}'),
		(2, 'B ', '1,234', 'NaN', 0.3, '2024-01-02', '2024-01-02 00:00Z', gen_random_uuid(), '{3}'),
		(3, '', '', '-Infinity', 9007199254740993.5, 'infinity', '2024-01-01 00:00:00.5Z', NULL, '{}'),
		(4, 'N/A', 'N/A', 16777217, -5, NULL, '-infinity', NULL, NULL), (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
		(9007199254740993, 'é😀''\?', '7', 0, 0, NULL, NULL, NULL, NULL)`)
	store, src := profiled(t, config.Source{URL: address.String()})
	exec("UPDATE t SET day = '0044-03-15 BC', at = '10000-01-01Z' WHERE id = 5; CLUSTER t USING t_pkey")
	checkPushdown(t, store, src, "public.t", `id word f"4 n day at u`)
	checkChanges(t, rowsOf(t, store, src, "public.t"), func(statement string) { exec(statement + "; CLUSTER t USING t_pkey") })
}

func TestPushdownToMySQL(t *testing.T) {
	t.Parallel()
	address, name := serverDatabase(t, "AURUM_TEST_MYSQL")
	settings := mysql.NewConfig()
	settings.Net, settings.Addr, settings.User, settings.MultiStatements = "tcp", address.Host, address.User.Username(), true
	settings.Passwd, _ = address.User.Password()
	connector, err := mysql.NewConnector(settings)
	must(t, err)
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	exec := func(statement string) { _, err := db.ExecContext(context.Background(), statement); must(t, err) }
	exec("SET sql_mode = 'ANSI_QUOTES'; CREATE DATABASE " + name + " CHARACTER SET utf8mb4; USE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name); must(t, db.Close()) })
	exec(`CREATE TABLE t (id bigint unsigned PRIMARY KEY, word varchar(9), typed text, f float, n decimal(40,20), at datetime(1),
			latin varchar(9) CHARACTER SET latin1, "why?" int, flag boolean, y year);
		INSERT INTO t VALUES (1, 'a', '1,234.5', 0.1, 0.30000000000000000001, '2024-01-01 23:30', '€', 1, 1, 2024),
		(2, 'B ', '1,234', 16777217, 0.3, '2024-01-02', 'ÿ', 2, 0, 1950), (3, '', '', 0, 9007199254740993.5, '2024-01-01 00:00:00.5', 'Z', 3, 0, 0),
		(4, 'N/A', 'N/A', -1, -5, NULL, 'a', 4, 1, NULL), (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
		(9007199254740993, 'é😀''\\?', '7', 0, 0, NULL, NULL, NULL, NULL, NULL)`)
	address.Path = "/" + name
	store, src := profiled(t, config.Source{URL: address.String()})
	exec("UPDATE t SET at = '0000-00-00' WHERE id = 5; UPDATE t SET at = '2024-01-00' WHERE id = 4")
	checkPushdown(t, store, src, "t", "id word f n at latin")
	checkChanges(t, rowsOf(t, store, src, "t"), exec)
}

func TestPushdownToSQLiteInAFolder(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	conn, err := sqlite3.Open(filepath.Join(folder, "shop.db"))
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	exec := func(statement string) { must(t, conn.Exec(statement)) }
	exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, word TEXT COLLATE NOCASE, typed TEXT, loose, mixed NUMERIC, day DATE, comma);
		INSERT INTO t VALUES (1, 'a', '1,234.5', 0.1, 12, '2024-01-01T23:30-02:00', '1,5'), (2, 'B ', '1,234', '5', 'x', '2024-01-02', 2),
		(3, '', '', 7, 1.5, NULL, '1.234'), (4, 'N/A', 'N/A', ' 3', 'X', NULL, NULL), (5, NULL, NULL, NULL, NULL, NULL, NULL),
		(9007199254740993, 'é😀''\?', '7', -1, NULL, NULL, NULL)`)
	store, src := profiled(t, config.Source{Path: folder, Limits: config.Limits{RowsPerSecond: 1 << 30}})
	table := store.Entries()[0].Table
	checkPushdown(t, store, src, table, "id word loose mixed")
	checkChanges(t, rowsOf(t, store, src, table), exec)
}

func TestPushdownToMongoDB(t *testing.T) {
	t.Parallel()
	address, name := serverDatabase(t, "AURUM_TEST_MONGODB")
	client, err := mongo.Connect(options.Client().ApplyURI(address.String()))
	must(t, err)
	db := client.Database(name)
	t.Cleanup(func() { must(t, db.Drop(context.Background())); must(t, client.Disconnect(context.Background())) })
	insert := func(documents ...any) { _, err := db.Collection("t").InsertMany(t.Context(), documents); must(t, err) }
	day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	insert(
		bson.M{"n": 1, "word": "a", "at": day, "in": bson.M{"x": 1}, "list": bson.A{bson.M{"k": 1}, bson.A{bson.M{"k": 2}}}, "a.b": 1, " padded": 5},
		bson.M{"n": "5", "word": "", "at": "2024-01-01T23:30:00-02:00", "in": bson.M{"x": 2}, "list": bson.M{"k": 3}},
		bson.M{"n": 0.1, "word": "N/A", "at": day.Add(50 * time.Hour), "$odd": 1},
		bson.M{"n": int64(9007199254740993), "word": 12}, bson.M{"word": nil}, bson.M{"word": "$n"},
	)
	address.Path = "/" + name
	store, src := profiled(t, config.Source{URL: address.String()})
	checkPushdown(t, store, src, "t", "_id n word at")
	rows := rowsOf(t, store, src, "t")
	wantRows(t, rows, "word|in.x|list.k", "a|1|[1,2]", "|2|[3]", "N/A|∅|∅", "12|∅|∅", "∅|∅|∅", "$n|∅|∅")
	wantRows(t, rows, "padded|a.b", "5|1", "∅|∅", "∅|∅", "∅|∅", "∅|∅", "∅|∅")
}
