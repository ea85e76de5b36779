package charset

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func decode(t *testing.T, text io.Reader, name string) (decoded string, warned bool) {
	r, err := Decode(text, name)
	if err != nil {
		t.Fatal(err)
	}
	all, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(all), len(r.Warnings()) > 0
}

func encode(t *testing.T, text, name string) string {
	found, err := byName(name)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := found.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestDetects(t *testing.T) {
	rows := strings.Repeat("a,b\n", 20_000)
	for _, want := range []string{"a,b\nZürich,„Gruß“ 5 €\n", rows + "café", "café" + rows + "Gruß“"} {
		saved := []string{encode(t, want, "cp1252")}
		for _, name := range []string{"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"} {
			saved = append(saved, encode(t, want, name), encode(t, "\uFEFF"+want, name))
		}
		for i, text := range saved {
			if got, warned := decode(t, iotest.HalfReader(strings.NewReader(text)), ""); got != want || warned {
				t.Errorf("way %d: got %.40q, warned %v", i, got, warned)
			}
		}
	}
}

func TestOtherEncodingsWarnUntilNamed(t *testing.T) {
	for name, want := range map[string]string{"shift_jis": "id,東京都の人口", "windows-1251": "id,Москва", "MacRoman": "Zürich,Orléans", "cp1250": "Wrocław,Dąbrowa"} {
		text := encode(t, want, name)
		if _, warned := decode(t, strings.NewReader(text), ""); !warned {
			t.Errorf("%s gave no warning", name)
		}
		if got, warned := decode(t, strings.NewReader(text), name); got != want || warned {
			t.Errorf("%s: got %q, warned %v", name, got, warned)
		}
	}
	if _, err := Decode(strings.NewReader(""), "klingon"); err == nil || !strings.Contains(err.Error(), "`encoding`") {
		t.Errorf("an unknown name gave %v", err)
	}
}

func TestMixedTextKeepsBoth(t *testing.T) {
	gap := strings.Repeat("a,b\n", chunkBytes/2)
	for text, want := range map[string]string{
		"é東\xe9":                  "é東é",
		"é東" + gap + "\xe9":       "é東" + gap + "é",
		"caf\xe9" + gap + "é東京 ü": "café" + gap + "é東京 ü",
	} {
		if got, warned := decode(t, strings.NewReader(text), ""); got != want || !warned {
			t.Errorf("%.20q: got %q at the end, warned %v", text, got[max(0, len(got)-20):], warned)
		}
	}
}

func TestCharactersSurviveTheEndOfAChunk(t *testing.T) {
	for shift := range utf8.UTFMax + 1 {
		want := "é" + strings.Repeat("a", shift) + strings.Repeat("😀", chunkBytes/2)
		if got, warned := decode(t, strings.NewReader(want), ""); got != want || warned {
			t.Errorf("shift %d: changed %v, warned %v", shift, got != want, warned)
		}
	}
}

func FuzzIsUTF8HoweverItArrives(f *testing.F) {
	f.Add("é東\xe9\xf0\x9f")
	f.Add("a\x00b\x00\x00\xd8")
	f.Fuzz(func(t *testing.T, text string) {
		whole, _ := decode(t, strings.NewReader(text), "")
		r, err := Decode(iotest.OneByteReader(strings.NewReader(text)), "")
		if err != nil {
			t.Fatal(err)
		}
		if bytewise, err := io.ReadAll(iotest.OneByteReader(r)); err != nil || string(bytewise) != whole || !utf8.ValidString(whole) {
			t.Errorf("%q whole, %q byte by byte, error %v", whole, bytewise, err)
		}
	})
}
