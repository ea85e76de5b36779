package topic

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"aurum/profile/names"
)

const (
	labelParts = 3
	// What a name or a word says of a dataset's subject. A whole name says a little more than any of its words.
	folderWeight, tableWeight, wordWeight, columnWordWeight = 1.3, 1.1, 1.0, 0.3
	// A further part of a label must score this share of the first.
	leastOfFirst = 0.2
	// maxPhraseWords is the length of the longest name that may be part of a label.
	maxPhraseWords = 4
)

// offer makes a name, and each of its words, a candidate for the dataset's label.
func (d *dataset) offer(name string, weight float64) {
	words := wordsOf(name)
	d.offerWords(words, wordWeight)
	written := slices.DeleteFunc(slices.Collect(names.Words(name)), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) })
	if phrase := strings.ToLower(strings.Join(written, " ")); len(written) <= maxPhraseWords && len(phrase) > 2 && len(words) > 0 {
		d.words[phrase] = max(d.words[phrase], weight)
	}
}

func (d *dataset) offerWords(words []string, weight float64) {
	for _, word := range words {
		if len(word) > 2 && len(d.words) < keptFeatures {
			d.words[word] = max(d.words[word], weight)
		}
	}
}

// labeller names a group by the names and words that are common in it and rare outside.
type labeller struct {
	all     []dataset
	holders map[string]int
}

func newLabeller(all []dataset) labeller {
	l := labeller{all, map[string]int{}}
	for i := range all {
		for word := range all[i].words {
			l.holders[word]++
		}
	}
	return l
}

// label takes each further part from the datasets that those before it do not name.
func (l labeller) label(members []int) string {
	var parts, said []string
	inside, first := map[string]int{}, 0.0
	for _, member := range members {
		for word := range l.all[member].words {
			inside[word]++
		}
	}
	for rest := slices.Clone(members); len(rest) > 0 && len(parts) < labelParts; {
		scores := map[string]float64{}
		for _, member := range rest {
			for word, weight := range l.all[member].words {
				// A word that is as common everywhere, such as the only source's name, has no lift.
				scores[word] += weight * math.Log(float64(inside[word])/float64(len(members))*float64(len(l.all)+1)/float64(l.holders[word]))
			}
		}
		// Of equals, the longer is less likely to be an abbreviation.
		ranked := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
		})
		at := slices.IndexFunc(ranked, func(part string) bool {
			return !slices.ContainsFunc(wordsOf(part), func(word string) bool { return slices.Contains(said, word) })
		})
		if at < 0 || parts != nil && scores[ranked[at]] < leastOfFirst*first {
			break
		}
		part := ranked[at]
		parts, said, first = append(parts, part), append(said, wordsOf(part)...), max(first, scores[part])
		rest = slices.DeleteFunc(rest, func(member int) bool { return l.all[member].words[part] >= wordWeight })
	}
	return cmp.Or(strings.Join(parts, ", "), "unnamed")
}
