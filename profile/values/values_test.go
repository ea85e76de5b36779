package values

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var spellings = []struct {
	kind      Kind
	canonical string
	cells     []string
}{
	{Integer, "7", []string{"7.0", "+7", "7e0", " 7\t", "7.", "70e-1", "0.7E1", "\u00a07"}},
	{Integer, "0", []string{"-0", "0.00", ".0", "0e0", "-0.0e+10"}},
	{Integer, "-1500", []string{"-1.5e3", "-1500.00"}},
	{Integer, "90000000000000000001", []string{"90000000000000000001.0", "9.0000000000000000001e19"}},
	{Number, "0.00005", []string{"5e-05", ".000050"}},
	{Text, "007", nil},
	{Text, "12e345", []string{"12E345"}},
	{Text, "1234e5", nil},
	{Text, "5e07", nil},
	{Text, "1e+999", nil},
	{Text, "+-7", nil},
	{Text, "-", nil},
	{Text, "strasse", []string{"Straße", "STRASSE", "STRAẞE"}},
	{Text, "café", []string{"CAFE\u0301", "CAFÉ"}},
	{Text, "οδοσ", []string{"ΟΔΟΣ", "οδος"}},
	{Text, "Ꭰ", []string{"ꭰ"}},
	{Boolean, "true", []string{"TRUE", "True"}},
	{Infinite, "infinity", []string{"Inf", "+Infinity"}},
	{Infinite, "-infinity", []string{"-inf"}},
	{NA, "na", []string{"NA"}},
	{Null, "", []string{"  "}},
	{Null, "null", []string{"NULL"}},
	{Null, `\n`, []string{`\N`}},
	{Null, "nan", []string{"NaN"}},
	{Null, "n/a", []string{"N/A"}},
	{Date, "2020-02-29", []string{"2020-02-29T00:00:00Z", "2020-02-29 00:00", "2020-02-29 00:00:00.000", "2020-02-28T19:00:00-05:00"}},
	{Timestamp, "2020-01-01 23:30:05.25", []string{"2020-01-01T23:30:05.250Z", "2020-01-02 05:00:05.25+0530", "2020-01-02 00:30:05,25 +01"}},
	{Text, "2021-02-29", nil},
	{Text, "0000-00-00", nil},
	{Text, "2020-00-15", nil},
	{Text, "2020-01-01 25:00", nil},
}

func TestSpellingsOfOneValueAgree(t *testing.T) {
	var n Normalizer
	for _, s := range spellings {
		for _, cell := range append(s.cells, s.canonical) {
			if got := n.Normalize([]byte(cell)); got.Kind != s.kind || string(got.Text) != s.canonical {
				t.Errorf("%q: got kind %d %q, want kind %d %q", cell, got.Kind, got.Text, s.kind, s.canonical)
			}
		}
	}
}

func TestNumbersKeepTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[+-]?(0|[1-9][0-9]{0,24})(\.[0-9]{1,9})?(e[+-][0-9]{1,2})?`).Draw(t, "cell")
		exact, _ := new(big.Rat).SetString(cell)
		want := strings.TrimSuffix(strings.TrimRight(exact.FloatString(120), "0"), ".")
		size, _ := strconv.ParseFloat(want, 64)
		if got := new(Normalizer).Normalize([]byte(cell)); string(got.Text) != want || got.Magnitude != size {
			t.Fatalf("got %s (%g), want %s", got.Text, got.Magnitude, want)
		}
	})
}

func TestZonesAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(-1e10, 1e10).Draw(t, "seconds"), 5e8).UTC()
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "zone"))
		got := new(Normalizer).Normalize([]byte(at.In(zone).Format(time.RFC3339Nano)))
		if string(got.Text) != at.Format("2006-01-02 15:04:05.9") || got.Magnitude != float64(at.Unix()) {
			t.Fatalf("got %s for %s", got.Text, at)
		}
	})
}

func TestWords(t *testing.T) {
	var got []string
	for _, word := range AppendWords(nil, []byte("(sku-79),\tcafé -5 ... 7.0!")) {
		got = append(got, string(word))
	}
	if want := []string{"sku", "79", "sku-79", "café", "5", "-5", "7", "0", "7.0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeys(t *testing.T) {
	key, other := DefaultKey(), KeyFrom([]byte("secret"))
	if !slices.Equal(key.SearchHashes("7.0"), key.SearchHashes("+7")) || key.SearchHashes(" ") != nil {
		t.Error("a search is not normalised")
	}
	if key.Fingerprint() == other.Fingerprint() || slices.Equal(key.SearchHashes("7"), other.SearchHashes("7")) {
		t.Error("two keys agree")
	}
}

func FuzzCanonicalTextIsStable(f *testing.F) {
	for _, s := range spellings {
		for _, cell := range append(s.cells, s.canonical) {
			f.Add(cell)
		}
	}
	f.Fuzz(func(t *testing.T, cell string) {
		input := []byte(cell)
		first := new(Normalizer).Normalize(input)
		second := new(Normalizer).Normalize(first.Text)
		if string(input) != cell || first.Kind != second.Kind || string(first.Text) != string(second.Text) || first.Magnitude != second.Magnitude {
			t.Fatalf("%q gives %+v, then %+v", cell, first, second)
		}
		if math.IsInf(first.Magnitude, 0) || math.IsNaN(first.Magnitude) {
			t.Fatalf("%q has the magnitude %g", cell, first.Magnitude)
		}
		AppendWords(nil, first.Text)
	})
}
