package ctl

import (
	"fmt"
	"strings"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// The output formats.
const (
	formatTable   = "table"
	formatJSON    = "json"
	formatCSV     = "csv"
	formatXLSX    = "xlsx"
	formatParquet = "parquet"
)

// conclude ends the output, and warns of what the answer lacks.
func (s *session) conclude(answer *wire.Answer) error {
	if err := s.out.Flush(); err != nil {
		return err
	}
	for _, warning := range answer.Warnings {
		s.warn(warning)
	}
	if answer.Truncated {
		s.warn("the results stop at a limit: narrow the query, or raise the limit= of a path")
	}
	if answer.Complete {
		return nil
	}
	if len(answer.Missing) > 0 {
		s.warn("the answer is incomplete: it lacks " + strings.Join(answer.Missing, ", "))
	}
	return errIncomplete
}

func (s *session) noteNoResults() { s.note(noResults) }

// note tells a person something that a script reads from the answer itself.
func (s *session) note(text string) {
	if s.format == formatTable {
		_, _ = fmt.Fprintln(s.stderr, render.Escape(text))
	}
}

func (s *session) warn(message string) {
	_, _ = fmt.Fprintln(s.stderr, "warning:", render.Escape(message))
}

func (s *session) warnOfProblems(problems []wire.Problem) {
	if s.problemsShown {
		return
	}
	s.problemsShown = true
	for _, problem := range problems {
		s.warn(strings.TrimSuffix(problem.FullName(), "/") + ": " + problem.Message)
	}
}
