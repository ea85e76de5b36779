package sketch

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

const (
	maxTerms    = 128
	maxPatterns = 4
	// minPatternPercent is the share of values that a pattern must fit to be listed.
	minPatternPercent = 5
	// maxPatternLength holds a UUID or a timestamp. Longer patterns end in an ellipsis.
	maxPatternLength = 40
)

// patternsOf returns the commonest forms of some values, each of which counts for a share. Without shares they count alike.
func patternsOf(texts [][]byte, shares []float64) (patterns []catalog.Fraction) {
	type form struct {
		label string
		share float64
	}
	var forms []form
	var label []byte
	places := map[string]int{}
	for i, text := range texts {
		label = appendPattern(label[:0], text)
		place, ok := places[string(label)]
		if !ok {
			place = len(forms)
			forms = append(forms, form{label: string(label)})
			places[forms[place].label] = place
		}
		if shares == nil {
			forms[place].share += 1 / float64(len(texts))
		} else {
			forms[place].share += shares[i]
		}
	}
	forms = slices.DeleteFunc(forms, func(f form) bool { return catalog.PercentOf(f.share) < minPatternPercent })
	slices.SortFunc(forms, func(a, b form) int { return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.label, b.label)) })
	for _, f := range forms[:min(len(forms), maxPatterns)] {
		patterns = append(patterns, catalog.Fraction{Label: f.label, Percent: catalog.PercentOf(f.share)})
	}
	return patterns
}

// appendPattern writes A for a letter, 9 for a digit, ASCII punctuation as it is, and ? for anything else.
func appendPattern(label, text []byte) []byte {
	for len(text) > 0 {
		if len(label) == maxPatternLength {
			return append(label, "…"...)
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case unicode.IsDigit(r):
			label = append(label, '9')
		case unicode.IsLetter(r):
			label = append(label, 'A')
		case unicode.IsSpace(r):
			label = append(label, ' ')
		case r > ' ' && r <= '~':
			label = append(label, byte(r))
		default:
			label = append(label, '?')
		}
	}
	return label
}

// terms returns the words that the most sampled values hold.
func (s *sample) terms(key values.Key) []catalog.Term {
	work := scratches.Get().(*scratch)
	defer scratches.Put(work)
	uses := make([]uint64, 0, len(s.values)) // a word's hash, then the number of a value that holds it
	for i := range s.values {
		work.words = values.AppendWords(work.words[:0], s.textOf(&s.values[i]))
		for _, word := range work.words {
			uses = append(uses, key.Hash(work.word.Normalize(word).Text)<<32|uint64(i))
		}
	}
	var terms []catalog.Term
	for _, use := range hashset.SortDistinct(uses) {
		if hash := uint32(use >> 32); len(terms) == 0 || terms[len(terms)-1].Hash != hash {
			terms = append(terms, catalog.Term{Hash: hash})
		}
		terms[len(terms)-1].Count++
	}
	if len(terms) > maxTerms {
		slices.SortFunc(terms, func(a, b catalog.Term) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Hash, b.Hash)) })
		terms = slices.Clone(terms[:maxTerms])
		slices.SortFunc(terms, func(a, b catalog.Term) int { return cmp.Compare(a.Hash, b.Hash) })
	}
	return terms
}
