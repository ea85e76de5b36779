package join

import (
	"slices"
	"strings"
	"unicode"

	"aurum/profile/names"
)

// cutIdentifier splits words that were run together, such as customerid, idcliente and kundennr.
func cutIdentifier(word string) (string, bool) {
	if endsInIDByChance(word) {
		return word, false
	}
	for _, ending := range [...]string{"id", "key", "code", "number", "nummer", "nr", "编号", "编码", "代码"} {
		if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= shortestPrefix {
			return spelledOut(stem), true
		}
	}
	// Many words end in "no", so it counts only after a known abbreviation, as in deptno.
	if stem, cut := strings.CutSuffix(word, "no"); cut && len(spelledOut(stem)) > len(stem) {
		return spelledOut(stem), true
	}
	english := slices.ContainsFunc([]string{"ident", "idea", "idio", "idle"}, func(start string) bool { return strings.HasPrefix(word, start) })
	if stem, cut := strings.CutPrefix(word, "id"); cut && !english && len(stem) >= shortestInside {
		return spelledOut(stem), true
	}
	return word, false
}

func spelledOut(word string) string { return strings.Join(names.Tokens(word), "") }

func endsInIDByChance(word string) bool {
	switch word {
	case "valid", "invalid", "unpaid", "prepaid", "rapid", "solid", "fluid", "liquid", "hybrid", "humid", "covid", "lipid", "avoid":
		return true
	}
	return false
}

// isDerivedWord marks a table that copies or extends another.
func isDerivedWord(word string) bool {
	switch word {
	case "copy", "backup", "bak", "old", "archive", "snapshot", "tmp", "temp", "stg", "staging", "export",
		"info", "extra", "ext", "setting", "history":
		return true
	}
	return false
}

func isIdentifierWord(word string) bool {
	switch word {
	case "id", "key", "code", "number", "pk", "fk", "sk", "reference", "uuid", "guid",
		"cod", "codigo", "código", "codice", "clave", "chave", "numero", "número", "numéro", "nummer", "kod",
		"код", "номер", "ид", "编号", "编码", "代码", "番号", "コード", "번호":
		return true
	}
	return false
}

func isFillerWord(word string) bool {
	switch word {
	case "dim", "fact", "tbl", "table", "stg", "raw", "data", "dataset", "lookup", "column", "unnamed",
		"of", "the", "from", "to", "via", "by":
		return true
	}
	return len(word) < 2 || !strings.ContainsFunc(word, unicode.IsLetter)
}

func isMeasureWord(word string) bool {
	switch word {
	case "count", "quantity", "amount", "total", "sum", "price", "cost", "rate", "percent", "score", "rating", "rank",
		"level", "age", "size", "length", "width", "height", "weight", "duration", "position", "sequence",
		"year", "month", "week", "day", "hour", "minute", "second", "flag", "version":
		return true
	}
	return false
}

func isStatisticWord(word string) bool {
	switch word {
	case "min", "max", "minimum", "maximum", "mean", "median", "average":
		return true
	}
	return false
}

func isKindWord(word string) bool {
	switch word {
	case "type", "kind", "status", "category", "class", "group", "name", "date":
		return true
	}
	return false
}

func isSuperiorWord(word string) bool {
	switch word {
	case "manager", "supervisor", "boss", "mentor":
		return true
	}
	return false
}

func isRoleWord(word string) bool {
	switch word {
	case "head", "owner", "author", "creator", "assignee", "approver", "reviewer",
		"rep", "representative", "salesperson", "by", "editor", "sender", "recipient", "receiver", "reporter", "requester",
		"buyer", "seller", "follower", "moderator", "leader":
		return true
	}
	return isSuperiorWord(word)
}

func isPeopleWord(word string) bool {
	switch word {
	case "employee", "staff", "user", "person", "member":
		return true
	}
	return false
}
