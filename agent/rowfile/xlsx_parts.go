package rowfile

import "encoding/xml"

// The fixed parts of a workbook, as ECMA-376 lays them out.
const (
	schemas       = "http://schemas.openxmlformats.org/"
	mainSpace     = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	relationTypes = schemas + "officeDocument/2006/relationships"
	relations     = xml.Header + `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	contentTypes = xml.Header + `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>%s</Types>`
	sheetContentType = `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="` + partType + `worksheet+xml"/>`

	packageRelations  = relations + `<Relationship Id="book" Type="` + relationTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	workbookRelations = relations + `%s<Relationship Id="styles" Type="` + relationTypes + `/styles" Target="styles.xml"/></Relationships>`
	sheetRelation     = `<Relationship Id="rId%d" Type="` + relationTypes + `/worksheet" Target="worksheets/sheet%[1]d.xml"/>`

	workbookPart = xml.Header + `<workbook ` + mainSpace + ` xmlns:r="` + relationTypes + `"><bookViews><workbookView/></bookViews><sheets>%s</sheets></workbook>`
	sheetEntry   = `<sheet name="Sheet%d" sheetId="%[1]d" r:id="rId%[1]d"/>`

	sheetOpening = xml.Header + `<worksheet ` + mainSpace + `><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`
	sheetClosing = `</sheetData></worksheet>`

	stylesPart = xml.Header + `<styleSheet ` + mainSpace + `>` +
		`<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/><numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="6"><xf numFmtId="0" fontId="0"` + styleEnd + `<xf numFmtId="49" fontId="0"` + styleEnd +
		`<xf numFmtId="49" fontId="1" applyFont="1"` + styleEnd + `<xf numFmtId="1" fontId="0"` + styleEnd +
		`<xf numFmtId="164" fontId="0"` + styleEnd + `<xf numFmtId="165" fontId="0"` + styleEnd + `</cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
	styleEnd = ` fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`
)

// style is a place among the cellXfs of stylesPart.
type style int

const (
	generalStyle style = iota
	textStyle          // keeps text as text even when someone edits the cell
	headerStyle
	integerStyle // shows every digit, where the general one would show 1.2E+11
	dateStyle
	timestampStyle
)
