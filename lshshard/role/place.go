package role

import (
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// Folder names the part of a source that holds a table: its folder, its schema or its file of several tables.
func Folder(id catalog.TableID) catalog.TableID {
	id.Table = names.Outer(id.Table)
	return id
}

// Design is equal for tables of one name with the same columns, as each tenant has.
func Design(cat *catalog.Catalog, table uint32) uint64 { return shapes.Of(cat, table).design }

// copyMarks counts the words of a table's whole name, its source's included, that people give to copies.
func copyMarks(id catalog.TableID) (marks int) {
	for _, word := range slices.Concat(names.Tokens(id.Source), names.Tokens(id.Table)) {
		if isCopyWord(word) {
			marks++
		}
	}
	return marks
}

func isCopyWord(word string) bool {
	switch word {
	case "bak", "bk", "bck", "bkp", "bkup", "backup", "copy", "clone", "dup", "duplicate", "mirror", "replica", "old", "orig", "prev",
		"previous", "obsolete", "deprecated", "legacy", "archive", "archived", "arch", "snapshot", "snap", "dump", "export", "extract",
		"staging", "stage", "stg", "landing", "import", "tmp", "temp", "scratch", "sandbox", "test", "dev", "draft", "zz",
		"kopie", "sicherung", "alt", "archiv", "copie", "sauvegarde", "ancien", "copia", "cópia", "respaldo", "antiguo", "antigo":
		return true
	}
	return false
}
