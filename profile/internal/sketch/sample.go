package sketch

import (
	"cmp"
	"slices"
	"sync"

	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

const (
	// sampleValues is how many distinct values a column's quantiles, patterns, lengths and terms come from.
	sampleValues = 1024
	// sampleBytes is how much of a sampled value is kept.
	sampleBytes = 256
	// sampleRoom is how many values gather before the sample is trimmed. It is a power of two.
	sampleRoom = 2 * sampleValues
)

type sampled struct {
	hash       uint64
	magnitude  float64
	length     uint32
	start, end uint32 // in the sample's text
	kind       values.Kind
}

// sample keeps the values with the smallest hashes, which are the same in whatever order rows come. It is never stored.
type sample struct {
	values []sampled
	text   []byte
	full   bool
	limit  uint64 // once full, the greatest hash kept
}

var samples = sync.Pool{New: func() any { return new(sample) }}

func newSample() *sample {
	s := samples.Get().(*sample)
	*s = sample{values: s.values[:0], text: s.text[:0]}
	return s
}

func (s *sample) wants(hash uint64) bool { return !s.full || hash < s.limit }

func (s *sample) add(hash uint64, value values.Value) {
	s.keep(sampled{hash: hash, magnitude: value.Magnitude, length: uint32(len(value.Text)), kind: value.Kind}, value.Text)
}

func (s *sample) absorb(other *sample) {
	for _, v := range other.values {
		if s.wants(v.hash) {
			s.keep(v, other.textOf(&v))
		}
	}
}

func (s *sample) keep(v sampled, text []byte) {
	v.start = uint32(len(s.text))
	s.text = append(s.text, text[:min(len(text), sampleBytes)]...)
	v.end = uint32(len(s.text))
	s.values = append(s.values, v)
	if len(s.values) == sampleRoom {
		s.trim()
	}
}

// trim leaves the smallest distinct hashes, ascending.
func (s *sample) trim() {
	// Sorting words is far quicker than sorting structs, so each hash lends its lowest bits to its place.
	var order [sampleRoom]uint64
	for i, v := range s.values {
		order[i] = v.hash&^(sampleRoom-1) | uint64(i)
	}
	next := newSample()
	for _, key := range hashset.SortDistinct(order[:len(s.values)]) {
		next.values = append(next.values, s.values[key%sampleRoom])
	}
	if byHash := func(a, b sampled) int { return cmp.Compare(a.hash, b.hash) }; !slices.IsSortedFunc(next.values, byHash) {
		slices.SortFunc(next.values, byHash)
	}
	next.values = slices.CompactFunc(next.values, func(a, b sampled) bool { return a.hash == b.hash })
	if len(next.values) >= sampleValues {
		next.values = next.values[:sampleValues]
		next.full, next.limit = true, next.values[sampleValues-1].hash
	}
	for i := range next.values {
		v, start := &next.values[i], len(next.text)
		next.text = append(next.text, s.textOf(v)...)
		v.start, v.end = uint32(start), uint32(len(next.text))
	}
	*s, *next = *next, *s
	samples.Put(next)
}

func (s *sample) textOf(v *sampled) []byte { return s.text[v.start:v.end] }

func (s *sample) texts() [][]byte {
	texts := make([][]byte, len(s.values))
	for i := range s.values {
		texts[i] = s.textOf(&s.values[i])
	}
	return texts
}
