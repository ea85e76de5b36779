package search

import (
	"slices"
	"strings"

	"aurum/profile/names"
)

// Glossary holds an agent's synonyms. The zero value has none.
type Glossary struct {
	synonyms map[string][][]string // by a phrase's words run together
}

// NewGlossary takes lists of phrases that mean the same. Two lists that share a phrase do not become one.
func NewGlossary(lists [][]string) Glossary {
	g := Glossary{synonyms: map[string][][]string{}}
	for _, list := range lists {
		var phrases [][]string
		for _, text := range list {
			if words := names.Tokens(text); len(words) > 0 {
				phrases = append(phrases, words)
			}
		}
		for i, words := range phrases {
			key := strings.Join(words, "")
			g.synonyms[key] = slices.Concat(g.synonyms[key], phrases[:i], phrases[i+1:])
		}
	}
	return g
}

// Synonyms returns the phrases that mean the same as one, each as its tokens.
func (g Glossary) Synonyms(tokens []string) [][]string { return g.synonyms[strings.Join(tokens, "")] }
