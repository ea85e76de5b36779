package rowfile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"aurum/agent/wire"
)

func fill(book *Workbook, columns []wire.SQLColumn, rows ...[]any) error {
	err := book.Columns(columns)
	for _, row := range rows {
		if err == nil {
			err = book.Row(row)
		}
	}
	if err != nil {
		return err
	}
	return book.Flush()
}

func readBack(t interface{ Fatal(...any) }, sheetRows int, columns []wire.SQLColumn, rows ...[]any) *excelize.File {
	var file bytes.Buffer
	book := NewWorkbook(&file, nil)
	book.sheetRows = sheetRows
	if err := fill(book, columns, rows...); err != nil {
		t.Fatal(err)
	}
	read, err := excelize.OpenReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestACellIsTypedOnlyIfNothingIsLost(t *testing.T) {
	const text, number, boolean = excelize.CellTypeInlineString, excelize.CellTypeNumber, excelize.CellTypeBool
	for _, c := range []struct {
		declared string
		value    any
		kind     excelize.CellType
		shown    string
	}{
		{"", "=1+1", text, "=1+1"},
		{"text", "007", text, "007"},
		{"text", "2024-03-01", text, "2024-03-01"},
		{"", int64(999_999_999_999_999), number, "999999999999999"},
		{"", int64(1_000_000_000_000_001), text, "1000000000000001"},
		{"", int64(math.MinInt64), text, "-9223372036854775808"},
		{"", -2.5, number, "-2.5"},
		{"", math.Inf(-1), text, "-Infinity"},
		{"", true, boolean, "TRUE"},
		{"", []byte{0, 255}, text, `\x00ff`},
		{"", "\xff", text, `\xff`},
		{"date", "2024-02-29", number, "2024-02-29"},
		{"date", "1900-02-28", text, "1900-02-28"},
		{"date", "soon", text, "soon"},
		{"timestamp", "9999-12-31 01:02:03", number, "9999-12-31 01:02:03"},
		{"timestamp", "2024-02-29 01:02:03.000004", text, "2024-02-29 01:02:03.000004"},
	} {
		book := readBack(t, 2, []wire.SQLColumn{{Name: "=A2", Type: c.declared}}, []any{c.value})
		kind, _ := book.GetCellType("Sheet1", "A2")
		rows, err := book.GetRows("Sheet1")
		if err != nil || kind != c.kind || !reflect.DeepEqual(rows, [][]string{{"=A2"}, {c.shown}}) {
			t.Errorf("%#v became %q of type %d: %v", c.value, rows, kind, err)
		}
		for _, cell := range []string{"A1", "A2"} {
			if formula, _ := book.GetCellFormula("Sheet1", cell); formula != "" {
				t.Errorf("%#v: %s has a formula", c.value, cell)
			}
		}
	}
}

func TestAnyTextComesBackFromAWorkbook(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"_x0041_", "_x005F_", "\r\n", " ", "\x00", "]]>", "&amp;", "\uffff"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pieces"), "")
		if got, err := readBack(t, 2, []wire.SQLColumn{{Name: "a"}}, []any{text}).GetCellValue("Sheet1", "A2"); got != text || err != nil {
			t.Fatalf("got %q, want %q: %v", got, text, err)
		}
	})
}

func TestRowsGoOnToFurtherSheets(t *testing.T) {
	book := readBack(t, 3, []wire.SQLColumn{{Name: "n"}}, []any{"a"}, []any{"b"}, []any{"c"}, []any{"d"})
	var got [][][]string
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		got = append(got, rows)
	}
	if want := [][][]string{{{"n"}, {"a"}, {"b"}}, {{"n"}, {"c"}, {"d"}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatExcelCannotHoldIsRefused(t *testing.T) {
	full, one := strings.Repeat("é", excelize.TotalCellChars), []wire.SQLColumn{{Name: "a"}}
	for want, err := range map[string]error{
		`row 2 of the column "a"`: fill(NewWorkbook(io.Discard, nil), one, []any{full}, []any{full[2:] + "😀"}),
		"the name of column 1":    fill(NewWorkbook(io.Discard, nil), []wire.SQLColumn{{Name: full + "x"}}),
		"16385 columns":           fill(NewWorkbook(io.Discard, nil), make([]wire.SQLColumn, excelize.MaxColumns+1)),
	} {
		if _, isLimit := errors.AsType[LimitError](err); !isLimit || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}

func TestAcceptChoosesAFormat(t *testing.T) {
	for header, want := range map[string]Format{
		"": "", "*/*": "", "application/json, text/csv": "", "text/csv;q=0": "", ";;": "",
		"TEXT/CSV; charset=utf-8": CSV, "application/json;q=0.5, " + Parquet.MediaType(): Parquet, "text/html, " + XLSX.MediaType(): XLSX,
	} {
		if got, found := Accepted(header); got != want || found != (want != "") {
			t.Errorf("%q gives %q", header, got)
		}
	}
}
