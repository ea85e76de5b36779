package logs

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxSteps bounds the tokens of a template. What follows is free text.
	maxSteps = 64
	// coverage is the share of its lines that must agree with a template.
	coverage = 0.9
	// constancy is the share in which a word must stand to be the template's own.
	constancy = 0.98
)

// step is one token of a template: constant text, or a field.
type step struct {
	before, literal string
	class           class
	name            string
}

// template is how one line of a record is written.
type template struct {
	steps []step
	// tail names the free text after the steps. Without it the line ends there.
	tail string
}

func tokensOf(line []byte) (tokens []token) {
	t := tokenizer{line: line}
	for found, more := t.next(); more && len(tokens) <= maxSteps; found, more = t.next() {
		tokens = append(tokens, found)
	}
	return tokens
}

// commonest returns the key that most items have, the first of equals, and how many have it.
func commonest[T any, K comparable](items []T, keyOf func(T) K) (best K, most int) {
	counts := map[K]int{}
	for _, item := range items {
		counts[keyOf(item)]++
	}
	for _, item := range items {
		if key := keyOf(item); counts[key] > most {
			best, most = key, counts[key]
		}
	}
	return best, most
}

func atLeast(count int, share float64, of int) bool {
	return count > 0 && float64(count) >= share*float64(of)
}

// learnTemplate walks lines token by token for as long as they agree, and reports whether they end together.
func learnTemplate(lines [][]byte) (steps []step, whole bool) {
	alive := make([][]token, len(lines))
	for i, line := range lines {
		alive[i] = tokensOf(line)
	}
	for at := 0; at < maxSteps; at++ {
		longer := slices.DeleteFunc(slices.Clone(alive), func(tokens []token) bool { return len(tokens) <= at })
		before, agreeing := commonest(longer, func(tokens []token) string { return tokens[at].before })
		if !atLeast(agreeing, coverage, len(lines)) {
			whole = atLeast(len(alive)-len(longer), coverage, len(lines))
			break
		}
		alive = slices.DeleteFunc(longer, func(tokens []token) bool { return tokens[at].before != before })
		next := step{before: before}
		if kind, count := commonest(alive, func(tokens []token) class { return tokens[at].class }); atLeast(count, coverage, len(alive)) {
			next.class = kind
		}
		text, count := commonest(alive, func(tokens []token) string { return string(tokens[at].text) })
		if next.class == word && atLeast(count, constancy, len(alive)) && !strings.ContainsAny(before, `="[`) {
			next.literal = text
		}
		steps = append(steps, next)
	}
	if whole && !slices.ContainsFunc(steps, func(s step) bool { return s.class != word && s.class != mixed || s.before != "" || s.literal != "" }) {
		return nil, false // sentences that happen to be of one length
	}
	for !whole && len(steps) > 0 && !isFirm(steps, len(steps)-1) {
		if last := len(steps) - 1; last > 0 && steps[last].before != "" && steps[last].literal == "" && strings.ContainsAny(steps[last].before, ":|\t") {
			return steps[:last], false // the mark closes the step before it
		}
		steps = steps[:len(steps)-1]
	}
	return steps, whole
}

// isFirm tells a field from the first words of free text, which agree only in being words.
func isFirm(steps []step, at int) bool {
	switch s := steps[at]; {
	case s.literal != "":
		return at > 0 && strings.Trim(s.literal, "-:") == ""
	case s.class == moment || s.class == level || strings.ContainsAny(s.before, `["(<`):
		return true
	case strings.HasSuffix(s.before, "="):
		return steps[max(at-1, 0)].literal != ""
	default:
		return s.class == coded && (at == 0 || steps[at-1].literal != "" || steps[at-1].class != word && steps[at-1].class != mixed)
	}
}

// namer gives the fields of a log distinct names.
type namer struct {
	names []string
	// guessed says that some name is a word of the log that nothing marks as one.
	guessed bool
}

func (n *namer) claim(wanted string) string {
	name := wanted
	for count := 2; slices.Contains(n.names, name); count++ {
		name = wanted + "_" + strconv.Itoa(count)
	}
	n.names = append(n.names, name)
	return name
}

// name calls each field after the word before it, or else after its class or its place.
func (n *namer) name(steps []step) {
	for i := range steps {
		s, label := &steps[i], ""
		if i > 0 && isKey([]byte(steps[i-1].literal)) {
			label = steps[i-1].literal
		}
		switch marked := strings.ContainsAny(s.before, ":="); {
		case s.literal != "":
		case label != "" && (marked || s.class != level && s.class != moment):
			s.name, n.guessed = n.claim(strings.ToLower(label)), n.guessed || !marked
		case s.class == moment:
			s.name = n.claim("time")
		case s.class == level:
			s.name = n.claim("level")
		default:
			s.name = n.claim("field_" + strconv.Itoa(len(n.names)+1))
		}
	}
}

// field is a value of a record.
type field struct {
	name  string
	value []byte
}

// match appends a line's fields, and returns how many steps it follows and the text that is left.
// If it follows only some, the fields are those before the template's first own word.
func (t *template) match(line []byte, fields []field) (_ []field, steps int, rest []byte) {
	walk, own, ownStart := tokenizer{line: line}, -1, 0
	for i, s := range t.steps {
		passed := walk.at
		found, more := walk.next()
		fits := more && found.before == s.before && (s.literal == "" || s.literal == string(found.text)) && (s.class != moment || found.class == moment)
		if own < 0 && (!fits || isKey([]byte(s.literal)) && i > 0) {
			own, ownStart = len(fields), passed
		}
		if !fits {
			return fields[:own], i, trimRest(line[ownStart:])
		}
		if found.class == moment {
			found.text = spellMoment(found.text)
		}
		if s.literal == "" {
			fields = append(fields, field{s.name, bytes.TrimSpace(found.text)})
		}
	}
	return fields, len(t.steps), trimRest(line[walk.at:])
}

// trimRest drops the marks between the fields and the free text.
func trimRest(rest []byte) []byte {
	rest = bytes.TrimLeft(rest, " \t])>}:|,;=")
	return bytes.TrimPrefix(rest, []byte("- "))
}
