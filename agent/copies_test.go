package agent_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	"github.com/hamba/avro/v2/ocf"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/klauspost/compress/zstd"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/ncruces/go-sqlite3"
	"github.com/parquet-go/parquet-go"
	_ "github.com/trinodb/trino-go-client/trino"
	"github.com/xuri/excelize/v2"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"aurum/agent/client"
	"aurum/config"
	"aurum/federation/memnet"
	"aurum/profile/source/sourcetest"
)

// account is a row of the dataset, in each format's own types.
type account struct {
	ID       int64     `json:"id" xml:"id,attr" parquet:"id" avro:"id" bson:"id"`
	Postcode string    `json:"postcode" xml:"postcode" parquet:"postcode" avro:"postcode" bson:"postcode"`
	City     string    `json:"city" xml:"city" parquet:"city" avro:"city" bson:"city"`
	Balance  float64   `json:"balance" xml:"balance" parquet:"balance" avro:"balance" bson:"balance"`
	Active   bool      `json:"active" xml:"active" parquet:"active" avro:"active" bson:"active"`
	Seen     time.Time `json:"seen" xml:"seen" parquet:"seen,timestamp(millisecond)" avro:"seen" bson:"seen"`
}

var accountColumns = []string{"id", "postcode", "city", "balance", "active", "seen"}

func accounts() (rows []account) {
	for i := range 60 {
		rows = append(rows, account{
			int64(101 + 3*i), fmt.Sprintf("%05d", 37*i), []string{"Zürich", "São Paulo", "東京"}[i%3], 1000 + 37.25*float64(i), i%2 == 0,
			time.Date(2024, 1, 1+i, i%4, i%2*30, 0, 0, time.UTC),
		})
	}
	return rows
}

func accountsAsText(separator rune, rows []account) []byte {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	writer.Comma = separator
	_ = writer.Write(accountColumns)
	for _, a := range rows {
		_ = writer.Write([]string{fmt.Sprint(a.ID), a.Postcode, a.City, fmt.Sprintf("%.2f", a.Balance), strconv.FormatBool(a.Active), a.Seen.Format(time.DateTime)})
	}
	writer.Flush()
	return text.Bytes()
}

// accountsAsSQL returns the statements that store the dataset, with a dialect's type and literal for a time.
func accountsAsSQL(table, timeType, timeLiteral string) []string {
	var rows []string
	for _, a := range accounts() {
		rows = append(rows, fmt.Sprintf("(%d, '%s', '%s', %.2f, %t, %s'%s')", a.ID, a.Postcode, a.City, a.Balance, a.Active, timeLiteral, a.Seen.Format(time.DateTime)))
	}
	return []string{
		"CREATE TABLE " + table + " (id BIGINT, postcode VARCHAR(9), city VARCHAR(30), balance DECIMAL(12, 2), active BOOLEAN, seen " + timeType + ")",
		"INSERT INTO " + table + " VALUES " + strings.Join(rows, ", "),
	}
}

func accountFiles(t *testing.T) map[string][]byte {
	rows, plain := accounts(), accountsAsText(',', accounts())
	var lines, gzipped, zipped, columnar, avro bytes.Buffer
	packer, archive := gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	must(packer.Write(plain))
	must(must(archive.Create("accounts.csv")).Write(plain))
	check(t, packer.Close())
	check(t, archive.Close())
	check(t, parquet.Write(&columnar, rows))
	encoder := must(ocf.NewEncoder(`{"type": "record", "name": "account", "fields": [{"name": "id", "type": "long"},
		{"name": "postcode", "type": "string"}, {"name": "city", "type": "string"}, {"name": "balance", "type": "double"},
		{"name": "active", "type": "boolean"}, {"name": "seen", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}`, &avro))
	base := excelize.NewFile()
	check(t, base.SetSheetRow("Sheet1", "A1", &accountColumns))
	for i, a := range rows {
		check(t, json.NewEncoder(&lines).Encode(a))
		check(t, encoder.Encode(a))
		check(t, base.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{a.ID, a.Postcode, a.City, a.Balance, a.Active, a.Seen}))
	}
	check(t, encoder.Close())
	return map[string][]byte{
		"a.csv": plain, "a.tsv": accountsAsText('\t', rows), "a.csv.gz": gzipped.Bytes(), "a.zip": zipped.Bytes(),
		"a.json": must(json.Marshal(map[string]any{"data": rows})), "a.jsonl.zst": must(zstd.NewWriter(nil)).EncodeAll(lines.Bytes(), nil),
		"a.xml": fmt.Appendf(nil, "<accounts>%s</accounts>", must(xml.Marshal(rows))), "a.parquet": columnar.Bytes(), "a.avro": avro.Bytes(),
		"a.xlsx": must(base.WriteToBuffer()).Bytes(), "parts/part-0.csv": accountsAsText(',', rows[:25]), "parts/part-1.csv": accountsAsText(',', rows[25:]),
	}
}

// The files above hold this many tables.
const accountTables = 11

func execute(t *testing.T, driver, address string, statements ...string) {
	db := must(sql.Open(driver, address))
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
}

// homes stores the dataset in each kind of server, and returns the source's URL and how many copies it holds.
var homes = map[string]func(t *testing.T, server *url.URL, name string) (string, int){
	"AURUM_TEST_POSTGRES": func(t *testing.T, server *url.URL, name string) (string, int) {
		admin := server.String()
		execute(t, "pgx", admin, "CREATE DATABASE "+name)
		t.Cleanup(func() { execute(t, "pgx", admin, "DROP DATABASE "+name+" WITH (FORCE)") })
		server.Path = name
		execute(t, "pgx", server.String(), accountsAsSQL("accounts", "TIMESTAMP", "")...)
		return server.String(), 1
	},
	"AURUM_TEST_MYSQL": func(t *testing.T, server *url.URL, name string) (string, int) {
		admin := fmt.Sprintf("%s@tcp(%s)/", server.User, server.Host)
		execute(t, "mysql", admin, append([]string{"CREATE DATABASE " + name}, accountsAsSQL(name+".accounts", "DATETIME", "")...)...)
		t.Cleanup(func() { execute(t, "mysql", admin, "DROP DATABASE "+name) })
		server.Path = name
		return server.String(), 1
	},
	"AURUM_TEST_MONGODB": func(t *testing.T, server *url.URL, name string) (string, int) {
		db := must(mongo.Connect(options.Client().ApplyURI(server.String()))).Database(name)
		t.Cleanup(func() {
			check(t, db.Drop(context.Background()))
			check(t, db.Client().Disconnect(context.Background()))
		})
		must(db.Collection("accounts").InsertMany(t.Context(), accounts()))
		server.Path = name
		return server.String(), 1
	},
	"AURUM_TEST_S3": func(t *testing.T, server *url.URL, name string) (string, int) {
		store := must(minio.New(server.Host, &minio.Options{Creds: credentials.NewEnvAWS()}))
		check(t, store.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}))
		for key, content := range accountFiles(t) {
			must(store.PutObject(t.Context(), name, key, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{}))
		}
		return "s3://" + name + "?endpoint=" + url.QueryEscape(server.String()), accountTables
	},
	"AURUM_TEST_TRINO": func(t *testing.T, server *url.URL, name string) (string, int) {
		admin := "http://test@" + server.Host + "?catalog=memory"
		execute(t, "trino", admin, append([]string{"CREATE SCHEMA " + name}, accountsAsSQL(name+".accounts", "TIMESTAMP", "TIMESTAMP ")...)...)
		return "trino://test@" + server.Host + "/memory/" + name, 1
	},
}

func TestCopiesAgreeInFilesDatabasesS3AndTrino(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, content := range accountFiles(t) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	db := must(sqlite3.Open(filepath.Join(folder, "a.db")))
	check(t, db.Exec(strings.Join(accountsAsSQL("accounts", "DATETIME", ""), ";")))
	check(t, db.Close())

	compare := func(t *testing.T, copies int, sources ...config.Source) {
		s := newSite(t, "one", memnet.Host{}, nil, folder)
		s.config.Federation, s.config.Sources = nil, append(s.config.Sources, sources...)
		s.start().ready(1)
		if tables := must(s.Tables(t.Context())); len(tables.Results) != copies || len(tables.Problems) > 0 {
			t.Fatalf("want %d tables: %+v", copies, tables)
		}
		twins := map[string][]string{}
		must(s.Edges(t.Context(), client.EdgeFilter{Kinds: []string{"jaccard"}}, func(edge client.EdgeItem) error {
			if edge.Weight == 1 && edge.From.Column == edge.To.Column {
				twins[edge.From.Column] = append(twins[edge.From.Column], edge.From.Table+" = "+edge.To.Table)
			}
			return nil
		}))
		for _, column := range accountColumns {
			if len(twins[column]) != copies*(copies-1)/2 {
				t.Errorf("%s is not the same in all %d copies, but only in %q", column, copies, twins[column])
			}
		}
	}
	compare(t, accountTables+1)
	for variable, store := range homes {
		t.Run(variable, func(t *testing.T) {
			address, copies := store(t, must(url.Parse(sourcetest.Server(t, variable))), "copies"+strings.ToLower(rand.Text()))
			compare(t, accountTables+1+copies, config.Source{Name: "server", URL: address})
		})
	}
}
