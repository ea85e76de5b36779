// Package shell holds the parts of the SRQL prompt that need no agent: input, history, completion and definitions.
package shell

import (
	"maps"
	"slices"
	"strings"

	"aurum/query"
	"aurum/query/srql"
)

// nothing is a statement with an empty result. It also ends the body of a function above it.
const nothing = "\n[]\n"

// symbols is a set of names. A function's ends with "(", since functions and variables may share a name.
type symbols map[string]bool

// Entry is what was typed at one prompt.
type Entry struct {
	Text string
	// Empty is true if it has no statement, and Silent if it ends with a definition, and so has nothing to show.
	Empty, Silent bool

	defines, uses symbols
}

// Parse reads an entry. Its error is an *srql.Error.
func Parse(text string) (*Entry, error) {
	statements, err := srql.ParseEntry(text)
	if err != nil {
		return nil, err
	}
	entry := &Entry{Text: text, Empty: len(statements) == 0, defines: symbols{}, uses: symbols{}}
	for _, statement := range statements {
		var parameters []string
		entry.Silent = true
		switch s := statement.(type) {
		case *srql.Function:
			entry.defines[s.Name+"("], parameters = true, s.Parameters
		case *srql.Assignment:
			entry.defines[s.Name] = true
		default:
			entry.Silent = false
		}
		srql.Walk(statement, func(node srql.Node) {
			if call, ok := node.(*srql.Call); ok {
				entry.uses[call.Name+"("] = true
			} else if variable, ok := node.(*srql.Variable); ok && !slices.Contains(parameters, variable.Name) {
				entry.uses[variable.Name] = true
			}
		})
	}
	return entry, nil
}

// Memory keeps the entries that define something. The agent keeps none, so they are sent again when they are needed.
type Memory struct{ entries []*Entry }

// Keep remembers an entry's definitions, if it has any.
func (m *Memory) Keep(entry *Entry) {
	if len(entry.defines) > 0 {
		m.entries = append(m.entries, entry)
	}
}

// Names lists the variables, and the functions with "(" after each.
func (m *Memory) Names() []string {
	all := symbols{}
	for _, entry := range m.entries {
		maps.Copy(all, entry.defines)
	}
	return slices.Sorted(maps.Keys(all))
}

// Definitions returns the text of each entry that holds the latest definition of some name.
func (m *Memory) Definitions() (texts []string) {
	seen := symbols{}
	for _, entry := range slices.Backward(m.entries) {
		before := len(seen)
		if maps.Copy(seen, entry.defines); len(seen) > before {
			texts = append(texts, entry.Text)
		}
	}
	slices.Reverse(texts)
	return texts
}

// Program returns an entry as a whole program, and the number of lines that were put before it.
func (m *Memory) Program(entry *Entry) (text string, linesBefore int) {
	for _, earlier := range m.neededBy(entry) {
		text += earlier.Text + nothing
	}
	linesBefore = strings.Count(text, "\n")
	if text += entry.Text; entry.Silent {
		text += nothing
	}
	return text, linesBefore
}

// neededBy leaves out the entries that cannot change the result, so that a slow or broken one holds up no other.
func (m *Memory) neededBy(entry *Entry) (needed []*Entry) {
	bodies := map[string][]*Entry{} // by function
	for _, earlier := range m.entries {
		for name := range earlier.defines {
			if strings.HasSuffix(name, "(") {
				bodies[name] = append(bodies[name], earlier)
			}
		}
	}
	wanted := symbols{}
	want(wanted, entry, bodies, symbols{})
	for _, earlier := range slices.Backward(m.entries) {
		before := len(wanted)
		if maps.DeleteFunc(wanted, func(name string, _ bool) bool { return earlier.defines[name] }); len(wanted) < before {
			needed = append(needed, earlier)
			want(wanted, earlier, bodies, symbols{})
		}
	}
	for _, primitive := range query.Primitives() {
		delete(wanted, primitive.Name+"(")
	}
	known := m.Names()
	for name := range wanted {
		if _, found := slices.BinarySearch(known, name); found || entry.defines[name] {
			continue
		}
		// One of the agent's functions may use any name, and a misspelt variable's error suggests among them all.
		if strings.HasSuffix(name, "(") || entry.uses[name] && !entry.Silent {
			return m.entries
		}
	}
	slices.Reverse(needed)
	return needed
}

// want adds the names that an entry uses. A function looks its names up when it is called, so those count too.
func want(wanted symbols, entry *Entry, bodies map[string][]*Entry, seen symbols) {
	for name := range entry.uses {
		if !seen[name] {
			wanted[name], seen[name] = true, true
			for _, body := range bodies[name] {
				want(wanted, body, bodies, seen)
			}
		}
	}
}
