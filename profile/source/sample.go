package source

import (
	"context"
	"errors"
)

// ErrNoSample says that a table cannot be sampled for less than it costs to read it, as with most views.
var ErrNoSample = errors.New("the table cannot be sampled")

// Sampler is a source that can look at part of a table by its own means.
type Sampler interface {
	// Sample streams rows from all over a table, its end included, spelt exactly as Scan spells them.
	// Emit is called from one goroutine at a time.
	Sample(ctx context.Context, table Table, options SampleOptions, emit Emit) (Sample, error)
}

// SampleOf passes a request to a source, if that is a Sampler.
func SampleOf(ctx context.Context, src Source, table Table, options SampleOptions, emit Emit) (Sample, error) {
	sampler, able := src.(Sampler)
	if !able {
		return Sample{}, ErrNoSample
	}
	return sampler.Sample(ctx, table, options, emit)
}

// SampleOptions sizes a sample.
type SampleOptions struct {
	// Rows is how many are wanted. The source reads about as many, and emits no more.
	Rows int64
	// KnownRows is the size of the table when it was last read, for a source that samples by share.
	KnownRows int64
	// Seed chooses the rows, so that successive samples see different ones.
	Seed uint64
}

// Sample is what a source found beside the rows.
type Sample struct {
	// Schema is as Scan would return it. With PartialSchema it holds only the columns that the sampled rows have.
	Schema        Schema
	PartialSchema bool
	// TableRows is the size of the table now, or negative if the source cannot tell cheaply.
	TableRows int64
	// Estimated says that TableRows may be off by a few percent.
	Estimated bool
}
