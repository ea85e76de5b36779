package shell

import (
	"slices"
	"strings"
	"unicode"

	"aurum/query"
	"aurum/query/srql"
)

// Completer proposes the rest of the word at the cursor.
type Completer struct {
	Memory   *Memory
	Commands []string
	// Columns has each table's column names, by the table's short name.
	Columns map[string][]string
}

// Complete returns the text before the word, what may stand in its place, and the text after the cursor.
func (c *Completer) Complete(line string, cursor int) (head string, choices []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	command, argument, hasArgument := strings.Cut(before, " ")
	word := before[len(strings.TrimRightFunc(before, inName)):]
	switch quote := openQuote(before); {
	case command == ".describe" && hasArgument:
		word, choices = argument, c.names(argument)
	case strings.HasPrefix(before, ".") && !hasArgument:
		word, choices = before, slices.Clone(c.Commands)
	case quote >= 0:
		word = before[quote+1:]
		choices = c.names(word)
		for i, name := range choices {
			choices[i] = srql.Escape(name)
		}
	case strings.TrimSpace(before) == "": // Tab indents a function's body
		return before, []string{"    "}, tail
	default:
		choices = append(c.Memory.Names(), "AND ", "OR ", "EXCEPT ", "return ")
		for _, primitive := range query.Primitives() {
			choices = append(choices, primitive.Name+"(")
		}
	}
	typed := strings.ToLower(word)
	choices = slices.DeleteFunc(choices, func(choice string) bool {
		return !strings.HasPrefix(strings.ToLower(choice), typed) || strings.ContainsFunc(choice, unicode.IsControl)
	})
	slices.Sort(choices)
	return before[:len(before)-len(word)], slices.Compact(choices), tail
}

// names lists the tables, and the columns of a table that is named before a colon.
func (c *Completer) names(word string) (names []string) {
	word = strings.ToLower(word)
	for table, columns := range c.Columns {
		names = append(names, table)
		if strings.HasPrefix(word, strings.ToLower(srql.Escape(table))+":") {
			for _, column := range columns {
				names = append(names, table+":"+column)
			}
		}
	}
	return names
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// openQuote returns where the string that a text ends in began, or -1.
func openQuote(text string) int {
	start := -1
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && start >= 0:
			i++
		case text[i] == '"' && start >= 0:
			start = -1
		case text[i] == '"':
			start = i
		}
	}
	return start
}
