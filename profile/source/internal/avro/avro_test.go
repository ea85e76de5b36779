package avro

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/ocf"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/nested"
	"aurum/profile/source/sourcetest"
)

type record = map[string]any

func write(t testing.TB, fields string, codec ocf.CodecName, rows ...record) []byte {
	t.Helper()
	var file bytes.Buffer
	schema := `{"type":"record","name":"row","fields":[` + fields + `]}`
	verbatim := func(avro.Schema) ([]byte, error) { return []byte(schema), nil } // the library does not escape names
	w, err := ocf.NewEncoder(schema, &file, ocf.WithCodec(codec), ocf.WithBlockLength(10_000), ocf.WithSchemaMarshaler(verbatim))
	for i := 0; err == nil && i < len(rows); i++ {
		err = w.Encode(rows[i])
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func long(n int) string     { return string(binary.AppendVarint(nil, int64(n))) }
func sized(s string) string { return long(len(s)) + s }

// raw makes a file of one block, which need not be right.
func raw(schema string, records int, data string) []byte {
	marker := strings.Repeat("m", len(ocf.Header{}.Sync))
	return []byte(magic + long(1) + sized("avro.schema") + sized(schema) + long(0) + marker + long(records) + sized(data) + marker)
}

func read(t testing.TB, file []byte) (map[string]string, source.Schema, error) {
	return sourcetest.Columns(func(emit source.Emit) (source.Schema, error) { return scan(t.Context(), bytes.NewReader(file), emit) })
}

func expect(t *testing.T, file []byte, want map[string]string) {
	t.Helper()
	if got, schema, err := read(t, file); err != nil || !maps.Equal(got, want) || len(schema.Warnings) > 0 {
		t.Errorf("error %v\ngot  %q\nwant %q", err, got, want)
	}
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		dir := t.TempDir()
		return sourcetest.Folder(t, files.New(files.Disk{Path: dir}, files.Options{Formats: []files.Format{Format(config.Reading{})}}), dir, ".avro", func(table sourcetest.Table) []byte {
			var fields []string
			for _, name := range table.Columns {
				fields = append(fields, fmt.Sprintf(`{"name":%q,"type":"string"}`, name))
			}
			rows := make([]record, len(table.Rows))
			for i, cells := range table.Rows {
				rows[i] = record{}
				for column, cell := range cells {
					rows[i][table.Columns[column]] = cell
				}
			}
			return write(t, strings.Join(fields, ","), ocf.Deflate, rows...)
		})
	})
}

func everyType(t testing.TB, codec ocf.CodecName) (file []byte, want map[string]string) {
	at := time.Date(2024, 1, 31, 13, 5, 0, 250e6, time.UTC)
	var fields []string
	row, want := record{}, map[string]string{}
	for _, field := range []struct {
		name, kind string
		value      any
		column     string
		want       string
	}{
		{"a", `"boolean"`, true, "a", "true"},
		{"b", `"float"`, float32(1.1), "b", "1.1"},
		{"c", `"double"`, -0.25, "c", "-0.25"},
		{"d", `["null","long"]`, int64(-7), "d", "-7"},
		{"e", `"bytes"`, []byte{0xff}, "e", "\xff"},
		{"f", `{"type":"fixed","name":"two","size":2}`, [2]byte{1, 2}, "f", "\x01\x02"},
		{"g", `{"type":"enum","name":"hue","symbols":["RED","BLUE"]}`, "BLUE", "g", "BLUE"},
		{"h", `{"type":"int","logicalType":"date"}`, at, "h", "2024-01-31"},
		{"i", `{"type":"long","logicalType":"timestamp-micros"}`, at, "i", "2024-01-31 13:05:00.25"},
		{"j", `{"type":"int","logicalType":"time-millis"}`, 13 * time.Hour, "j", "13:00:00"},
		{"k", `{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}`, big.NewRat(-5, 4), "k", "-1.25"},
		{"l", `{"type":"array","items":"string"}`, []string{"x", "y"}, "l", "x,y"},
		{"m", `{"type":"map","values":"int"}`, map[string]int{"w": 3}, "m.w", "3"},
		{"n", `["null",{"type":"record","name":"place","fields":[{"name":"city","type":"string"}]}]`, nil, "n.city", ""},
	} {
		fields = append(fields, fmt.Sprintf(`{"name":%q,"type":%s}`, field.name, field.kind))
		row[field.name], want[field.column] = field.value, field.want
	}
	return write(t, strings.Join(fields, ","), codec, row), want
}

func TestTypesAndCodecs(t *testing.T) {
	for _, codec := range []ocf.CodecName{ocf.Null, ocf.Deflate, ocf.Snappy, ocf.ZStandard} {
		file, want := everyType(t, codec)
		expect(t, file, want)
	}
}

const chain = `{"type":"record","name":"link","fields":[{"name":"n","type":"int"},{"name":"next","type":["null","link"]}]}`

func TestUncommonSchemas(t *testing.T) {
	expect(t, raw(`{"type":"long","logicalType":"timestamp-nanos"}`, 1, long(1)), map[string]string{"value": "1970-01-01 00:00:00.000000001"})
	expect(t, raw(`{"type":"fixed","name":"id","size":16,"logicalType":"uuid"}`, 1, "0123456789abcdef"),
		map[string]string{"value": "30313233-3435-3637-3839-616263646566"})
	expect(t, raw(`{"type":"record","name":"r","fields":[{"name":"v","type":["int","string"],"default":null}]}`, 2, long(0)+long(5)+long(1)+sized("x")),
		map[string]string{"v": "5|x"})
	expect(t, raw(`{"type":"record","name":"r","namespace":"","fields":[{"name":"a","type":{"type":"fixed","name":"f","namespace":"","size":1}},{"name":"b","type":"f"}]}`, 1, "xy"),
		map[string]string{"a": "x", "b": "y"})
	expect(t, raw(chain, 1, long(1)+long(1)+long(2)+long(0)), map[string]string{"n": "1", "next.n": "2", "next.next": ""})
}

func TestAnEmptyBlockDoesNotEndTheFile(t *testing.T) {
	file := raw(`"long"`, 0, "")
	marker := string(file[len(file)-len(ocf.Header{}.Sync):])
	expect(t, append(file, long(1)+sized(long(7))+marker...), map[string]string{"value": "7"})
}

func TestMapsWithManyKeysAreKeyAndValue(t *testing.T) {
	var rows []record
	var numbers []string
	for i := range nested.MaxKeys + 1 {
		rows, numbers = append(rows, record{"m": map[string]int{fmt.Sprint(i): i}}), append(numbers, fmt.Sprint(i))
	}
	all := strings.Join(numbers, "|")
	expect(t, write(t, `{"name":"m","type":{"type":"map","values":"int"}}`, ocf.Null, rows...), map[string]string{"m.key": all, "m.value": all})
}

func TestRefusals(t *testing.T) {
	good := raw(`"string"`, 1, sized("secret"))
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "does not start like"},
		{good[:len(good)-1], "block 1: the file is damaged: it is cut short"},
		{slices.Concat(good[:len(good)-1], []byte("x")), "does not end where"},
		{slices.Concat(good, []byte(long(1)+long(1<<40))), "block 2: a block is larger"},
		{[]byte(magic + long(1) + long(1<<40)), "header is damaged"},
		{[]byte(magic + long(1<<60)), "header is damaged"},
		{slices.Concat(good, []byte(long(1)+long(-5))), "block 2: the file is damaged"},
		{raw(`{"type":"fixed","name":"f","size":1e12}`, 1, "secret"), "does not fit"},
		{raw(`"string"`, 1, long(1<<40)+"secret"), "does not fit"},
		{raw(`"string"`, 1, sized("secret")+"x"), "more than its records"},
		{raw(`{"type":"array","items":"null"}`, 1, long(1<<60)), "values for each"},
		{raw(chain, 1, strings.Repeat(long(1), 1000)), "nested more than"},
		{raw(`"nothing"`, 0, ""), "schema is not valid"},
	} {
		if _, _, err := read(t, test.file); err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func FuzzScan(f *testing.F) {
	file, _ := everyType(f, ocf.Null)
	f.Add(file)
	f.Add(raw(chain, 1, long(1)+long(0)))
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _ = scan(t.Context(), bytes.NewReader(file), func(batch *source.Batch) error {
			if len(batch.Cells) != batch.Rows*batch.Width {
				t.Error("a batch's cells are not rows × width")
			}
			return nil
		})
	})
}
