package srql

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// excerptReach is how many characters an excerpt shows on each side of the caret.
const excerptReach = 60

// Error is a fault in a program, or a limit that it exceeds.
type Error struct {
	Line, Column        int // from 1; columns count characters
	Message, Suggestion string
	Excerpt             string // the line, and a caret on a second line
}

// Error gives everything but the excerpt, on one line.
func (e *Error) Error() string {
	text := fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	if e.Suggestion != "" {
		text += "; " + e.Suggestion
	}
	return text
}

// ErrorAt makes the error for a position in the program.
func (p *Program) ErrorAt(at Pos, message, suggestion string) *Error {
	if p.Library != nil && at >= libraryStart {
		return p.Library.errorAt(at, message, suggestion)
	}
	start := strings.LastIndexByte(p.Text[:at], '\n') + 1
	before := p.Text[start:at]
	after, _, _ := strings.Cut(p.Text[at:], "\n")
	left, right := printable(before), printable(strings.TrimSuffix(after, "\r"))
	if len(left) > excerptReach {
		left = append([]rune("..."), left[len(left)-excerptReach:]...)
	}
	if len(right) > excerptReach {
		right = append(right[:excerptReach], []rune("...")...)
	}
	return &Error{
		Line:       strings.Count(p.Text[:start], "\n") + 1,
		Column:     utf8.RuneCountInString(before) + 1,
		Message:    message,
		Suggestion: suggestion,
		Excerpt:    string(left) + string(right) + "\n" + strings.Repeat(" ", runewidth.StringWidth(string(left))) + "^",
	}
}

// printable keeps a program's text from steering the terminal that shows it.
func printable(text string) []rune {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsSpace(r) {
			runes[i] = ' '
		} else if !unicode.IsGraphic(r) {
			runes[i] = utf8.RuneError
		}
	}
	return runes
}
