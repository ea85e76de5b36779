package form

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/biter777/countries"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// statesOf starts the name of the list of a country's states.
const statesOf = "state of "

// Entries gives the code of each spelling in a list, a code's own included. All are in small letters.
type Entries map[string]string

// shortForms are what people write, and neither library lists.
var shortForms = map[string]string{
	"gb": "uk|u.k.|great britain", "us": "u.s.|u.s.a.|united states of america", "ae": "uae", "cz": "czech republic", "nl": "holland|the netherlands",
	"ci": "ivory coast|cote d'ivoire|côte d'ivoire", "kr": "korea|republic of korea|korea, republic of", "tr": "türkiye|turkiye", "vn": "viet nam",
	"cd": "dr congo|democratic republic of the congo", "mm": "myanmar|burma", "mk": "north macedonia", "sz": "eswatini", "hk": "hong kong",
}

// lists are made when the first column needs them.
var lists = sync.OnceValue(func() map[string]Entries {
	all := map[string]Entries{}
	add := func(list, code string, spellings ...string) {
		if all[list] == nil {
			all[list] = Entries{}
		}
		code = strings.ToLower(code)
		for _, spelling := range spellings {
			if spelling = strings.ToLower(spelling); spelling != "" && all[list][spelling] == "" {
				all[list][spelling] = code
			}
		}
		all[list][code] = code
	}
	for _, country := range countries.All() {
		region, err := language.ParseRegion(country.Alpha2())
		if err != nil {
			continue
		}
		name, code := display.English.Regions().Name(region), country.Alpha2()
		add("country", code, name, strings.ReplaceAll(name, "&", "and"), country.String(), country.Alpha3())
		add("country", code, strings.Split(shortForms[strings.ToLower(code)], "|")...)
	}
	for _, state := range countries.AllSubdivisions() {
		// A numbered state is told from no other number.
		if country, code, _ := strings.Cut(string(state), "-"); len(code) > 1 && !strings.ContainsFunc(code, unicode.IsDigit) {
			add(statesOf+country, code, state.String(), string(state))
		}
	}
	for _, currency := range countries.AllCurrencies() {
		add("currency", currency.Alpha(), currency.String())
	}
	for letters := range 26 * 26 {
		code := string([]byte{'a' + byte(letters/26), 'a' + byte(letters%26)})
		if tag, err := language.Parse(code); err == nil && tag.String() == code {
			if base, _ := tag.Base(); display.English.Languages().Name(base) != "" {
				add("language", code, display.English.Languages().Name(base), base.ISO3())
			}
		}
	}
	return all
})

// listsHolding names the lists that have each spelling.
var listsHolding = sync.OnceValue(func() map[string][]string {
	holding := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(lists())) {
		for spelling := range lists()[name] {
			holding[spelling] = append(holding[spelling], name)
		}
	}
	return holding
})

// List returns the list of this name, or nil. It must not be changed.
func List(name string) Entries { return lists()[name] }

func listName(typed string) string {
	if country, found := strings.CutPrefix(strings.ToLower(typed), statesOf); found {
		return statesOf + strings.ToUpper(country)
	}
	return strings.ToLower(typed)
}
