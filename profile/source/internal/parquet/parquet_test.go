package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

func write[T any](t testing.TB, rows []T, options ...pq.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := pq.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func writeRows(t testing.TB, schema *pq.Schema, rows []pq.Row) []byte {
	t.Helper()
	var file bytes.Buffer
	w := pq.NewWriter(&file, schema)
	if _, err := w.WriteRows(rows); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(t testing.TB, file []byte) (map[string]string, source.Schema, error) {
	return sourcetest.Columns(func(emit source.Emit) (source.Schema, error) {
		return scan(t.Context(), bytes.NewReader(file), int64(len(file)), source.ScanOptions{}, emit)
	})
}

func expect(t *testing.T, file []byte, want map[string]string) source.Schema {
	t.Helper()
	got, schema, err := read(t, file)
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("error %v\ngot  %.200q\nwant %.200q", err, got, want)
	}
	return schema
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		dir := t.TempDir()
		return sourcetest.Folder(t, files.New(files.Disk{Path: dir}, files.Options{Formats: []files.Format{Format(config.Reading{})}}), dir, ".parquet", func(table sourcetest.Table) []byte {
			var fields []reflect.StructField
			for i, name := range table.Columns {
				tag := reflect.StructTag(fmt.Sprintf("parquet:%q", name))
				fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[string](), Tag: tag})
			}
			rows := make([]pq.Row, len(table.Rows))
			for i, cells := range table.Rows {
				for column, cell := range cells {
					rows[i] = append(rows[i], pq.ValueOf(cell).Level(0, 0, column))
				}
			}
			return writeRows(t, pq.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()), rows)
		})
	})
}

func TestTypes(t *testing.T) {
	fixed := func(raw string) pq.Value { return pq.FixedLenByteArrayValue([]byte(raw)) }
	for _, test := range []struct {
		node  pq.Node
		value pq.Value
		want  string
		hint  source.Hint
	}{
		{pq.Uint(32), pq.Int32Value(-1), "4294967295", source.HintNumber},
		{pq.Uint(64), pq.Int64Value(-1), "18446744073709551615", source.HintNumber},
		{pq.Int(8), pq.Int32Value(-8), "-8", source.HintNumber},
		{pq.Leaf(pq.FloatType), pq.FloatValue(1.1), "1.1", source.HintNumber},
		{pq.Leaf(pq.DoubleType), pq.DoubleValue(math.NaN()), "NaN", source.HintNumber},
		{pq.Decimal(3, 9, pq.Int32Type), pq.Int32Value(-5), "-0.005", source.HintNumber},
		{pq.Decimal(2, 22, pq.FixedLenByteArrayType(10)), fixed("\x00\x01" + strings.Repeat("\x00", 8)), "184467440737095516.16", source.HintNumber},
		{pq.Date(), pq.Int32Value(-1), "1969-12-31", source.HintNone},
		{pq.Time(pq.Millisecond), pq.Int32Value(47_100_000), "13:05:00", source.HintNone},
		{pq.Timestamp(pq.Millisecond), pq.Int64Value(-1), "1969-12-31 23:59:59.999", source.HintNone},
		{pq.Timestamp(pq.Nanosecond), pq.Int64Value(1), "1970-01-01 00:00:00.000000001", source.HintNone},
		{pq.Leaf(pq.Int96Type), pq.Int96Value(deprecated.Int96{1e9, 0, julianEpoch + 1}), "1970-01-02 00:00:01", source.HintNone},
		{pq.UUID(), fixed("0123456789abcdef"), "30313233-3435-3637-3839-616263646566", source.HintNone},
		{pq.Enum(), pq.ValueOf("RED"), "RED", source.HintText},
		{pq.JSON(), pq.ValueOf(`{"a":1}`), `{"a":1}`, source.HintText},
		{pq.Leaf(pq.ByteArrayType), pq.ValueOf("größe"), "größe", source.HintNone},
		{pq.Leaf(pq.ByteArrayType), pq.ValueOf("\xff"), "\xff", source.HintBinary},
		{pq.String(), pq.ValueOf("a\xff"), "a\uFFFD", source.HintText},
	} {
		file := writeRows(t, pq.NewSchema("t", pq.Group{"v": test.node}), []pq.Row{{test.value.Level(0, 0, 0)}})
		schema := expect(t, file, map[string]string{"v": test.want})
		if schema.Columns[0].Hint != test.hint || (len(schema.Warnings) > 0) != strings.Contains(test.want, "\uFFFD") {
			t.Errorf("%q has the schema %v", test.want, schema)
		}
	}
}

type encoded struct {
	Delta  int64   `parquet:"delta,delta"`
	Narrow int32   `parquet:"narrow,delta"`
	Split  float64 `parquet:"split,split"`
	Prefix string  `parquet:"prefix,delta"`
	Word   string  `parquet:"word,dict"`
	Flag   *bool   `parquet:"flag"`
	List   []int32 `parquet:"list,list"`
}

func encodedRows(count int) (rows []encoded, want map[string]string) {
	cells := map[string][]string{}
	for i := range count {
		row := encoded{int64(i) * 0x5851f42d4c957f2d, int32(i) * 0x7fffff01, float64(i) / 8, fmt.Sprint("item ", i), fmt.Sprint("w", i%7), nil, nil}
		var flag, list any = "", ""
		if i%3 > 0 {
			row.Flag, row.List, flag, list = new(i%2 == 0), []int32{int32(i), 7}, i%2 == 0, fmt.Sprint(i, ",7")
		}
		for name, cell := range map[string]any{
			"delta": row.Delta, "narrow": row.Narrow, "split": row.Split, "prefix": row.Prefix, "word": row.Word, "flag": flag, "list": list,
		} {
			cells[name] = append(cells[name], fmt.Sprint(cell))
		}
		rows = append(rows, row)
	}
	want = map[string]string{}
	for name, column := range cells {
		want[name] = strings.Join(column, "|")
	}
	return rows, want
}

func TestCodecsAndEncodings(t *testing.T) {
	rows, want := encodedRows(3000)
	for _, codec := range []compress.Codec{&pq.Uncompressed, &pq.Snappy, &pq.Gzip, &pq.Brotli, &pq.Zstd, &pq.Lz4Raw} {
		for version := 1; version <= 2; version++ {
			t.Run(fmt.Sprint(codec, version), func(t *testing.T) {
				expect(t, write(t, rows, pq.Compression(codec), pq.DataPageVersion(version), pq.PageBufferSize(2000), pq.MaxRowsPerRowGroup(1700)), want)
			})
		}
	}
}

func TestConcurrentScanReadsEveryGroup(t *testing.T) {
	rows, _ := encodedRows(1000)
	file := write(t, rows, pq.MaxRowsPerRowGroup(90))
	var count atomic.Int64
	_, err := scan(t.Context(), bytes.NewReader(file), int64(len(file)), source.ScanOptions{Concurrent: true}, func(batch *source.Batch) error {
		count.Add(int64(batch.Rows))
		return nil
	})
	if err != nil || count.Load() != 1000 {
		t.Errorf("%d rows, error %v", count.Load(), err)
	}
}

type line struct {
	Code string   `parquet:"code"`
	Tags []string `parquet:"tags,list"`
}

type order struct {
	First *line                       `parquet:"first"`
	Lines []line                      `parquet:"lines,list"`
	Sizes map[string]map[string]int32 `parquet:"sizes"`
}

func orders() []order {
	return []order{
		{&line{"a", nil}, []line{{"b", []string{"x", "y"}}, {"c", []string{"z"}}}, map[string]map[string]int32{"box": {"w": 1, "h": 2}, "bag": {}}},
		{},
		{Sizes: map[string]map[string]int32{"box": {"h": 3}, "can": {"w": 4}}},
	}
}

func TestNesting(t *testing.T) {
	expect(t, write(t, orders()), map[string]string{
		"first.code": "a||", "first.tags": "||", "lines.code": "b,c||", "lines.tags": "x,y,z||",
		"sizes.box.w": "1||", "sizes.box.h": "2||3", "sizes.can.w": "||4",
	})
}

func TestMapsWithManyKeysAreKeyAndValue(t *testing.T) {
	type row struct {
		M map[string]int32 `parquet:"m"`
	}
	var rows []row
	var numbers []string
	for i := range MaxMapKeys + 1 {
		rows, numbers = append(rows, row{map[string]int32{fmt.Sprint(i): int32(i)}}), append(numbers, fmt.Sprint(i))
	}
	all := strings.Join(numbers, "|")
	expect(t, write(t, rows, pq.MaxRowsPerRowGroup(30)), map[string]string{"m.key": all, "m.value": all})
	if got, _, err := read(t, write(t, rows[:MaxMapKeys])); err != nil || len(got) != MaxMapKeys {
		t.Errorf("%d columns, error %v", len(got), err)
	}
}

func withFooter(footer []byte) []byte {
	return slices.Concat([]byte(magic), footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
}

func TestRefusals(t *testing.T) {
	good := write(t, []line{{Code: "secret"}})
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "no Parquet footer"},
		{good[:len(good)-1], "cut short"},
		{[]byte("PARE\x00\x00\x00\x00PARE"), "encrypted"},
		{[]byte("PAR1\xff\xff\xff\x7fPAR1"), "longer than the file"},
		{withFooter([]byte("\x29\xfc\xff\xff\xff\xff\x07")), "footer cannot be decoded"},
		{withFooter(bytes.Repeat([]byte{0x1c}, 1<<20)), "footer cannot be decoded"},
		{bytes.ReplaceAll(good, []byte("secret"), []byte("Secret")), `column "code": the file is damaged: a page does not match its checksum`},
	} {
		if _, _, err := read(t, test.file); err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "ecret") {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// FuzzScan's seeds have no checksums, which would turn most changes away before the decoders.
func FuzzScan(f *testing.F) {
	rows, _ := encodedRows(20)
	f.Add(withoutChecksums(f, write(f, rows, pq.DataPageVersion(1))))
	f.Add(withoutChecksums(f, write(f, rows, pq.Compression(&pq.Lz4Raw))))
	f.Add(withoutChecksums(f, write(f, orders())))
	f.Fuzz(func(t *testing.T, file []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _ = scan(t.Context(), bytes.NewReader(file), int64(len(file)), source.ScanOptions{}, func(*source.Batch) error { return nil })
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > MaxHeldBytes {
			t.Errorf("%d bytes allocated %d", len(file), after.TotalAlloc-before.TotalAlloc)
		}
	})
}

// withoutChecksums overwrites each page's checksum with a zero of the same length.
func withoutChecksums(t testing.TB, file []byte) []byte {
	meta, err := readFooter(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	at := len(magic)
	for _, chunk := range meta.Groups[0].Chunks {
		for end := at + int(chunk.Place.Bytes); at < end; {
			var header struct {
				Size int32 `thrift:"3"`
				CRC  int32 `thrift:"4"`
			}
			length, _ := decodeThrift(file[at:], &header)
			sum := binary.AppendVarint(nil, int64(header.CRC))
			copy(file[at+bytes.Index(file[at:], sum):], append(bytes.Repeat([]byte{0x80}, len(sum)-1), 0))
			at += length + int(header.Size)
		}
	}
	if _, _, err := read(t, file); err != nil {
		t.Fatal(err)
	}
	return file
}

func BenchmarkScan(b *testing.B) {
	rows, _ := encodedRows(200_000)
	file := write(b, rows, pq.Compression(&pq.Snappy))
	b.ReportAllocs()
	for b.Loop() {
		release := func(batch *source.Batch) error { batch.Release(); return nil }
		if _, err := scan(b.Context(), bytes.NewReader(file), int64(len(file)), source.ScanOptions{}, release); err != nil {
			b.Fatal(err)
		}
	}
}
