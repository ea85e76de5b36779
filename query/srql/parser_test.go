package srql

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode"
)

const runningExample = `contentSim(table: str) =
    drs = columns(table)
    return jaccardContentSim(drs) OR cosineSim(drs)
        OR rangeSim(drs)
match(columns: drs) = contentSim(columns) AND attributeNameSim(columns)
matchAndDisambig(columns: drs, value: str) =
    table(match(columns)) AND table(valueSearch(value))
t1 = "Profits_3Term_17", t2 = "ProfitsThirdTerm17.csv"
res = path(table(t1), table(t2), pkfkCandidate(), hops=3)
`

const runningExampleTree = `contentSim[table]{drs=columns(table); ((jaccardContentSim(drs) OR cosineSim(drs)) OR rangeSim(drs))}; ` +
	`match[columns]{(contentSim(columns) AND attributeNameSim(columns))}; ` +
	`matchAndDisambig[columns value]{(table(match(columns)) AND table(valueSearch(value)))}; ` +
	`t1="Profits_3Term_17"; t2="ProfitsThirdTerm17.csv"; res=path(table(t1), table(t2), pkfkCandidate(), hops=3)`

func showAll[T Node](nodes []T, separator string) string {
	var parts []string
	for _, node := range nodes {
		parts = append(parts, show(node))
	}
	return strings.Join(parts, separator)
}

func show(node Node) string {
	switch n := node.(type) {
	case *Function:
		return fmt.Sprintf("%s%v{%s}", n.Name, n.Parameters, showAll(n.Body, "; "))
	case *Assignment:
		return n.Name + "=" + show(n.Value)
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", show(n.Left), n.Operator, show(n.Right))
	case *Call:
		return n.Name + "(" + showAll(n.Arguments, ", ") + ")"
	case Argument:
		return strings.TrimPrefix(n.Name+"=", "=") + show(n.Value)
	case *List:
		return "[" + showAll(n.Items, ", ") + "]"
	case *Variable:
		return n.Name
	case *String:
		return fmt.Sprintf("%q", n.Value)
	case *Number:
		return n.Text
	case *Boolean:
		return fmt.Sprint(n.Value)
	}
	panic(fmt.Sprintf("unknown node %T", node))
}

var programs = []struct{ text, tree string }{
	{runningExample, runningExampleTree},
	{strings.ReplaceAll(runningExample, "    ", ""), runningExampleTree},
	{strings.ReplaceAll(runningExample, "    ", "\t"), runningExampleTree},
	{"\uFEFF" + strings.ReplaceAll(runningExample, "\n", "\r\n"), runningExampleTree},
	{"  " + strings.ReplaceAll(runningExample, "\n", " # note\n\n  "), runningExampleTree},
	{"a OR b AND c EXCEPT d", "((a OR (b AND c)) EXCEPT d)"},
	{"(a OR b) AND\nc", "((a OR b) AND c)"},
	{"f(x) = x\n  AND y\nf(1)", "f[x]{(x AND y)}; f(1)"},
	{"f() = y = 1; return y; f()", "f[]{y=1; y}; f()"},
	{"f(x) =\n  y = x\nf(2)", "f[x]{y=x}; f(2)"},
	{"x = a\n(b)", "x=a; b"},
	{"f(\n1,\nvalues=[\"a\", -2.5e3, .5, true,],\n)", `f(1, values=["a", -2.5e3, .5, true])`},
	{`"a#b\"\u00e9\ud83d\ude00\\"`, `"a#b\"é😀\\"`},
	{`größe = "AND";`, `größe="AND"`},
}

func TestParse(t *testing.T) {
	for _, c := range programs {
		program, err := Parse(c.text)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := showAll(program.Statements, "; "); got != c.tree {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.tree)
		}
	}
}

var faults = []struct{ text, place, words string }{
	{" # nothing", "1:1", "empty"},
	{`f("a"`, "1:2", `add ")"`},
	{`f("a" "b")`, "1:7", `add ","`},
	{`f("a"))`, "1:7", "remove it"},
	{"x = 1\nf(\"a)\n\"", "2:3", "never closed"},
	{`f('a')`, "1:3", "double quotes"},
	{`f(”Sales”)`, "1:3", "straight double quotes"},
	{`"é" and b`, "1:5", "write AND in capitals"},
	{"a && b", "1:3", "write AND"},
	{"a OR\n\n", "1:5", "found the end of the query"},
	{`f(orders:id)`, "1:9", "double quotes"},
	{`"C:\data"`, "1:4", "backslash"},
	{`"\u12"`, "1:2", "escape"},
	{"\"a\tb\"", "1:3", `\u0009`},
	{"f(a=1, 2)", "1:8", "named arguments last"},
	{"f(x, x) = x\nf(1)", "1:6", "two parameters"},
	{`f("x") = 1`, "1:3", "parameter's name"},
	{"f(x) = x", "1:1", "ends with a definition"},
	{"f(x) =\n  g(y) = y\n  g(x)\nf(1)", "2:3", "inside another"},
	{"f(x) =\n  return x\n  x\nf(1)", "3:3", "after the function's return"},
	{"return 1", "1:1", "remove it"},
	{"(a, b)", "1:1", "[a, b]"},
	{"1e999", "1:1", "too large"},
	{"a\xff", "1:2", "UTF-8"},
	{strings.Repeat("[", MaxNesting+1), fmt.Sprint("1:", MaxNesting+1), "limit of 100"},
}

func TestErrorsGivePlaceAndAdvice(t *testing.T) {
	tooLong := struct{ text, place, words string }{strings.Repeat("a", MaxLength+1), "1:1", "limit is"}
	for _, c := range append(faults, tooLong) {
		_, err := Parse(c.text)
		var fault *Error
		if !errors.As(err, &fault) {
			t.Errorf("%.40q: got %v", c.text, err)
		} else if fmt.Sprintf("%d:%d", fault.Line, fault.Column) != c.place || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.40q: got %q, want %q at %s", c.text, err, c.words, c.place)
		}
	}
}

func TestCaretStandsUnderTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\t\"日本\" ? # \x1b[2J\r\nb": " \"日本\" ? # \uFFFD[2J\n        ^",
		strings.Repeat(" ", 500) + "?": "..." + strings.Repeat(" ", 60) + "?\n" + strings.Repeat(" ", 63) + "^",
	} {
		var fault *Error
		if _, err := Parse(text); !errors.As(err, &fault) || fault.Excerpt != want {
			t.Errorf("%q: got %#v, want the excerpt %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range programs {
		f.Add(c.text)
	}
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, err := Parse(text)
		if err == nil {
			if showAll(program.Statements, "; ") == "" {
				t.Fatal("an empty program was accepted")
			}
			return
		}
		var fault *Error
		if !errors.As(err, &fault) || fault.Line < 1 || fault.Line > strings.Count(text, "\n")+1 || fault.Suggestion == "" {
			t.Fatalf("bad error %#v", err)
		}
		if shown := err.Error() + strings.Replace(fault.Excerpt, "\n", "", 1); strings.ContainsFunc(shown, unicode.IsControl) {
			t.Fatalf("control character in %q", shown)
		}
	})
}
