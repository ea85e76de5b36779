package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"

	"golang.org/x/text/encoding/unicode"
)

func save(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		folder := t.TempDir()
		return sourcetest.Fixture{
			Source: files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{})}}),
			Put: func(name string, table sourcetest.Table) string {
				rows := []string{textRow(table.Columns...)}
				for _, row := range table.Rows {
					rows = append(rows, textRow(row...))
				}
				save(t, filepath.Join(folder, name+".xlsx"), oneSheet(strings.Join(rows, "")).zipped(t))
				return name + ".xlsx#Data"
			},
			Drop: func(name string) {
				if err := os.Remove(filepath.Join(folder, name+".xlsx")); err != nil {
					t.Fatal(err)
				}
			},
		}
	})
}

const (
	someStrings = `<sst><si><t>plain</t></si><si><r><rPr><b/></rPr><t xml:space="preserve">東 </t></r><r><t>京</t></r><rPh><t>キョウ</t></rPh></si>
		<si><t>a_x000D_b_x005F_x000D__xD83D__xDE00_ &amp;</t></si><si/></sst>`
	someStyles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
		<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="21"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="d"/></dxf></dxfs></styleSheet>`
)

func TestCells(t *testing.T) {
	for _, test := range []struct{ cell, want, warning string }{
		{`<c t="s"><v>0</v></c>`, "plain", ""},
		{`<c t="s"><v>1</v></c>`, "東 京", ""},
		{`<c t="s"><v>2</v></c>`, "a\rb_x000D_😀 &", ""},
		{`<c t="s"><v>3</v></c>`, "", ""},
		{`<c t="inlineStr"><is><r><t>a</t></r><r><t><![CDATA[<b]]></t></r></is></c>`, "a<b", ""},
		{`<c t="b"><v>1</v></c>`, "true", ""},
		{`<c t="b"><v>0</v></c>`, "false", ""},
		{`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "", ""},
		{`<c><v>45322</v></c>`, "45322", ""},
		{`<c s="1"><v>45322</v></c>`, "2024-01-31", ""},
		{`<c s="2"><v>501</v></c>`, "00501", ""},
		{`<c s="99"><v>501</v></c>`, "501", ""},
		{`<c t="d"><v>2024-01-31T00:00:00Z</v></c>`, "2024-01-31", ""},
		{`<c t="d"><v>2024-01-31T11:29:59.99999979045</v></c>`, "2024-01-31 11:30:00", ""},
		{`<c t="d" s="3"><v>1899-12-31T13:05:00</v></c>`, "13:05:00", ""},
		{`<c t="d"><v>PT36H0M0S</v></c>`, "36:00:00", ""},
		{`<c><f>1+2</f><v>3</v></c>`, "3", ""},
		{`<c t="str"><f>""</f><v/></c>`, "", ""},
		{`<c><f>1+2</f><v/></c>`, "", "cell B2: a formula has no stored result"},
		{`<c t="str"><f>A1</f></c>`, "", "cell B2: a formula has no stored result"},
	} {
		book := oneSheet(textRow("id", "value")+"<row><c><v>1</v></c>"+test.cell+"</row>").with(stringsPart, someStrings).with(stylesPart, someStyles)
		got, schema, err := scanData(t, book.zipped(t), config.Reading{})
		warning := strings.Join(schema.Warnings, "\n")
		if err != nil || !reflect.DeepEqual(got.Rows, [][]string{{"1", test.want}}) || !strings.HasPrefix(warning, test.warning) || test.warning == "" && warning != "" {
			t.Errorf("%s: rows %q, warning %q, error %v", test.cell, got.Rows, warning, err)
		}
	}
}

func TestLayouts(t *testing.T) {
	header := textRow("id", "day")
	const body = `<row><c><v>1</v></c><c s="1"><v>45322</v></c></row><row hidden="1"><c><v>2</v></c></row>`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + worksheet(header+body))
	if err != nil {
		t.Fatal(err)
	}
	for name, book := range map[string]parts{
		"plain": oneSheet(header + body),
		"from B3": oneSheet(strings.Replace(header, "<row><c ", `<row r="3"><c r="B3" `, 1) +
			`<row r="4"><c r="C4" s="1"><v>45322</v></c><c r="B4"><v>1</v></c><c r="XFD4" s="1"/></row><row r="9"><c r="B9"><v>2</v></c></row>`),
		"merged title": oneSheet("").with(sheetPart, "<worksheet><sheetData>"+textRow("Days of the year", "")+"<row/>"+header+body+
			`</sheetData><mergeCells><mergeCell ref="A1:B1"/></mergeCells></worksheet>`),
		"1904": oneSheet(header+strings.Replace(body, "45322", "43860", 1)).
			with(bookPart, `<workbook><workbookPr date1904="true"/><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`),
		"prefixes":         oneSheet("").with(sheetPart, strings.NewReplacer("</", "</x:", "<", "<x:").Replace(worksheet(header+body))),
		"UTF-16":           oneSheet("").with(sheetPart, utf16),
		"no relationships": {bookPart: oneSheet("")[bookPart], sheetPart: worksheet(header + body)},
		"strict, with other names": {
			"_rels/.rels":         `<Relationships><Relationship Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="/xl/b.xml"/></Relationships>`,
			"xl/b.xml":            oneSheet("")[bookPart],
			"xl/_rels/b.xml.rels": `<Relationships><Relationship Id="a" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/worksheet" Target="../my%20data.xml"/></Relationships>`,
			"My Data.xml":         worksheet(header + body),
		},
	} {
		got, schema, err := scanData(t, book.with(stylesPart, someStyles).zipped(t), config.Reading{})
		for len(got.Columns) > 0 && schema.Columns[len(schema.Columns)-len(got.Columns)].Unnamed { // the profiler drops these
			got.Columns, got.Rows[0], got.Rows[1] = got.Columns[1:], got.Rows[0][1:], got.Rows[1][1:]
		}
		want := sourcetest.Table{Columns: []string{"id", "day"}, Rows: [][]string{{"1", "2024-01-31"}, {"2", ""}}}
		if err != nil || !reflect.DeepEqual(got, want) || len(schema.Warnings) > 0 {
			t.Errorf("%s: read %q, warnings %q, error %v", name, got, schema.Warnings, err)
		}
	}
}

func TestSkipLinesCountsRowsAsExcelDoes(t *testing.T) {
	rows := textRow("made", "by") + strings.Replace(textRow("id", "name"), "<row>", `<row r="4">`, 1) + textRow("1", "a")
	got, _, err := scanData(t, oneSheet(rows).zipped(t), config.Reading{SkipLines: 3})
	if want := (sourcetest.Table{Columns: []string{"id", "name"}, Rows: [][]string{{"1", "a"}}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %q, error %v", got, err)
	}
}

func TestOnlyStoredNumbersFixTheDecimalMark(t *testing.T) {
	rows := textRow("stored", "typed") + `<row><c><v>1.234</v></c><c t="str"><v>1.234,5</v></c></row>`
	_, schema, err := scanData(t, oneSheet(rows).zipped(t), config.Reading{})
	if err != nil || schema.Columns[0].Hint != source.HintNumber || schema.Columns[1].Hint != source.HintText {
		t.Errorf("columns %v, error %v", schema.Columns, err)
	}
}

func TestPlaceholderResultsAreDoubted(t *testing.T) {
	book := oneSheet(textRow("sum") + "<row><c><f>1+2</f><v>0</v></c></row>")
	book[bookPart] = strings.Replace(book[bookPart], "</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`, 1)
	_, schema, err := scanData(t, book.zipped(t), config.Reading{})
	if err != nil || !strings.Contains(fmt.Sprint(schema.Warnings), "never to have been calculated") {
		t.Errorf("warnings %q, error %v", schema.Warnings, err)
	}
}

func TestListsOnlyWorksheetsWithValues(t *testing.T) {
	book := oneSheet(textRow("id")).
		with(bookPart, `<workbook><sheets><sheet name="Chart" r:id="c"/><sheet name="Data" r:id="a" state="hidden"/><sheet name="Empty" r:id="e"/><sheet name="Lost" r:id="l"/></sheets></workbook>`).
		with(linksPart, `<Relationships><Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="c" Type="x/chartsheet" Target="c.xml"/>
			<Relationship Id="e" Type="x/worksheet" Target="e.xml"/><Relationship Id="l" Type="x/worksheet" Target="l.xml"/></Relationships>`).
		with("xl/e.xml", worksheet(`<row><c s="1"/></row>`))
	folder := t.TempDir()
	save(t, filepath.Join(folder, "book.xlsm"), book.zipped(t))
	save(t, filepath.Join(folder, "~$book.xlsm"), []byte("a lock file"))
	src := files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{})}})
	listed := sourcetest.List(t, src)
	if len(listed) != 2 || listed["book.xlsm#Data"].Bytes == 0 {
		t.Errorf("listed %v", listed)
	}
	if _, _, err := sourcetest.Read(t.Context(), src, listed["book.xlsm#Lost"]); err == nil || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("a sheet without its part gave %v", err)
	}
}

// declaring returns a workbook whose sheet claims to unpack to a size.
func declaring(t *testing.T, size uint64) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	part, err := w.Create(bookPart)
	if err == nil {
		_, err = part.Write([]byte(oneSheet("")[bookPart]))
	}
	if err == nil {
		_, err = w.CreateRaw(&zip.FileHeader{Name: sheetPart, Method: zip.Deflate, UncompressedSize64: size})
	}
	if err != nil || w.Close() != nil {
		t.Fatal("cannot write the archive: ", err)
	}
	return out.Bytes()
}

func TestRefusals(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	whole := oneSheet(textRow("id")).zipped(t)
	for want, content := range map[string][]byte{
		"encrypted, or in the old .xls": []byte(compoundMark + "more"),
		"not an Excel workbook; give":   []byte("<html>"),
		"zip archive, but not":          parts{"content.xml": "<a/>"}.zipped(t),
		".xlsb":                         parts{"_rels/.rels": `<a><b Type="x/officeDocument" Target="xl/workbook.bin"/></a>`}.zipped(t),
		"cut short":                     whole[:len(whole)/2],
		"not valid XML":                 oneSheet("").with(sheetPart, "<worksheet><sheetData>"+textRow("secret")).zipped(t),
		"cell A1: the workbook is":      oneSheet("<row><c><v>&secret;</v></c></row>").zipped(t),
		"cell A1: its text is missing":  oneSheet(`<row><c t="s"><v>7</v></c></row>`).zipped(t),
		"more than 16384 columns":       oneSheet(`<row><c r="XFE1"><v>7</v></c></row>`).zipped(t),
		"nested more than":              oneSheet(strings.Repeat("<a>", MaxDepth)).zipped(t),
		"a cell is longer than":         oneSheet(textRow(strings.Repeat("x", MaxCellBytes+1))).zipped(t),
		"the row is longer than": oneSheet("<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, MaxRowBytes>>20+1)+"</row>").
			with(stringsPart, "<sst><si><t>"+strings.Repeat("x", 1<<20)+"</t></si></sst>").zipped(t),
		"times its size":        declaring(t, FreeExpansionBytes+1),
		"split the workbook, o": declaring(t, MaxSheetBytes+1),
	} {
		if _, _, err := scanData(t, content, config.Reading{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("temporary files %v, error %v", left, err)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(textRow("a", "b")+`<row r="3"><c r="B3" t="s"><v>2</v></c><c s="1"><f>1</f><v>4.5</v></c><c t="d"><v>PT1H</v></c></row>`, someStrings, someStyles)
	f.Fuzz(func(t *testing.T, rows, shared, styles string) {
		got, _, _ := scanData(t, oneSheet(rows).with(stringsPart, shared).with(stylesPart, styles).zipped(t), config.Reading{})
		for _, row := range got.Rows {
			if !utf8.ValidString(strings.Join(row, ",")) {
				t.Errorf("row %q is not UTF-8", row)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	const rows = 50_000
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, `<row r="%d"><c r="A%[1]d"><v>%[1]d</v></c><c r="B%[1]d" t="s"><v>0</v></c><c r="C%[1]d" s="1"><v>%[1]d</v></c><c r="D%[1]d"><v>%[1]d.25</v></c></row>`, i+2)
	}
	file := fileOf(oneSheet(textRow("a", "b", "c", "d")+text.String()).with(stringsPart, someStrings).with(stylesPart, someStyles).zipped(b))
	for b.Loop() {
		if _, err := Format(config.Reading{}).Scan(b.Context(), file, "Data", files.ScanOptions{}, func(batch *source.Batch) error { batch.Release(); return nil }); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(4*rows*b.N)/b.Elapsed().Seconds(), "cells/s")
}
