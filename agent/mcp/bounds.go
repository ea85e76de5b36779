package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent/wire"
)

// The limits of an answer, which has to fit in an assistant's context.
const (
	defaultResults = 20
	maxResults     = 200
	maxListBytes   = 32 << 10
	maxTextRunes   = 2000 // of a note, a comment or a message
)

// caveats open every answer.
type caveats struct {
	Notices   []string `json:"notices,omitempty" jsonschema:"what to know before relying on this answer"`
	Complete  bool     `json:"complete" jsonschema:"false if a site did not take part"`
	Truncated bool     `json:"truncated" jsonschema:"true if there are more results than these"`
}

func (s *caveats) notice(format string, args ...any) {
	if text := clip(fmt.Sprintf(format, args...)); !slices.Contains(s.Notices, text) {
		s.Notices = append(s.Notices, text)
	}
}

// caveatsOf gathers the caveats of the agent's answers.
func caveatsOf(answers ...wire.Answer) caveats {
	s := caveats{Complete: true}
	for _, answer := range answers {
		if !answer.Complete {
			s.Complete = false
			s.notice("Incomplete: results may be lacking, since these sites did not take part: %s.", strings.Join(answer.Missing, ", "))
		}
		if len(answer.Warnings) > 0 {
			s.notice("%s", strings.Join(answer.Warnings, "; "))
		}
	}
	return s
}

func (s *caveats) cut(format string, args ...any) {
	s.Truncated = true
	s.notice("Cut: "+format, args...)
}

// markStale passes on whether a result is stale, and gives notice if so.
func (s *caveats) markStale(stale bool) bool {
	if stale {
		s.notice("Stale: what is marked stale is known from an earlier reading, since the last one failed or its site is offline.")
	}
	return stale
}

// leading converts the first items: up to limit, and as many as fit in maxListBytes.
func leading[From, To any](items []From, limit int, convert func(From) To) []To {
	kept, room := []To{}, maxListBytes
	for _, item := range items[:min(limit, len(items))] {
		converted := convert(item)
		if room -= len(jsonOf(converted)) + len(","); room < 0 {
			break
		}
		kept = append(kept, converted)
	}
	return kept
}

// best is leading for ranked results, with notice of what is left out. more says that the agent left some out too.
func best[From, To any](s *caveats, items []From, more bool, limit int, convert func(From) To) []To {
	kept := leading(items, limit, convert)
	switch {
	case len(kept) < min(limit, len(items)):
		s.cut("only the first %d results fit in %d KiB. Ask a narrower question.", len(kept), maxListBytes>>10)
	case more, len(kept) < len(items):
		s.cut("there are more results than these %d. Raise limit, or ask a narrower question.", len(kept))
	}
	return kept
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxTextRunes {
		return string(runes[:maxTextRunes]) + "… [cut]"
	}
	return text
}

// arguments is the schema of a tool's input, by which the SDK checks a call and fills in defaults.
func arguments(properties map[string]*jsonschema.Schema, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: properties, Required: required,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

func textArgument(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description, MinLength: new(1)}
}

func countArgument(description string, usual, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: description, Default: []byte(jsonOf(usual)), Minimum: new(1.0), Maximum: new(float64(most))}
}

func choiceArgument(description string, choices ...string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string", Description: description}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}
