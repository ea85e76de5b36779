package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func parsed(t *testing.T, text string) *Entry {
	t.Helper()
	entry, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestLinesAreGatheredIntoEntries(t *testing.T) {
	want := []string{
		"a = table(\n\n\"x(\"\n)", "b = a OR # why\na", "f(x) =\n  y = x\n  return y", "f(a)", "g() = a", ".help path(",
		"h() =\n  ) oops\n  a", "a)(", "k() =\n\ta", "table(",
	}
	input := NewInput(strings.NewReader(strings.Join(want, "\r\n")))
	line := 1
	for _, text := range want {
		if got, err := input.Next(t.Context()); got != text || err != nil || input.Line != line {
			t.Fatalf("got %q on line %d, %v; want %q on line %d", got, input.Line, err, text, line)
		}
		line += strings.Count(text, "\n") + 1
	}
	if got, err := input.Next(t.Context()); err == nil {
		t.Errorf("got %q after the end", got)
	}
}

func TestOnlyNeededDefinitionsAreSent(t *testing.T) {
	texts := []string{`a = "old"`, `b = a`, `a = "new"`, `f(b) = b OR c`, `c = "late"`, `c = c OR "more"`, `g() = table("t")`}
	var memory Memory
	for _, text := range texts {
		memory.Keep(parsed(t, text))
	}
	for text, needed := range map[string][]int{
		`table("t")`: nil, `a`: {2}, `b`: {0, 1}, `f("t")`: {3, 4, 5}, `g()`: {6}, `fromTheAgent()`: {0, 1, 2, 3, 4, 5, 6},
	} {
		want := ""
		for _, i := range needed {
			want += texts[i] + nothing
		}
		if got, before := memory.Program(parsed(t, text)); got != want+text || before != 2*len(needed) {
			t.Errorf("%s: got %q after %d lines, want %q", text, got, before, want+text)
		}
	}
}

func TestCompletion(t *testing.T) {
	c := Completer{Memory: &Memory{}, Commands: []string{".help"}, Columns: map[string][]string{"Orders": {"id", `a"b`, "é\x1b"}}}
	c.Memory.Keep(parsed(t, "mine = 1; mix(x) = x"))
	for line, want := range map[string][]string{
		`x = pkfk|`:         {`x = pkfkCandidate(`},
		`"é" OR mi|)`:       {`"é" OR mine)`, `"é" OR mix()`},
		`table("or|")`:      {`table("Orders")`},
		`table("orders:|`:   {`table("Orders:a\"b`, `table("Orders:id`, `table("Orders:é\u001b`},
		`table("\"", "ord|`: {`table("\"", "Orders`},
		`.describe o|`:      {`.describe Orders`},
		`.h|`:               {`.help`},
		`nothingLikeIt|`:    nil,
	} {
		before, after, _ := strings.Cut(line, "|")
		head, got, tail := c.Complete(before+after, len([]rune(before)))
		for i := range got {
			got[i] = head + got[i] + tail
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestHistoryLastsAndIsBounded(t *testing.T) {
	t.Setenv("AURUM_HISTORY", filepath.Join(t.TempDir(), "new", "history"))
	path, _, err := loadHistory()
	for i := 0; i <= historyLines && err == nil; i++ {
		err = appendHistory(path, strconv.Itoa(i))
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, lines, err := loadHistory(); err != nil || len(lines) != historyLines || lines[0] != "1" {
		t.Errorf("got %d lines, %v", len(lines), err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not private: %v, %v", info, err)
	}
}
