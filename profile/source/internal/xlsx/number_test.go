package xlsx

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
	"unicode/utf8"
)

func TestNumbers(t *testing.T) {
	for _, test := range []struct{ format, stored, want string }{
		{"General", "0.30000000000000004", "0.3"},
		{"General", "1.2345678901234501E+17", "123456789012345000"},
		{"General", "90000000000000000001", "90000000000000000001"},
		{"General", "-9007199254740993", "-9007199254740993"},
		{"General", "1.0000000000000001E-30", "1e-30"},
		{`General" days"`, "7", "7"},
		{"0.0%", "0.256", "0.256"},
		{"0.00E+00", "1234.5", "1234.5"},
		{`#,##0.00\ [$DM-407];[Red]\-#,##0.00`, "-1234.567", "-1234.567"},
		{`0.0 "days"`, "3.5", "3.5"},
		{`0.0 hrs`, "3.5", "3.5"},
		{`_("$"* #,##0_)`, "12", "12"},
		{"[Red]0", "12", "12"},
		{"@", "12", "12"},
		{"BOOLEAN", "1", "1"},
		{"00000", "501", "00501"},
		{"00000", "501.0", "00501"},
		{"00000", "1234567", "1234567"},
		{"00000", "1.5", "1.5"},
		{"00000", "-5", "-5"},
		{`000\-00\-0000`, "12345678", "012-34-5678"},
		{`"INV-"0000`, "42", "INV-0042"},
		{`00" kg"`, "5", "5"},
		{"00.00", "5", "5"},
		{"d/m/yy", "45322", "2024-01-31"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "45322", "2024-01-31"},
		{`[$-411]ggge"年"m"月"`, "45322", "2024-01-31"},
		{"MMM", "45322", "2024-01-31"},
		{"yyyy-mm-dd", "45322.75", "2024-01-31 18:00:00"},
		{"yyyy-mm-dd hh:mm", "42488.479166666664", "2016-04-28 11:30:00"},
		{"yyyy-mm-dd hh:mm", "42488.4791667", "2016-04-28 11:30:00"},
		{"yyyy-mm-dd hh:mm", "45322.999999999", "2024-02-01"},
		{"yyyy-mm-dd hh:mm:ss.000", "45322.500002893519", "2024-01-31 12:00:00.25"},
		{"yyyy-mm-dd", "1", "1900-01-01"},
		{"yyyy-mm-dd", "59", "1900-02-28"},
		{"yyyy-mm-dd", "60", "1900-02-29"},
		{"yyyy-mm-dd", "61", "1900-03-01"},
		{"yyyy-mm-dd", "-1", "1899-12-29"},
		{"yyyy-mm-dd", "2958465", "9999-12-31"},
		{"yyyy-mm-dd", "2958466", "2958466"},
		{"h:mm AM/PM", "0.54513888888888884", "13:05:00"},
		{"h:mm", "45322.5", "2024-01-31 12:00:00"},
		{"mm:ss", "0", "00:00:00"},
		{"[h]:mm", "1.5", "36:00:00"},
		{"[h]:mm", "-0.25", "-06:00:00"},
	} {
		if got := parseFormat(test.format).appendNumber(nil, []byte(test.stored), false); string(got) != test.want {
			t.Errorf("%s as %s is %s, want %s", test.stored, test.format, got, test.want)
		}
	}
}

func TestMomentsSurviveBothDateSystems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		want := time.Unix(random.Int64N(8e9)-2e9, 0).UTC()
		for from1904, unixDay := range map[bool]float64{false: 25569, true: 24107} {
			stored := strconv.FormatFloat(unixDay+float64(want.Unix())/86400, 'g', 15+random.IntN(3), 64)
			got := string(builtIn(22).appendNumber(nil, []byte(stored), from1904))
			if spelled := want.Format(time.DateTime); got != spelled && got+" 00:00:00" != spelled {
				t.Fatalf("%s (1904: %t) is %s, want %s", stored, from1904, got, spelled)
			}
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(`[$-409]d\-mmm "x" h:mm;@`, "45322.5")
	f.Add(`000\-00_)`, "12")
	f.Fuzz(func(t *testing.T, format, stored string) {
		got := parseFormat(format).appendNumber(nil, []byte(stored), len(format)%2 == 0)
		if (len(got) == 0) != (stored == "") || utf8.ValidString(stored) && !utf8.Valid(got) {
			t.Errorf("%q as %q is %q", stored, format, got)
		}
	})
}

func FuzzUnescape(f *testing.F) {
	f.Add("a\r_x000D_😀")
	f.Fuzz(func(t *testing.T, text string) {
		var escaped []byte
		for _, char := range text {
			if char == '_' || char < ' ' {
				escaped = fmt.Appendf(escaped, "_x%04X_", char)
			} else {
				escaped = utf8.AppendRune(escaped, char)
			}
		}
		if got := string(unescape(escaped)); got != string([]rune(text)) {
			t.Errorf("%q came back as %q", text, got)
		}
		if got := unescape([]byte(text)); len(got) > len(text) {
			t.Errorf("%q grew to %q", text, got)
		}
	})
}
