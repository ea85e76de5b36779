package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

const (
	sheetPart   = "xl/worksheets/sheet1.xml"
	stringsPart = "xl/sharedStrings.xml"
	stylesPart  = "xl/styles.xml"
	bookPart    = "xl/workbook.xml"
	linksPart   = "xl/_rels/workbook.xml.rels"
)

// parts is a workbook before it is zipped.
type parts map[string]string

func oneSheet(rows string) parts {
	return parts{
		bookPart:  `<workbook><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
		linksPart: `<Relationships><Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		sheetPart: worksheet(rows),
	}
}

func worksheet(rows string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
}

func (p parts) with(name, content string) parts {
	p[name] = content
	return p
}

func (p parts) zipped(t testing.TB) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, err := w.Create(name)
		if err == nil {
			_, err = part.Write([]byte(p[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func textRow(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&row, `<c t="inlineStr"><is><t>%s</t></is></c>`, html.EscapeString(cell))
	}
	return "<row>" + row.String() + "</row>"
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

func fileOf(content []byte) *files.File {
	return &files.File{Entry: files.Entry{Size: int64(len(content))}, Reader: inMemory{bytes.NewReader(content)}}
}

func scanData(t testing.TB, content []byte, reading config.Reading) (sourcetest.Table, source.Schema, error) {
	return sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		return Format(reading).Scan(t.Context(), fileOf(content), "Data", files.ScanOptions{}, emit)
	})
}
