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
		if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= shortestPart {
			return spelledOut(stem), true
		}
	}
	// Many words end in "no", so it counts only after a known abbreviation, as in deptno.
	if stem, cut := strings.CutSuffix(word, "no"); cut && len(spelledOut(stem)) > len(stem) {
		return spelledOut(stem), true
	}
	english := slices.ContainsFunc([]string{"ident", "idea", "idio", "idle"}, func(start string) bool { return strings.HasPrefix(word, start) })
	if stem, cut := strings.CutPrefix(word, "id"); cut && !english && len(stem) >= shortestWord {
		return spelledOut(stem), true
	}
	// An initial and "id", as in sid.
	if word == "uid" {
		return "user", true
	}
	return word, len(word) == len("sid") && strings.HasSuffix(word, "id")
}

func spelledOut(word string) string { return strings.Join(names.Tokens(word), "") }

func endsInIDByChance(word string) bool {
	switch word {
	case "valid", "invalid", "unpaid", "prepaid", "rapid", "solid", "fluid", "liquid", "hybrid", "humid", "covid", "lipid", "avoid":
		return true
	}
	return false
}

func isIdentifierWord(word string) bool {
	switch word {
	case "id", "key", "code", "number", "pk", "fk", "sk", "reference", "uuid", "guid", "oid", "ident",
		"cod", "codigo", "código", "codice", "clave", "chave", "numero", "número", "numéro", "nummer", "kod",
		"код", "номер", "ид", "编号", "编码", "代码", "番号", "コード", "번호":
		return true
	}
	return false
}

// isNumberWord marks the identifier words that also end line_number and street_number.
func isNumberWord(word string) bool {
	switch word {
	case "number", "numero", "número", "numéro", "nummer", "номер":
		return true
	}
	return false
}

func isFillerWord(word string) bool {
	switch word {
	case "dim", "fact", "tbl", "table", "stg", "raw", "data", "dataset", "lookup", "lkp", "column", "unnamed",
		"of", "the", "from", "to", "via", "by", "per", "for", "and", "de", "del", "da", "do", "di", "du":
		return true
	}
	return len(word) < 2 || !strings.ContainsFunc(word, unicode.IsLetter)
}

// isListWord marks what ends a table's name without changing what its rows are, as in item_master.
func isListWord(word string) bool {
	switch word {
	case "master", "mst", "list", "header", "hdr", "head", "dimension", "def", "definition", "base", "entity", "all", "stamm":
		return true
	}
	return false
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

// opensMeasure marks the first word of a count or a flag, as in number_of_seats and is_active.
func opensMeasure(word string) bool {
	switch word {
	case "number", "count", "total", "quantity", "is", "has":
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

// isKinWord marks a name for another row of the same table.
func isKinWord(word string) bool {
	switch word {
	case "parent", "root", "previous", "prev", "next", "predecessor", "successor", "ancestor", "padre", "pai", "pere":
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
		"buyer", "seller", "follower", "moderator", "leader", "officer", "agent", "operator", "updater", "modifier",
		"maker", "checker", "submitter":
		return true
	}
	return isSuperiorWord(word) || len(word) > len("edby") && strings.HasSuffix(word, "edby")
}

func isPeopleWord(word string) bool {
	switch word {
	case "employee", "staff", "person", "member":
		return true
	}
	return strings.HasSuffix(word, "user")
}
