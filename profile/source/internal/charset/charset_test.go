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
	found, err := lookUp(name)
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
	for _, want := range []string{"a,b\nZürich,„Gruß“ 5 €\n", strings.Repeat("a,b\n", 20_000) + "café"} {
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
	if got, warned := decode(t, strings.NewReader("é東\xe9"), ""); got != "é東é" || !warned {
		t.Errorf("got %q, warned %v", got, warned)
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
