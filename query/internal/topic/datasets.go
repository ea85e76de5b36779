package topic

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// keptFeatures bounds each facet of a dataset, and so the memory for a wide table.
const keptFeatures = 256

// The facets in which datasets are compared. Each has a cosine of its own, so a wordy one drowns no other.
const (
	placeFacet = iota
	columnFacet
	valueFacet
	facetCount
)

// facetShare is a facet's part in a similarity.
func facetShare(facet int) float64 { return [facetCount]float64{0.3, 0.35, 0.35}[facet] }

// A word of a table's name says more about its subject than a word of a column's.
const (
	tableWordWeight  = 1.0
	columnWordWeight = 0.5
)

type feature struct {
	key    uint64
	weight float64
}

type dataset struct {
	tables []uint32
	facets [facetCount][]feature
	words  map[string]float64 // candidates for a label
}

// Datasets collects what is to be grouped. The zero value is empty.
type Datasets struct {
	all   []dataset
	joins map[[2]int]float64
}

// Add adds a table, or a family of tables that one signature stands for, and returns its number.
func (d *Datasets) Add(signature *catalog.Table, tables []uint32) int {
	added := dataset{tables: tables, words: map[string]float64{}}
	place, columns, values := map[uint64]float64{}, map[uint64]float64{}, map[uint64]float64{}
	for i := range signature.Columns {
		column := &signature.Columns[i]
		words := wordsOf(column.Name)
		for _, word := range words {
			columns[xxh3.HashString("word "+word)] = 1
			if len(added.words) < keptFeatures {
				added.words[word] = columnWordWeight
			}
		}
		if len(words) > 1 {
			columns[xxh3.HashString("column "+strings.Join(words, " "))] = 1
		}
		for _, term := range column.Terms {
			values[uint64(term.Hash)] += 1 + math.Log(float64(max(term.Count, 1)))
		}
	}
	id := signature.ID
	stem := names.TableStem(id.Table)
	container := id.Table[:max(0, strings.LastIndex(id.Table, stem))] // folders, a schema or an enclosing file
	place[xxh3.HashString("source "+id.Source)] = 1
	place[xxh3.HashString("container "+id.Source+"/"+container)] = 1
	for _, word := range wordsOf(strings.TrimSuffix(id.Source, path.Ext(id.Source)) + " " + container + " " + stem) {
		place[xxh3.HashString("name "+word)] = 1
		added.words[word] = tableWordWeight
	}
	added.facets = [facetCount][]feature{heaviest(place, keptFeatures), heaviest(columns, keptFeatures), heaviest(values, keptFeatures)}
	d.all = append(d.all, added)
	return len(d.all) - 1
}

// Join records that a column of one dataset refers to a key of another.
func (d *Datasets) Join(a, b int, weight float64) {
	if d.joins == nil {
		d.joins = map[[2]int]float64{}
	}
	if pair := [2]int{min(a, b), max(a, b)}; a != b {
		d.joins[pair] = max(d.joins[pair], weight)
	}
}

// wordsOf leaves out numbers, single letters and the words that only hold a phrase together.
func wordsOf(name string) []string {
	return slices.DeleteFunc(names.Tokens(name), func(word string) bool {
		switch word {
		case "the", "of", "and", "or", "in", "on", "to", "for", "by", "at", "is", "are", "an", "as", "do", "you", "your",
			"with", "from", "what", "which", "how", "that", "this", "have", "if", "it", "be", "id", "csv", "data", "column":
			return true
		}
		return len(word) < 2 || !strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// heaviest returns the features of most weight, in an order that does not depend on the map's.
func heaviest(weights map[uint64]float64, most int) []feature {
	keys := slices.SortedFunc(maps.Keys(weights), func(a, b uint64) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	})
	features := make([]feature, min(len(keys), most))
	for i := range features {
		features[i] = feature{keys[i], weights[keys[i]]}
	}
	return features
}

// merged is one dataset that stands for several.
func merged(all []dataset, members []int) dataset {
	var whole dataset
	for facet := range facetCount {
		sums := map[uint64]float64{}
		for _, member := range members {
			for _, f := range all[member].facets[facet] {
				sums[f.key] += f.weight
			}
		}
		whole.facets[facet] = heaviest(sums, keptFeatures)
	}
	return whole
}
