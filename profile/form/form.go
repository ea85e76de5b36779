// Package form describes the ways in which a key is reduced to a plainer spelling, such as CUST-001042 to 1042.
// A form is a rule without literals, since a prefix is part of a cell.
package form

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on a form that a person writes.
const (
	MaxSteps = 8
	MaxCount = 256 // characters that one step drops or keeps
)

// Form is steps with commas between them, as in "drop 5, integer". The empty form leaves a value as it is.
type Form string

// Op is what a step does. But for Bytes and Field, which come first, it works on trimmed text in small letters.
type Op string

// The operations, as they are written.
const (
	Bytes        Op = "bytes"
	Field        Op = "field"
	DropLastWord Op = "drop last word"
	DropLast     Op = "drop last"
	Drop         Op = "drop"
	First        Op = "first"
	Before       Op = "before"
	After        Op = "after"
	LastWord     Op = "last word"
	NoRemark     Op = "no remark"
	Turn         Op = "turn"
	Integer      Op = "integer"
	Hex          Op = "hex"
	UUID         Op = "uuid"
	Date         Op = "date"
	Code         Op = "code"
)

// Step is one operation with its argument.
type Step struct {
	Op Op
	// Count is of characters, Mark a separator, and Name a field's path or a list's name.
	Count int
	Mark  byte
	Name  string
}

// argument is what follows an operation.
type argument string

const (
	aCount argument = "N"
	aMark  argument = "MARK"
	aPath  argument = "NAME"
	aList  argument = "LIST"
)

type operation struct {
	op    Op
	takes argument
	words string // with a place for the argument
}

// operations has a longer name before one that it starts with.
var operations = []operation{
	{Bytes, "", "as hex digits"},
	{Field, aPath, "at its JSON field %s"},
	{DropLastWord, "", "without its last word"},
	{DropLast, aCount, "without its last %s"},
	{Drop, aCount, "without its first %s"},
	{First, aCount, "cut to its first %s"},
	{Before, aMark, "before its first %s"},
	{After, aMark, "after its first %s"},
	{LastWord, "", "cut to its last word"},
	{NoRemark, "", "without a remark in brackets"},
	{Turn, aMark, "turned round at its first %s"},
	{Integer, "", "as a whole number"},
	{Hex, "", "as bare hex digits"},
	{UUID, "", "as a UUID"},
	{Date, "", "as a date"},
	{Code, aList, "as the code of a %s"},
}

// Marks are the separators that a step can name, in the order of markNames.
const Marks = ", -/_.:|"

var (
	markNames = []string{"comma", "space", "dash", "slash", "underscore", "dot", "colon", "bar"}
	// A path is written into statements, so it holds nothing that any engine would need quoted.
	fieldPath = regexp.MustCompile(`^[A-Za-z_]\w{0,63}(\.[A-Za-z_]\w{0,63}){0,7}$`)
)

// Of writes steps as a form.
func Of(steps ...Step) Form {
	written := make([]string, len(steps))
	for i, step := range steps {
		written[i] = strings.TrimSpace(string(step.Op) + " " + step.argument())
	}
	return Form(strings.Join(written, ", "))
}

func (s Step) argument() string {
	switch {
	case s.Count > 0:
		return strconv.Itoa(s.Count)
	case s.Mark != 0:
		return markNames[strings.IndexByte(Marks, s.Mark)]
	}
	return s.Name
}

// Parse reads a form as a person types it.
func Parse(text string) (steps []Step, _ error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for i, written := range strings.Split(text, ",") {
		step, err := parseStep(strings.Join(strings.Fields(written), " "))
		switch {
		case err != nil:
			return nil, fmt.Errorf("step %d of the form: %w", i+1, err)
		case i == MaxSteps:
			return nil, fmt.Errorf("a form has at most %d steps", MaxSteps)
		case i > 0 && (step.Op == Bytes || step.Op == Field):
			return nil, fmt.Errorf("step %d of the form: %s can only come first", i+1, step.Op)
		case step.Op == Turn && slices.ContainsFunc(steps, func(s Step) bool { return s.Op == Turn }):
			return nil, fmt.Errorf("step %d of the form: a value can be turned only once", i+1)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func parseStep(text string) (Step, error) {
	var usages []string
	for _, o := range operations {
		usage, name := strings.TrimSpace(string(o.op)+" "+string(o.takes)), string(o.op)+" "
		if usages = append(usages, usage); len(text)+1 < len(name) || !strings.EqualFold((text + " ")[:len(name)], name) {
			continue
		}
		var wanted string
		step, given, valid := Step{Op: o.op}, strings.TrimSpace(text[len(o.op):]), false
		switch o.takes {
		case aCount:
			step.Count, _ = strconv.Atoi(given) // zero is refused below
			valid, wanted = step.Count > 0 && step.Count <= MaxCount, fmt.Sprintf("a number of characters from 1 to %d", MaxCount)
		case aMark:
			if at := slices.Index(markNames, strings.ToLower(given)); at >= 0 {
				step.Mark, valid = Marks[at], true
			}
			wanted = "one of " + strings.Join(markNames, ", ")
		case aPath:
			step.Name, valid, wanted = given, fieldPath.MatchString(given), "a name of letters, digits and underscores, or several with dots between them"
		case aList:
			step.Name = listName(given)
			valid, wanted = List(step.Name) != nil, "country, currency, language, or a country's states as in: state of US"
		default:
			valid, wanted = given == "", "nothing after it"
		}
		if !valid {
			return Step{}, fmt.Errorf("%s takes %s", o.op, wanted)
		}
		return step, nil
	}
	return Step{}, fmt.Errorf("it is none of: %s", strings.Join(usages, "; "))
}

// Steps is nil for the empty form, and for one that cannot be read.
func (f Form) Steps() []Step {
	steps, _ := Parse(string(f))
	return steps
}

// Valid reports a form that has steps, written as Of writes them.
func (f Form) Valid() bool { return f != "" && Of(f.Steps()...) == f }

// Field returns the path of the JSON field that the form starts from, if any.
func (f Form) Field() string {
	first, _, _ := strings.Cut(string(f), ",")
	if path, found := strings.CutPrefix(first, string(Field)+" "); found {
		return path
	}
	return ""
}

// List returns the name of the list whose codes the form gives, if any.
func (f Form) List() string {
	last := strings.TrimSpace(string(f[strings.LastIndexByte(string(f), ',')+1:]))
	if name, found := strings.CutPrefix(last, string(Code)+" "); found {
		return name
	}
	return ""
}

// Words says what the form does, in words that follow a column's name.
func (f Form) Words() string {
	var said []string
	for _, step := range f.Steps() {
		o, argument := operations[slices.IndexFunc(operations, func(o operation) bool { return o.op == step.Op })], step.argument()
		if step.Count == 1 {
			argument = "character"
		} else if step.Count > 1 {
			argument += " characters"
		}
		said = append(said, strings.Replace(o.words, "%s", argument, 1))
	}
	return strings.Join(said, ", ")
}

// nameMark parts a column's name from a form.
const nameMark = "\x00"

// On names a column's values under the form, wherever a value index or a tuple takes a column's name.
func (f Form) On(column string) string {
	if f == "" {
		return column
	}
	return column + nameMark + string(f)
}

// Cut undoes On.
func Cut(name string) (column string, f Form) {
	if at := strings.LastIndex(name, nameMark); at >= 0 && Form(name[at+1:]).Valid() {
		return name[:at], Form(name[at+1:])
	}
	return name, ""
}

// Pair is the forms of a column that refers, and of its key.
type Pair struct {
	Child Form `msgpack:"Child,omitempty"`
	Key   Form `msgpack:"Key,omitempty"`
}

// Reduces reports whether either side has a form.
func (p Pair) Reduces() bool { return p != Pair{} }
