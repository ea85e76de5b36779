package form

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func sampleOf(count int, value func(i int) string) (s Sample) {
	for i := range count {
		s = append(s, []byte(strings.ToLower(value(i))))
	}
	return s
}

func listed(values ...string) Sample {
	return sampleOf(len(values), func(i int) string { return values[i] })
}

func TestAColumnChoosesItsFormsFromItsValues(t *testing.T) {
	f := fmt.Sprintf
	word := func(i int) string { return f("%c%co%c", 'a'+i%26, 'a'+i/26, 'z'-i%7) }
	withStray := func(stray string) Sample {
		return append(sampleOf(60, func(i int) string { return f("CUST-%05d", i) }), []byte(stray))
	}
	for name, c := range map[string]struct {
		sample Sample
		want   []Form
	}{
		"plain integers":        {sampleOf(50, func(i int) string { return f("%d", i) }), nil},
		"padding":               {sampleOf(50, func(i int) string { return f("%06d", i) }), []Form{"integer"}},
		"a year in the prefix":  {sampleOf(50, func(i int) string { return f("INV-2024-%05d", i) }), []Form{"drop 9, integer"}},
		"two prefixes":          {sampleOf(50, func(i int) string { return f("SAP-C-%d", i) }), []Form{"drop 6, integer", "drop 4"}},
		"a wrapper":             {sampleOf(50, func(i int) string { return f("客户(%d)", i) }), []Form{"drop 3, drop last 1, integer", "drop last 1"}},
		"a marker among ids":    {withStray("unknown"), []Form{"drop 5, integer"}},
		"another kind of id":    {withStray("vend-00007"), nil},
		"a domain":              {sampleOf(50, func(i int) string { return word(i) + "@example.org" }), []Form{"drop last 12"}},
		"dates as digits":       {sampleOf(28, func(i int) string { return f("202401%02d", i+1) }), []Form{"date"}},
		"no dates":              {sampleOf(50, func(i int) string { return f("202413%02d", i) }), nil},
		"a plain UUID":          {sampleOf(9, func(i int) string { return f("%08x-aaaa-bbbb-cccc-%012x", i, i) }), nil},
		"a UUID with a prefix":  {sampleOf(50, func(i int) string { return f("user_%02x%030x", 5*i, i*77) }), []Form{"drop 5, uuid"}},
		"a remark":              {listed("ann lee", "bo chan (chair)", "cy young", "di fox"), []Form{"no remark"}},
		"the last name first":   {listed("lee, ann", "chan, bo", "young, cy", "van dijk, di"), []Form{"turn comma"}},
		"countries":             {listed("germany", "uk", "usa", "south korea", "peru"), []Form{"code country"}},
		"codes that are plain":  {listed("de", "gb", "us", "kr", "pe"), nil},
		"provinces":             {listed("ontario", "alberta", "manitoba", "nova scotia"), []Form{"code state of CA"}},
		"currencies":            {listed("euro", "yen", "swiss franc", "us dollar"), []Form{"code currency"}},
		"languages":             {listed("german", "french", "welsh", "japanese"), []Form{"code language"}},
		"too few to show a use": {listed("a-1", "a-2", "a-3"), nil},
	} {
		if got := Choose(c.sample); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, not %q", name, got, c.want)
		}
	}
}

func TestOnlyCodesOfAListMayMeetItsNames(t *testing.T) {
	if lists := CodesOf(listed("al", "ar", "ca", "co", "ny", "tx", "oh", "wy")); !slices.Equal(lists, []string{"state of US"}) {
		t.Errorf("states that are also countries' codes are in %q", lists)
	}
}

func TestValuesFallInTwo(t *testing.T) {
	for want, sample := range map[string]Sample{
		"[[drop last word last word]]":                                 listed("ann lee", "mary jo chan", "cy young", "di fox"),
		"[[before dash after dash, integer] [before dash after dash]]": listed("ny-01", "ny-12", "tx-03", "oh-01"),
		"[[first 2 drop 2]]":                                           listed("ny1", "ny12", "tx3", "oh1"),
		"[]":                                                           listed("c-1", "c-2", "c-3", "c-4"),
		"[[no remark, before comma no remark, after comma]]": listed("lee, ann (chair)", "chan, bo", "young, cy", "fox, di"),
	} {
		if got := fmt.Sprint(Splits(sample)); got != want {
			t.Errorf("%s, not %s", got, want)
		}
	}
}

func TestAFormThatCannotBeReadSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"drop":                  "step 1 of the form: drop takes a number of characters from 1 to 256",
		"integer, field a":      "step 2 of the form: field can only come first",
		"field a'b":             "field takes a name of letters",
		"before semicolon":      "before takes one of comma, space",
		"code planet":           "code takes country, currency, language",
		"integer,":              "step 2 of the form: it is none of",
		"turn dash, turn space": "only once",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestStepsDoWhatTheirPatternsSay(t *testing.T) {
	find := func(pattern, template string) func(string) string {
		whole := regexp.MustCompile("^" + pattern + "$")
		return func(text string) string {
			if !whole.MatchString(text) {
				return ""
			}
			return strings.TrimSpace(whole.ReplaceAllString(text, template))
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for written, naive := range map[Form]func(string) string{
		"integer":        find(`0*(\d+?)(\.0*)?`, "$1"),
		"drop last word": find(`(.*) [^ ]+`, "$1"),
		"after dash":     find(`[^-]*-(.*)`, "$1"),
		"no remark":      find(`([^(]*).*`, "$1"),
		"turn comma":     find(`([^,]*?) *(?:, *(.*))?`, "$2 $1"),
	} {
		r := NewReducer(written.Steps())
		for range 3000 {
			var text string
			for range rng.IntN(7) {
				text += string([]rune("0007.-, (é")[rng.IntN(10)])
			}
			if got, want := string(r.Reduce([]byte(text))), naive(strings.TrimSpace(text)); got != want {
				t.Fatalf("%q under %q is %q, not %q", text, written, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("field a.b, Drop 5, drop last 1, code state of us", `{"a": {"b": "CUST-Ohio]"}}`)
	f.Add("bytes, uuid", "0123456789abcdef")
	f.Fuzz(func(t *testing.T, text, cell string) {
		steps, err := Parse(text)
		if err != nil || steps == nil {
			return
		}
		written := Of(steps...)
		if column, again := Cut(written.On(cell)); !slices.Equal(written.Steps(), steps) || again != written || column != cell || written.Words() == "" {
			t.Errorf("%q is written as %q", text, written)
		}
		NewReducer(steps).Reduce([]byte(cell))
	})
}
