package values

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPlainNumbersFollowTheGeneralRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, cell := range rapid.SliceOfN(rapid.StringMatching(`[0-9]{1,17}|[0-9]{0,9}0{0,3}\.[0-9]{0,7}0{0,3}|[0-9.e+ -]{0,6}`), 20, 20).Draw(t, "cells") {
			got, want := new(Normalizer).Normalize([]byte(cell)), new(Normalizer).normalizeAny([]byte(cell))
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%q is %+v, want %+v", cell, got, want)
			}
			if AllDigits([]byte(cell)) && string(want.Text) != cell {
				t.Fatalf("the digits %q became %q", cell, want.Text)
			}
		}
	})
}

func TestPlainTextFollowsTheGeneralRules(t *testing.T) {
	// Every byte, at every place in and between the lanes.
	for _, size := range []int{1, laneBytes - 1, laneBytes, laneBytes + 1, 2*laneBytes + 3, maxMarkedBytes, maxMarkedBytes + 1} {
		for at := range size {
			for c := range 256 {
				text := []byte(strings.Repeat("az 09  word", size)[:size])
				text[at] = byte(c)
				if got, want := AppendWords(nil, text), appendAnyWords(nil, text); !reflect.DeepEqual(got, want) {
					t.Fatalf("the words of %q are %q, want %q", text, got, want)
				}
				if got, want := new(Normalizer).fold(text), new(Normalizer).foldFrom(text, 0); !bytes.Equal(got, want) {
					t.Fatalf("%q folds to %q, want %q", text, got, want)
				}
			}
		}
	}
}
