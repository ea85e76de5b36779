package score

import (
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// LeastName is the least likeness of two names that makes an edge. It lies above one shared word out of two,
	// which would join every x_id to every y_id.
	LeastName = 0.6
	// Bands of words find reordered and lengthened names; bands of trigrams find respelt ones.
	wordBands, gramBands, nameRows = 12, 12, 2
)

type spellings struct {
	of func(class uint32) *names.Features
}

func featuresOf(column *catalog.Column) *names.Features {
	return new(names.FeaturesOf(names.Tokens(column.Name)))
}

func (spellings) Bands() int { return wordBands + gramBands }

func (s spellings) Keys(class uint32, keys []uint64) {
	minHashKeys(s.of(class).Words, nameRows, keys[:wordBands])
	minHashKeys(s.of(class).Grams, nameRows, keys[wordBands:])
}

func (s spellings) Weight(a, b uint32) lshshard.Weight {
	return edgeWeight(s.of(a).Likeness(s.of(b)), LeastName)
}
