package topic

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/names"
)

// keptFeatures bounds each facet of a dataset, and so the memory for a wide table.
const keptFeatures = 256

// The facets in which datasets are compared. Each has a cosine of its own, so a wordy one drowns no other.
const (
	homeFacet = iota
	placeFacet
	columnFacet
	valueFacet
	facetCount
)

// facetShare is a facet's part in a similarity.
func facetShare(facet int) float64 {
	return [facetCount]float64{0.5, 0.25, 0.25, 0.2}[facet]
}

type feature struct {
	key    uint64
	weight float64
}

type dataset struct {
	tables []uint32
	facets [facetCount][]feature
	words  map[string]float64 // candidates for a label
	home   string             // its source, with its folder or schema
}

// Datasets collects what is to be grouped. The zero value is empty.
type Datasets struct {
	all   []dataset
	joins []map[int]float64 // by dataset
	homes map[string]int    // how many each has
}

// Add adds a table, or a family of tables that one signature stands for, and returns its number.
func (d *Datasets) Add(signature *catalog.Table, tables []uint32) int {
	added := dataset{tables: tables, words: map[string]float64{}}
	place, columns, values := map[uint64]float64{}, map[uint64]float64{}, map[uint64]float64{}
	var columnWords []string
	for i := range signature.Columns {
		column := &signature.Columns[i]
		words := wordsOf(column.Name)
		columnWords = append(columnWords, words...)
		for _, word := range words {
			columns[xxh3.HashString("word "+word)] = 1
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
	container := names.Outer(id.Table) // folders, a schema or an enclosing file
	if d.homes == nil {
		d.homes = map[string]int{}
	}
	source := strings.TrimSuffix(id.Source, path.Ext(id.Source))
	added.home = id.Source + "/" + container
	d.homes[added.home]++
	for _, word := range wordsOf(source + " " + container + " " + stem) {
		place[xxh3.HashString("name "+word)] = 1
	}
	place[xxh3.HashString("source "+id.Source)] = 1
	for _, folder := range strings.FieldsFunc(source+"/"+container, func(r rune) bool { return r == '/' || r == '#' }) {
		added.offer(filetype.Stem(folder), folderWeight)
	}
	added.offer(stem, tableWeight)
	added.offerWords(columnWords, columnWordWeight)
	added.facets = [facetCount][]feature{{{xxh3.HashString("home " + added.home), 1}}, heaviest(place, keptFeatures), heaviest(columns, keptFeatures), heaviest(values, keptFeatures)}
	d.all, d.joins = append(d.all, added), append(d.joins, map[int]float64{})
	return len(d.all) - 1
}

// Join records that a column of one dataset refers to a key of another.
func (d *Datasets) Join(a, b int, weight float64) {
	if a != b {
		d.joins[a][b] = max(d.joins[a][b], weight)
		d.joins[b][a] = d.joins[a][b]
	}
}

// wordsOf leaves out numbers, single letters and the words that only hold a phrase together.
func wordsOf(name string) []string {
	return slices.DeleteFunc(names.Tokens(name), func(word string) bool {
		return len(word) < 2 || english.IsStopWord(word) || !strings.ContainsFunc(word, unicode.IsLetter) ||
			slices.Contains([]string{"id", "csv", "data", "column", "sheet", "public", "dbo"}, word)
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
