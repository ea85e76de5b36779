package values

import (
	"slices"
	"testing"
)

// typed holds cells with their values under the first and the second convention.
var typed = [][3]string{
	{"1,5", "", "1.5"}, {"0,123", "", "0.123"}, {"1,234", "1234", "1.234"}, {" -1.230", "-1.23", "-1230"},
	{"1,234.50", "1234.5", ""}, {"1.234,50", "", "1234.5"}, {"1.234.567", "", "1234567"}, {"1,5E+03", "", "1500"},
	{"1 234", "1234", "1234"}, {"1\u00a0234,5", "", "1234.5"}, {"1\u202f234.5", "1234.5", ""},
	{"1'234.5", "1234.5", ""}, {"1’234’567", "1234567", "1234567"}, {"12,34,567.8", "1234567.8", ""},
	{"90,000,000,000,000,000,001", "90000000000000000001", ""},
	{"−5", "-5", "-5"}, {"5,5-", "", "-5.5"}, {"(1,234.00)", "-1234", ""}, {"１２．５", "12.5", ""},
	{"($5.10)", "-5.1", ""}, {"-$5", "-5", "-5"}, {"£-5", "-5", "-5"}, {"5,10\u00a0€", "", "5.1"}, {"12.5%", "12.5", ""},
	{"1,2,3"}, {"1,23,45"}, {"1234,567,890"}, {"1 234,567.8"}, {"007,5"}, {"(-5)"}, {"$5€"}, {"+49 123 456"}, {"1,"}, {"$"},
	{"1.5"}, {"0.123"}, {"1234.567"}, {"1.5e3"}, {"1.2e10"}, {"1.2.3"},

	{"01/02/2024", "2024-01-02", "2024-02-01"}, {"13.2.2024", "", "2024-02-13"}, {"2-13-2024", "2024-02-13", ""},
	{"31. 1. 2024", "", "2024-01-31"}, {"1/31/39", "2039-01-31", ""}, {"1/31/40", "1940-01-31", ""},
	{"2024/01/31", "2024-01-31", "2024-01-31"}, {"2024-1-2", "2024-01-02", "2024-01-02"},
	{"31-Jan-24", "2024-01-31", "2024-01-31"}, {"Sept. 3, 2024", "2024-09-03", "2024-09-03"},
	{"Wednesday, January 31st, 2024", "2024-01-31", "2024-01-31"},
	{"Wed, 31 Jan 2024 01:00:00 +0100", "2024-01-31", "2024-01-31"},
	{"1/31/2024 12:00 AM", "2024-01-31", ""}, {"1/31/2024 12:05 PM", "2024-01-31 12:05:00", ""},
	{"1/31/2024, 1:05:09\u202fPM", "2024-01-31 13:05:09", ""}, {"31/1/2024 9:05", "", "2024-01-31 09:05:00"},
	{"30/02/2024"}, {"13/13/2024"}, {"1/2-2024"}, {"1 2 2024"}, {"1/2/202"}, {"1/2/2024 13:00 PM"}, {"1/2/2024 x"}, {"May 5 12:30"},
}

func TestReadings(t *testing.T) {
	var r Reader
	for _, want := range typed {
		cell, got := []byte(want[0]), [3]string{want[0]}
		if readings := r.Read(cell, new(Normalizer).Normalize(cell)); readings != nil {
			got[1], got[2] = string(readings.Under[0].Text), string(readings.Under[1].Text)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSearchFindsEveryReading(t *testing.T) {
	key := DefaultKey()
	for text, spellings := range map[string][]string{
		"1,234": {"1,234", "1234", "1.234"}, "1.230": {"1.23", "1.230", "1230"}, "7.0": {"7"}, "WAHR": {"wahr", "true"},
		"1/2/2024": {"1/2/2024", "2024-01-02", "2024-02-01"}, "f yes": {"f yes"},
	} {
		var want []uint64
		for _, spelling := range spellings {
			want = append(want, key.Hash([]byte(spelling)))
		}
		if !slices.Equal(key.SearchHashes(text), want) {
			t.Errorf("%q is not sought as %q", text, spellings)
		}
	}
}

func FuzzReadingsAreCanonical(f *testing.F) {
	for _, c := range typed {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := []byte(text)
		readings := new(Reader).Read(cell, new(Normalizer).Normalize(cell))
		if readings == nil {
			return
		}
		for _, value := range readings.Under {
			plain := new(Normalizer).Normalize(value.Text)
			if string(cell) != text || plain.Kind != value.Kind || string(plain.Text) != string(value.Text) || plain.Magnitude != value.Magnitude {
				t.Fatalf("%q gives %+v, which is %+v", text, value, plain)
			}
		}
	})
}
