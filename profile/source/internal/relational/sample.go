package relational

import (
	"context"
	"math/rand/v2"

	"aurum/profile/source"
)

// MinStrata is the fewest parts that a table is cut into, so that any tenth of it in one piece is seen about twice.
const MinStrata = 20

// SamplingSession is a session of a database that can read part of a table for less than the whole.
type SamplingSession interface {
	// Sample reads from the listed table of that name in one transaction.
	Sample(ctx context.Context, name string, options source.SampleOptions, rows *Writer) (source.Sample, error)
}

// Sample implements source.Sampler.
func (d *database) Sample(ctx context.Context, table source.Table, options source.SampleOptions, emit source.Emit) (sample source.Sample, err error) {
	if options.Rows <= 0 {
		return source.Sample{}, source.ErrNoSample
	}
	err = d.read(ctx, emit, func(ctx context.Context, session Session, rows *Writer) (err error) {
		sampler, able := session.(SamplingSession)
		if !able {
			return source.ErrNoSample
		}
		sample, err = sampler.Sample(ctx, table.Name, options, rows)
		return err
	})
	if err != nil {
		return source.Sample{}, err
	}
	sample.Schema.OwnNulls = true
	return sample, nil
}

// Spread cuts the positions 0 to length-1 into equal strata, and returns where a run of width positions starts in each.
// The runs ascend and do not overlap, given that count × width is at most length.
func Spread(length, count, width, seed uint64) []uint64 {
	random := rand.New(rand.NewPCG(seed, length))
	size, spare := length/count, length%count
	starts := make([]uint64, count)
	for i := range count {
		from, to := i*size+i*spare/count, (i+1)*size+(i+1)*spare/count
		starts[i] = from + random.Uint64N(to-from-width+1)
	}
	return starts
}
