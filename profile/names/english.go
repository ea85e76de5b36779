package names

import "strings"

// abbreviations holds only those that mean the same in most fields of work.
var abbreviations = map[string]string{
	"abbr": "abbreviation", "abbrev": "abbreviation", "acct": "account", "addr": "address", "amt": "amount",
	"attr": "attribute", "avg": "average", "bal": "balance", "cat": "category", "categ": "category", "cd": "code",
	"cnt": "count", "cntry": "country", "ctry": "country", "cust": "customer", "dept": "department",
	"desc": "description", "descr": "description", "dest": "destination", "dob": "birth date", "doc": "document",
	"dt": "date", "emp": "employee", "fname": "first name", "grp": "group", "identifier": "id", "idx": "index",
	"img": "image", "lang": "language", "lat": "latitude", "lname": "last name", "lng": "longitude",
	"loc": "location", "lon": "longitude", "mgr": "manager", "msg": "message", "nbr": "number", "nm": "name",
	"no": "number", "nr": "number", "num": "number", "ord": "order", "org": "organization",
	"organisation": "organization", "pct": "percent", "percentage": "percent", "pmt": "payment", "prod": "product",
	"qty": "quantity", "ref": "reference", "seq": "sequence", "src": "source", "tel": "phone", "telephone": "phone",
	"trx": "transaction", "ts": "timestamp", "txn": "transaction", "usr": "user", "val": "value", "yr": "year",
}

// irregular holds the words that the endings in Singular would get wrong.
var irregular = map[string]string{
	"people": "person", "children": "child", "men": "man", "women": "woman", "indices": "index", "criteria": "criterion",
	"analyses": "analysis", "diagnoses": "diagnosis", "statuses": "status", "buses": "bus", "campuses": "campus",
	"bonuses": "bonus", "viruses": "virus", "aliases": "alias", "movies": "movie", "cookies": "cookie",
	"calories": "calorie", "caches": "cache", "shelves": "shelf", "ids": "id", "skus": "sku", "menus": "menu",
	"heroes": "hero", "quizzes": "quiz",
	"series": "series", "species": "species", "news": "news", "alias": "alias",
}

// shortestPlural keeps words such as gas and os whole.
const shortestPlural = 4

// Singular returns a lower-case English word without the ending of a plural.
func Singular(word string) string {
	if one, ok := irregular[word]; ok {
		return one
	}
	switch {
	case len(word) < shortestPlural, !endsIn(word, "s"), endsIn(word, "ss", "us", "is"):
		return word
	case len(word) > shortestPlural && endsIn(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn(word, "sses", "xes", "ches", "shes"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

func endsIn(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
