package sourcetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"aurum/profile/source"
)

// Draw returns a sample of a table, as Read returns all of it.
func Draw(ctx context.Context, src source.Source, table source.Table, options source.SampleOptions) (drawn Table, sample source.Sample, err error) {
	sampler, able := src.(source.Sampler)
	if !able {
		return Table{}, source.Sample{}, source.ErrNoSample
	}
	drawn, _, err = Collect(func(emit source.Emit) (_ source.Schema, err error) {
		sample, err = sampler.Sample(ctx, table, options, emit)
		return sample.Schema, err
	})
	return drawn, sample, err
}

// CheckSampler checks the contract of source.Sampler on a table of 10,000 or more rows, no two of them alike.
// The estimate of its size may be off by the share tolerance.
func CheckSampler(t *testing.T, src source.Source, name string, tolerance float64) {
	t.Helper()
	table := List(t, src)[name]
	whole, schema, err := Read(t.Context(), src, table)
	if err != nil {
		t.Fatal(err)
	}
	size := len(whole.Rows)
	places := map[string]int{}
	for i, row := range whole.Rows {
		places[fmt.Sprintf("%q", row)] = i
	}
	options := source.SampleOptions{Rows: int64(size / 100), KnownRows: int64(size)}
	var previous []int
	for options.Seed = range uint64(3) {
		drawn, sample, err := Draw(t.Context(), src, table, options)
		if err != nil {
			t.Fatal(err)
		}
		if got := int64(len(drawn.Rows)); got > options.Rows || got < options.Rows/2 {
			t.Fatalf("asked for %d rows, got %d", options.Rows, got)
		}
		if !reflect.DeepEqual(sample.Schema, schema) {
			t.Errorf("the sample's schema is %+v, the scan's %+v", sample.Schema, schema)
		}
		if off := float64(sample.TableRows)/float64(size) - 1; sample.TableRows >= 0 && (max(off, -off) > tolerance || off != 0 && !sample.Estimated) {
			t.Errorf("%d rows were taken for %d", size, sample.TableRows)
		}
		var seen []int
		for _, row := range drawn.Rows {
			place, scanned := places[fmt.Sprintf("%q", row)]
			if !scanned {
				t.Fatalf("the scan has no row %q", row)
			}
			seen = append(seen, place)
		}
		slices.Sort(seen)
		for tenth := range 10 {
			if !slices.ContainsFunc(seen, func(place int) bool { return place*10/size == tenth }) {
				t.Errorf("seed %d saw nothing of tenth %d", options.Seed, tenth+1)
			}
		}
		if slices.Equal(seen, previous) || len(slices.Compact(slices.Clone(seen))) != len(seen) {
			t.Errorf("seed %d repeats a row, or the sample before it", options.Seed)
		}
		previous = seen
	}
	refusal := errors.New("enough")
	if _, err := src.(source.Sampler).Sample(t.Context(), table, options, func(*source.Batch) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("after Emit failed: %v", err)
	}
}

// WantNoSample checks that a table is refused as one that cannot be sampled.
func WantNoSample(t *testing.T, src source.Source, name string, knownRows int64) {
	t.Helper()
	options := source.SampleOptions{Rows: knownRows / 100, KnownRows: knownRows}
	if _, _, err := Draw(t.Context(), src, source.Table{Name: name}, options); !errors.Is(err, source.ErrNoSample) {
		t.Errorf("%s: got %v", name, err)
	}
}
