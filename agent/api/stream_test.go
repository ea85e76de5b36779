package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"testing"

	"pgregory.net/rapid"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/query/gindex"
)

// manyEdges fills several chunks, and several of the engine's reads.
const manyEdges = 3000

var keysOnly = client.EdgeFilter{Kinds: []string{"pkfk"}}

func TestEdgesEncodeAsTheLibraryDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edge := rapid.Make[wire.Edge]().Draw(t, "edge")
		edge.Weight = lshshard.Weight(rapid.IntRange(0, 10000).Draw(t, "weight")).Float()
		want, err := json.Marshal(edge)
		if got := appendEdge(nil, edge); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s, want %s (%v)", got, want, err)
		}
	})
}

func TestStreamIsOneObject(t *testing.T) {
	var text bytes.Buffer
	if _, err := newStar(manyEdges).serve(t).CopyEdges(t.Context(), keysOnly, &text); err != nil {
		t.Fatal(err)
	}
	var object struct {
		wire.Answer
		Results []wire.Edge
	}
	if err := json.Unmarshal(text.Bytes(), &object); err != nil || !object.Complete || len(object.Results) != manyEdges {
		t.Errorf("%+v with %d edges: %v", object.Answer, len(object.Results), err)
	}
}

func TestClassesAreListedOnce(t *testing.T) {
	var sizes []int
	_, err := newStar(5).serve(t).Edges(t.Context(), client.EdgeFilter{Kinds: []string{"name"}, Classes: true}, func(item client.EdgeItem) error {
		sizes = append(sizes, len(item.Columns))
		return nil
	})
	if err != nil || len(sizes) != 1 || sizes[0] != 5 {
		t.Errorf("sizes %v, error %v", sizes, err)
	}
}

func TestStreamRestartsOnlyBeforeBytesAreOut(t *testing.T) {
	for failingRead, wantWhole := range map[int]bool{1: true, 2: false} {
		s, reads := newStar(manyEdges), 0
		s.onRead = func(context.Context, gindex.Request) error {
			if reads++; reads == failingRead {
				return errors.New("expired")
			}
			return nil
		}
		seen := map[wire.Column]bool{}
		_, err := s.serve(t).Edges(t.Context(), keysOnly, func(item client.EdgeItem) error {
			if seen[item.From] {
				t.Errorf("%v came twice", item.From)
			}
			seen[item.From] = true
			return nil
		})
		if len(seen) == 0 || (len(seen) == manyEdges) != wantWhole || client.HasCode(err, wire.CodeInternal) == wantWhole {
			t.Errorf("read %d failed: %d edges, error %v", failingRead, len(seen), err)
		}
	}
}

func BenchmarkEdges(b *testing.B) {
	const columns = 500 // of one name, so every pair is an edge
	c, filter := newStar(columns).serve(b), client.EdgeFilter{Kinds: []string{"name"}}
	for name, list := range map[string]func() (*wire.Answer, error){
		"copy": func() (*wire.Answer, error) { return c.CopyEdges(b.Context(), filter, io.Discard) },
		"decode": func() (*wire.Answer, error) {
			return c.Edges(b.Context(), filter, func(client.EdgeItem) error { return nil })
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := list(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*columns*(columns-1)/2)/b.Elapsed().Seconds(), "edges/s")
		})
	}
}
