package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/profile/values"
	"aurum/query/internal/search"
	"aurum/query/internal/spelling"
)

const (
	// minStartLetters is the shortest start of a word that finds it, and the shortest short form.
	minStartLetters = 3
	// maxCompletions is how many words one start stands for.
	maxCompletions = 200
)

// clue is one thing that a question asks for: a word, two that stand together, or a cell of several words.
type clue struct {
	span
	term   string // empty for a cell
	isPair bool
	weight float64
	// repeats is the earlier clue for the same words, which alone has a weight.
	repeats *clue
	// readings holds the words of the catalog that it may stand for, each with its certainty.
	readings map[string]float64
	cells    []cell

	// scores says by table how well it is met, and tables lists those that meet it at all.
	scores []float32
	tables []uint32
	rarity float64
}

func (c *clue) firstAsked() *clue { return cmp.Or(c.repeats, c) }

func (c *clue) meets(table uint32) bool { return c.firstAsked().scores[table] > 0 }

func (c *clue) read(word string, certainty float64) {
	c.readings[word] = max(c.readings[word], certainty)
}

// cluesOf returns a clue for each word and each pair. One that is asked twice counts once.
func cluesOf(q *question) (clues []*clue) {
	add := func(s span, term string, isPair bool, weight float64) *clue {
		c := &clue{span: s, term: term, isPair: isPair, weight: weight, readings: map[string]float64{}}
		if at := slices.IndexFunc(clues, func(c *clue) bool { return c.term == term && c.isPair == isPair }); at >= 0 {
			c.repeats, c.weight = clues[at], 0
		}
		clues = append(clues, c)
		return c
	}
	var last *clue
	for i, w := range q.words {
		for _, term := range w.terms {
			weight := w.weight
			if !spelling.IsLetters(term) || len(term) == 1 {
				weight *= markWeight
			}
			own := add(span{i, i + 1}, term, false, weight)
			if last != nil && i-last.first <= 3 {
				pair := add(span{last.first, i + 1}, last.term+term, true, pairWeight*min(w.weight, q.words[last.first].weight))
				pair.read(pair.term, 1)
				if i-last.first > 1 { // the name of a customer is customer_name
					pair.read(term+last.term, 1)
				}
			}
			last = own
		}
	}
	return clues
}

// readAll finds what each word may stand for.
func (s *searcher) readAll(glossary search.Glossary) {
	words := slices.DeleteFunc(slices.Clone(s.clues), func(c *clue) bool { return c.isPair })
	for i, c := range words {
		s.readWord(c)
		var phrase []string
		initials := ""
		for _, next := range words[i:min(len(words), i+maxSynonymWords)] {
			phrase, initials = append(phrase, next.term), initials+next.term[:1]
			for _, member := range words[i : i+len(phrase)] {
				for _, synonym := range glossary.Synonyms(phrase) {
					member.read(values.Bare(strings.Join(synonym, "")), bySynonym)
				}
				if len(phrase) == 2 && s.has(phrase[0]+phrase[1]) {
					member.read(phrase[0]+phrase[1], 1)
				} else if len(phrase) > 2 && s.has(initials) {
					member.read(initials, byInitials)
				}
			}
		}
	}
}

// maxSynonymWords is the length of the longest phrase that is looked up in the glossary, or read as initials.
const maxSynonymWords = 4

func (s *searcher) has(word string) bool {
	return slices.ContainsFunc(s.lexicons, func(l *lexicon) bool { return l.words[word] != nil })
}

func (s *searcher) readWord(c *clue) {
	term, stem := c.term, stemOf(c.term)
	c.read(term, 1)
	first, size := utf8.DecodeRuneInString(term)
	known := s.has(term)
	for _, l := range s.lexicons {
		for _, word := range l.byStem[stem] {
			c.read(word, byStem)
		}
		if values.Unspaced(first) && size == len(term) {
			for _, word := range l.sorted {
				if strings.Contains(word, term) {
					c.read(word, byStart)
				}
			}
		}
		if len(term) < minStartLetters || !spelling.IsLetters(term) {
			continue
		}
		longer := l.startingWith(term)
		for _, word := range longer[:min(len(longer), maxCompletions)] {
			c.read(word, when(known, byChance, byStart))
		}
		for end := minStartLetters; end < len(term); end++ {
			if l.words[term[:end]] != nil {
				c.read(term[:end], when(known, byChance, byShortForm))
			}
		}
		if !known && l.byStem[stem] == nil {
			for _, word := range l.typos.Of(term) {
				c.read(word, byTypo)
			}
		}
	}
}

func when(holds bool, then, otherwise float64) float64 {
	if holds {
		return then
	}
	return otherwise
}

// weigh scores a clue in every table, by BM25F. Its rarity is that of all its readings together.
func (s *searcher) weigh(c *clue) {
	c.scores = s.noScores
	raise := func(table uint32, score float64, found kinds) {
		if c.tables == nil {
			c.scores = s.newScores()
		}
		if c.scores[table] == 0 {
			c.tables = append(c.tables, table)
		}
		c.scores[table] = max(c.scores[table], float32(score))
		s.found[table] |= found
	}
	holders := 0.0
	for word, certainty := range c.readings {
		count := 0
		for _, l := range s.lexicons {
			for _, list := range [...][]posting{l.words[word], l.pairs[word]} {
				for _, p := range list {
					raise(p.table, certainty*float64(p.count)/(float64(p.count)+saturation), p.kinds)
				}
				count += len(list)
			}
		}
		holders = max(holders, float64(count)*certainty)
	}
	c.rarity = s.rarity(holders)
	inCells := map[uint32]bool{}
	for _, found := range c.cells {
		inCells[s.Catalog.TableOf(found.column)] = true
	}
	// A cell is worth less the more tables hold it, and never more than the same word in a name.
	share := min(1, s.rarity(float64(len(inCells)))/c.rarity)
	for _, found := range c.cells {
		raise(s.Catalog.TableOf(found.column), share*found.worth, InValue.set())
	}
	for _, table := range c.tables {
		c.scores[table] *= float32(c.rarity * c.weight)
	}
}

// rarity is never near 0, so that a word counts even in a catalog of a few tables that all have it.
func (s *searcher) rarity(holders float64) float64 {
	tables := float64(len(s.Catalog.Tables))
	holders = min(max(holders, 1), tables)
	return math.Log(2 + (tables-holders+0.5)/(holders+0.5))
}
