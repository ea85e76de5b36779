package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/peterh/liner"

	"aurum/query/srql"
)

const (
	firstPrompt = "srql> "
	laterPrompt = "  ... "
)

// Input gathers lines into entries.
type Input struct {
	// Line is the number of the line on which the last entry began.
	Line int

	read  func(prompt string) (string, error)
	count int
	ahead string // a line that ended the entry before it
	ended bool
}

// NewInput reads from a pipe or a file, with no prompt.
func NewInput(from io.Reader) *Input {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, srql.MaxLength)
	return &Input{read: func(string) (string, error) {
		if lines.Scan() {
			return strings.TrimPrefix(lines.Text(), "\uFEFF"), nil
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return "", fmt.Errorf("a line is over the limit of %d MiB", srql.MaxLength>>20)
		} else if lines.Err() != nil {
			return "", lines.Err()
		}
		return "", io.EOF
	}}
}

// Next returns the next entry, or io.EOF. It must not be called again once its context has ended.
func (in *Input) Next(ctx context.Context) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() { // a read cannot be cancelled
		var err error
		text, err = in.gather()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (in *Input) gather() (string, error) {
	text, err := in.line(firstPrompt)
	in.Line = in.count
	for err == nil && !IsCommand(text) {
		unfinished := srql.Unfinished(text)
		if !unfinished && !inBody(text) {
			break
		}
		var line string
		if line, err = in.line(laterPrompt); errors.Is(err, io.EOF) {
			return text, nil
		}
		if err == nil && !unfinished && !indented(line) {
			in.ahead = strings.TrimSpace(line)
			break
		}
		text += "\n" + line
	}
	if errors.Is(err, liner.ErrPromptAborted) {
		return "", nil
	}
	return text, err
}

func (in *Input) line(prompt string) (line string, err error) {
	if line, in.ahead = in.ahead, ""; line != "" {
		return line, nil
	}
	if in.ended {
		return "", io.EOF
	}
	line, err = in.read(prompt)
	in.count, in.ended = in.count+1, errors.Is(err, io.EOF)
	return line, err
}

// IsCommand tells a command to the shell from SRQL.
func IsCommand(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, ".") || text == "help" || text == "quit" || text == "exit"
}

func indented(line string) bool {
	return strings.TrimSpace(line) != "" && (line[0] == ' ' || line[0] == '\t')
}

// inBody reports whether a text ends in the indented body of a function, which may have more lines.
func inBody(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if !indented(text[strings.LastIndexByte(text, '\n')+1:]) || first == text {
		return false
	}
	// Only the head is parsed, so that the rest of a faulty body is not run as entries of its own.
	statements, err := srql.ParseEntry(first + "\n []")
	if err != nil || len(statements) == 0 {
		return false
	}
	_, defines := statements[len(statements)-1].(*srql.Function)
	return defines
}
