package form

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// minRunOn is how many values show that a prefix of letters is constant, when more letters follow it at once.
const minRunOn = 20

// affixes is what all values start with, and end with.
type affixes struct{ prefix, suffix []rune }

func (a affixes) steps() (steps []Step) {
	if len(a.prefix) > 0 {
		steps = append(steps, Step{Op: Drop, Count: len(a.prefix)})
	}
	if len(a.suffix) > 0 {
		steps = append(steps, Step{Op: DropLast, Count: len(a.suffix)})
	}
	return steps
}

// withoutAffixes returns the form that drops all that is constant. The second drops only the outermost part, since
// the rest may belong to the key.
func (s Sample) withoutAffixes() (forms []Form) {
	a, steps := s.affixedIDs()
	if steps == nil {
		a = s.affixes(0)
		if steps = a.steps(); steps == nil || !s.Under(steps...).fits(nearlyAll, func(rest []byte) bool { return len(rest) > 0 }) {
			return nil
		}
		if list := s.Under(steps...).list(); list != "" {
			steps = append(steps, Step{Op: Code, Name: list})
		}
	}
	forms = append(forms, Of(steps...))
	if steps[len(steps)-1].Op == Date {
		return append(forms, Of(append(a.steps(), Step{Op: Integer})...)) // a calendar's key may be such a number
	}
	outer := affixes{suffix: a.suffix}
	if at := slices.IndexFunc(a.prefix, func(r rune) bool { return classOf(r) == other }); len(a.suffix) == 0 && at > 0 {
		outer.prefix = a.prefix[:at+1]
	}
	if kept := a.prefix[len(outer.prefix):]; outer.steps() != nil && slices.ContainsFunc(kept, unicode.IsLetter) {
		forms = append(forms, Of(outer.steps()...))
	}
	return forms
}

// affixedIDs finds numbers or hex ids inside affixes. It allows a few other values, but only such as the form makes
// nothing of: another prefix marks another kind of thing.
func (s Sample) affixedIDs() (a affixes, steps []Step) {
	a = s.affixes(int((1 - nearlyAll) * float64(len(s))))
	if steps = a.steps(); steps == nil {
		return a, nil
	}
	rest := s.Under(steps...)
	plain, isID := rest.idSteps()
	if plain == nil && isID && rest.Whole() {
		plain = []Step{{Op: Integer}}
	}
	steps = append(steps, plain...)
	r, prefix, suffix := NewReducer(steps), []byte(string(a.prefix)), []byte(string(a.suffix))
	if !isID || !s.fits(1, func(text []byte) bool {
		return bytes.HasPrefix(text, prefix) && bytes.HasSuffix(text, suffix) || len(r.Reduce(text)) == 0
	}) {
		return a, nil
	}
	return a, steps
}

// affixes finds those of all values but a few. Each ends where a run of letters or digits does.
func (s Sample) affixes(few int) affixes {
	a := affixes{s.affix(few, false), s.affix(few, true)}
	if slices.Reverse(a.suffix); len(a.prefix) > MaxCount || len(a.suffix) > MaxCount {
		return affixes{}
	}
	return a
}

func (s Sample) affix(few int, backwards bool) (common []rune) {
	next, cut := utf8.DecodeRune, func(text []byte, size int) []byte { return text[size:] }
	if backwards {
		next, cut = utf8.DecodeLastRune, func(text []byte, size int) []byte { return text[:len(text)-size] }
	}
	rest := make(Sample, 0, len(s))
	for left := s; ; left, rest = rest, rest[:0] {
		r, size := majority(left, next)
		agree, runsOn := 0, false
		for _, text := range left {
			own, _ := next(text)
			if own == r {
				agree++
			}
			runsOn = runsOn || len(common) > 0 && len(text) > 0 && classOf(own) != other && classOf(own) == classOf(common[len(common)-1])
		}
		if size == 0 || agree < len(s)-few {
			return endOfRun(common, runsOn, len(s) >= minRunOn && !backwards)
		}
		for _, text := range left {
			if own, _ := next(text); own == r {
				rest = append(rest, cut(text, size))
			}
		}
		common = append(common, r)
	}
}

// majority returns the character that over half of the texts go on with, if there is one.
func majority(texts Sample, next func([]byte) (rune, int)) (leader rune, size int) {
	lead := 0
	for _, text := range texts {
		switch r, width := next(text); {
		case lead == 0:
			leader, size, lead = r, width, 1
		case r == leader:
			lead++
		default:
			lead--
		}
	}
	return leader, size
}

// endOfRun gives back the start of a run that goes on in the values, as the zeros of CUST-001042 do.
func endOfRun(common []rune, runsOn, lettersMayRunOn bool) []rune {
	end := len(common)
	for runsOn && end > 0 && classOf(common[end-1]) == classOf(common[len(common)-1]) {
		end--
	}
	if end == 0 && len(common) > 0 && classOf(common[0]) == letter && lettersMayRunOn {
		return common
	}
	return common[:end]
}

type class uint8

const (
	other class = iota
	letter
	digit
)

func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r):
		return letter
	}
	return other
}
