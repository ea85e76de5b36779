package logs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/json"
	"aurum/profile/source/sourcetest"
)

func read(t testing.TB, text string, reading config.Reading) (sourcetest.Table, source.Schema) {
	table, schema, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		return scan(t.Context(), strings.NewReader(text), reading, nil, emit)
	})
	if err != nil {
		t.Fatal(err)
	}
	return table, schema
}

// log writes 60 records by the forms in turn. In them # is the record's number, and @ a word that varies.
func log(forms ...string) string {
	var text strings.Builder
	for i := range 60 {
		text.WriteString(strings.NewReplacer("#", fmt.Sprintf("%02d", i), "@", []string{"oak", "elm", "ash", "fir", "yew", "box", "bay"}[i%7]).Replace(forms[i%len(forms)]) + "\n")
	}
	return text.String()
}

func record(table sourcetest.Table, row int) string {
	var cells []string
	for i, cell := range table.Rows[row] {
		if cell != "" {
			cells = append(cells, table.Columns[i]+"="+cell)
		}
	}
	return strings.Join(cells, "|")
}

func TestRecordsAndFieldsAreFound(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{log(`10.0.0.1 - u# [10/Oct/2024:13:55:# -0700] "GET /a?b=# HTTP/1.1" 200 2326 "-" "Mozilla/5.0 (X11; @)"`),
			"client=10.0.0.1|user=u10|time=2024-10-10 20:55:10|method=GET|path=/a?b=10|protocol=HTTP/1.1|status=200|bytes=2326|user_agent=Mozilla/5.0 (X11; fir)"},
		{log(`::1 - - [10/Oct/2024:13:55:# +0000] "\x16\x03" 400 -`), `client=::1|time=2024-10-10 13:55:10|request=\x16\x03|status=400`},
		{log(`ts=2024-03-01T10:00:#Z level=info msg="a \"b\" @" user=U#`, `level=warn late=# msg=x`), `ts=2024-03-01T10:00:10Z|level=info|msg=a "b" fir|user=U10`},
		{log(`Mar  1 10:00:# web1 sshd[4#]: Accepted key for @ from 10.0.0.# port 22`, `Mar  1 10:00:# web1 kernel: eth0 is up`),
			"time=Mar  1 10:00:10|host=web1|program=sshd|pid=410|message=Accepted key for fir from 10.0.0.10 port 22|from=10.0.0.10|port=22"},
		{log(`<34>1 2024-03-01T10:00:#Z web1 su - ID47 - failed for @`), "priority=34|time=2024-03-01T10:00:10Z|host=web1|program=su|message_id=ID47|message=failed for fir"},
		{log("[2024-03-01 10:#:07] request 1# from U#\n  took 7# ms, status 200"), "time=2024-03-01 10:10:07|request=110|from=U10|took=710|status=200"},
		{log("2024-03-01 10:00:#,123 INFO  [pool 1] c.x.Shop - user U# logged in", "2024-03-01 10:00:#,123 WARN  [main] c.x.Pay - order 5# was paid by card"),
			"time=2024-03-01 10:00:10.123|level=INFO|field_3=pool 1|field_4=c.x.Shop|message=user U10 logged in|user=U10"},
		{log("2024-03-01 10:00:# ERROR @ failed\nTraceback (most recent call last):\n  File x\nValueError: no", "2024-03-01 10:00:# INFO all is well with @"),
			"time=2024-03-01 10:00:10|level=ERROR|message=fir failed|details=Traceback (most recent call last):\n  File x\nValueError: no"},
		{log("Order: A#\nCustomer: C#\nNote: ring @ twice\n-----", "Order: A#\nCustomer: C#\nNote: @\n-----"), "order=A10|customer=C10|note=ring fir twice"},
		{log("Start: 2024-03-01  9:00:#\nRun: get @ -y\nBy: U#\nEnd: 2024-03-01  10:00:#\n", "Start: 2024-03-01  9:00:#\nRun: @\nEnd: 2024-03-01  10:00:#\n"),
			"start=2024-03-01 09:00:10|run=get fir -y|by=U10|end=2024-03-01 10:00:10"},
		{log("17000000#|@|U#|a b", "17000000#|@|U#|c d e"), "field_1=1700000010|field_2=fir|field_3=U10|message=a b"},
		{log("\x1b[32mINFO\x1b[0m: job=J# @ done", "WARN: job=J# is late again"), "level=INFO|job=J10|message=fir done"},
		{log("the @ is tall", "the @ is tall", "an @ fell over there", "@ grows", "the @ is old"), "message=the fir is tall"},
	} {
		table, schema := read(t, c.text, config.Reading{})
		if len(table.Rows) != 60 || schema.LeftOut != nil || record(table, 10) != c.want {
			t.Errorf("%.100q: %d rows, left out %v\n got %s\nwant %s", c.text, len(table.Rows), schema.LeftOut, record(table, min(10, len(table.Rows)-1)), c.want)
		}
	}
}

func TestLinesThatFitNothingAreCounted(t *testing.T) {
	text := "a banner\n" + log("2024-03-01 10:00:# paid P#") + "noise\n2024-03-01 11:00:00 stopping now\n"
	table, schema := read(t, text, config.Reading{})
	if got := fmt.Sprint(schema.LeftOut); got != "[{unmatched 2 [{ 1} { 62}]}]" || record(table, 60) != "time=2024-03-01 11:00:00|message=stopping now" || !schema.DoubtfulNames {
		t.Errorf("%s; %s", got, record(table, 60))
	}
	if table, schema = read(t, text, config.Reading{Keep: []string{config.Unmatched}}); len(table.Rows) != 63 || schema.LeftOut != nil {
		t.Errorf("kept: %d rows, %v", len(table.Rows), schema.LeftOut)
	}
}

func TestOneSensitiveValueInFreeTextIsSeen(t *testing.T) {
	for line, want := range map[string]string{
		"all is well": "", "call 123-45-6789.": "national ids", "paid with 4111 1111 1111 1111 today": "card numbers", "to DE89370400440532013000": "bank accounts",
		"rang +4930123456": "phone numbers", "sent Bearer abcdefghijklmnopqrstuvwx": "passwords or secrets", "at postgres://a:b@db/x": "passwords or secrets",
		"GET /in?password=x": "[password]", "at 2024-03-01 from 192.168.100.200, id 1700000000000": "",
	} {
		_, schema := read(t, log("2024-03-01 10:00:# INFO @ is up", "2024-03-01 10:00:# INFO so is the @")+"2024-03-01 11:00:00 INFO "+line, config.Reading{})
		from := schema.Columns[schema.Index(messageColumn)].Provenance
		if got := from.Sensitive + strings.TrimSuffix(fmt.Sprint(from.Fields), "[]"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func over(folder string) *files.Source {
	return files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{}, json.Format(config.Reading{}))}})
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		folder := t.TempDir()
		fixture := sourcetest.Folder(t, over(folder), folder, ".log", func(table sourcetest.Table) (text []byte) {
			for _, row := range table.Rows {
				for i, cell := range row {
					text = fmt.Appendf(text, "%s=%s ", table.Columns[i], strconv.Quote(cell))
				}
				text = append(text, '\n')
			}
			return text
		})
		fixture.Schemaless, fixture.PlainNames = true, true
		return fixture
	})
}

func TestALogThatGrowsIsReadAsItWasOpened(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"app.log.1": log("n=# tree=@"), "json.log": log(`{"n":1#}`), "blog.txt": "x", "catalog": "x"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	src := over(folder)
	listed := sourcetest.List(t, src)
	for name, table := range listed {
		rows := 0
		schema, err := src.Scan(t.Context(), table, source.ScanOptions{}, func(batch *source.Batch) error {
			rows += batch.Rows
			return os.Truncate(filepath.Join(folder, name), table.Bytes+10)
		})
		if err != nil || rows != 60 || schema.Index("n") != 0 || len(listed) != 2 {
			t.Errorf("%s of %d: %d rows, %v", name, len(listed), rows, err)
		}
	}
}

func FuzzLogs(f *testing.F) {
	f.Add(log("[2024-03-01 10:#:07] request 1# from U#\n  took 7# ms")[:400])
	f.Add("a=1 b=\"x\"\nc=2 d=3 e\n")
	f.Add("Id: 1\nBy: x y\n\nId: 2\nBy: z\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, schema, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
			return scan(t.Context(), strings.NewReader(text), config.Reading{Encoding: "utf-8"}, nil, emit)
		})
		if names := slices.Compact(slices.Sorted(slices.Values(table.Columns))); err == nil && (len(names) != len(schema.Columns) || len(table.Rows) > strings.Count(text, "\n")+1) {
			t.Errorf("%q gave %v", text, table)
		}
	})
}

func BenchmarkLogs(b *testing.B) {
	for name, form := range map[string]string{
		"access":  `10.0.0.1 - u# [10/Oct/2024:13:55:# -0700] "GET /a?b=# HTTP/1.1" 200 2326 "-" "Mozilla/5.0 (X11; @)"`,
		"learned": "[2024-03-01 10:#:07] request 1# from U#\n  took 7# ms, status 200",
	} {
		for _, times := range []int{200, 2000} {
			text := strings.Repeat(log(form), times)
			b.Run(fmt.Sprint(name, "/", 60*times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, err := scan(b.Context(), strings.NewReader(text), config.Reading{}, nil, func(batch *source.Batch) error { batch.Release(); return nil }); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
