package sketch

import (
	"cmp"
	"slices"

	"aurum/profile/values"
)

const (
	// sampleValues is how many distinct values a column's quantiles, patterns, lengths and terms come from.
	sampleValues = 1024
	// sampleBytes is how much of a sampled value is kept.
	sampleBytes = 256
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

func (s *sample) wants(hash uint64) bool { return !s.full || hash < s.limit }

func (s *sample) add(hash uint64, value values.Value) {
	start := len(s.text)
	s.text = append(s.text, value.Text[:min(len(value.Text), sampleBytes)]...)
	s.values = append(s.values, sampled{hash, value.Magnitude, uint32(len(value.Text)), uint32(start), uint32(len(s.text)), value.Kind})
	if len(s.values) < 2*sampleValues {
		return
	}
	s.trim()
	text := make([]byte, 0, len(s.text))
	for i := range s.values {
		v := &s.values[i]
		start := len(text)
		text = append(text, s.textOf(v)...)
		v.start, v.end = uint32(start), uint32(len(text))
	}
	s.text = text
}

func (s *sample) trim() {
	slices.SortFunc(s.values, func(a, b sampled) int { return cmp.Compare(a.hash, b.hash) })
	s.values = slices.CompactFunc(s.values, func(a, b sampled) bool { return a.hash == b.hash })
	if len(s.values) >= sampleValues {
		s.values = s.values[:sampleValues]
		s.full, s.limit = true, s.values[sampleValues-1].hash
	}
}

func (s *sample) textOf(v *sampled) []byte { return s.text[v.start:v.end] }
