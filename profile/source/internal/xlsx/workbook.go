package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
)

const usualWorkbookPart = "xl/workbook.xml"

// workbook is what an archive says of its sheets.
type workbook struct {
	*archive
	sheets       []sheet
	from1904     bool // dates count from 1904, not from 1900
	recalculates bool // it asks to be calculated when it is opened
	stylesPart   string
	stringsPart  string
	formats      *formatter // nil until a sheet is read
}

type sheet struct{ name, part string }

func openWorkbook(ctx context.Context, content io.ReaderAt, size int64) (*workbook, error) {
	a, err := openArchive(content, size)
	if err != nil {
		return nil, err
	}
	relationships, err := a.relationships(ctx, "")
	if err != nil {
		return nil, err
	}
	main := relatedPart(relationships, "officeDocument", usualWorkbookPart)
	if path.Ext(main) == ".bin" {
		return nil, errors.New("the workbook is in the binary .xlsb format; save a copy as .xlsx")
	}
	if !a.has(main) {
		return nil, errNoSheets
	}
	if relationships, err = a.relationships(ctx, main); err != nil {
		return nil, err
	}
	folder, _ := path.Split(main)
	book := &workbook{
		archive:     a,
		stylesPart:  relatedPart(relationships, "styles", folder+"styles.xml"),
		stringsPart: relatedPart(relationships, "sharedStrings", folder+"sharedstrings.xml"),
	}
	return book, a.read(ctx, main, MaxIndexBytes, func(e *elements) error { return book.parse(e, folder, relationships) })
}

var errNoSheets = errors.New("the file is a zip archive, but not an Excel workbook; open it and save it as .xlsx")

func (w *workbook) parse(e *elements, folder string, relationships []relationship) error {
	byID := make(map[string]relationship, len(relationships))
	for _, relationship := range relationships {
		byID[relationship.id] = relationship
	}
	count := 0
	addSheet := func() error {
		if count++; count > MaxSheets {
			return fmt.Errorf("the workbook has more than %d sheets", MaxSheets)
		}
		target := byID[e.attr("id")]
		if len(relationships) == 0 {
			target.part = fmt.Sprintf("%sworksheets/sheet%d.xml", folder, count)
		}
		// Charts, dialogs and macros are no tables; old macro modules are sheets without an id.
		if target.kind == "worksheet" || target.kind == "" && (e.attr("id") != "" || len(relationships) == 0) {
			w.sheets = append(w.sheets, sheet{string(unescape([]byte(e.attr("name")))), target.part})
		}
		return nil
	}
	err := e.root(func() error {
		switch e.name() {
		case "workbookPr":
			w.from1904 = w.from1904 || isTrue(e.attr("date1904"))
		case "calcPr":
			w.recalculates = isTrue(e.attr("fullCalcOnLoad"))
		case "sheets":
			return e.each("sheet", addSheet)
		}
		return nil
	})
	if err == nil && count == 0 {
		return errNoSheets
	}
	return err
}

func isTrue(text string) bool {
	return text == "1" || text == "true" || text == "TRUE" || text == "True"
}
