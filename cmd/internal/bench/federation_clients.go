package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"aurum/agent/wire"
)

const (
	crowdSize    = 64
	crowdMembers = 3
	crowdChains  = 36
	crowdEpochs  = 3
	// crowdIdleQueries is how many queries each client makes before the first epoch.
	crowdIdleQueries = 50
)

// crowdReply is what one query gave.
type crowdReply struct {
	query         int
	snapshot, sum uint64
	took          time.Duration
	err           error
}

// crowdTruth holds the checksum of each query's results, asked while nothing else ran.
type crowdTruth struct {
	snapshot uint64
	sums     []uint64
}

// crowd is the clients of a fleet.
type crowd struct {
	*fleet
	queries []string
}

func measureClients(ctx context.Context, env Env) ([]Figure, error) {
	// With fewer chains, a table could not have another second parent in each epoch.
	tables := max(fleetTables(env, crowdChains), (crowdEpochs+2)*fleetLayers)
	var idle, busy []crowdReply
	var truths []crowdTruth
	err := withFleet(ctx, env, crowdMembers, func(ctx context.Context, f *fleet) error {
		if _, err := f.load(ctx, tables, 0); err != nil {
			return err
		}
		c := crowd{fleet: f}
		for chain := range tables / fleetLayers {
			c.queries = append(c.queries, fleetPath(chain, fleetLayers-1),
				fmt.Sprintf("pkfkCandidate(table(%q))", fleetWord(chain*fleetLayers+chain%fleetLayers)))
		}
		// An untimed round opens the connections.
		c.askWhile(ctx, func(int) bool { return false })
		idle = c.askWhile(ctx, func(asked int) bool { return asked < max(2, env.scaled(crowdIdleQueries)) })
		for wiring := 0; ; wiring++ {
			truth, err := c.truth(ctx)
			if err != nil {
				return err
			}
			if wiring > 0 && slices.Equal(truth.sums, truths[wiring-1].sums) {
				return errors.New("an epoch changed no answer, so a mixed snapshot would not show")
			}
			if truths = append(truths, truth); wiring == crowdEpochs {
				return nil
			}
			began := time.Now()
			replies, err := c.askThroughEpoch(ctx, tables, wiring+1)
			if err != nil {
				return err
			}
			env.say("%d queries during an epoch of %.1f s", len(replies), time.Since(began).Seconds())
			busy = append(busy, replies...)
		}
	})
	if err != nil {
		return nil, err
	}
	return []Figure{crowdFigure(env, idle, busy, truths)}, nil
}

func (c crowd) ask(ctx context.Context, m *fleetMember, query int) crowdReply {
	began := time.Now()
	result, err := m.Query(ctx, wire.Query{SRQL: c.queries[query]})
	reply := crowdReply{query: query, took: time.Since(began), err: err}
	if err != nil {
		return reply
	}
	if !result.Complete {
		reply.err = fmt.Errorf("an answer lacks sites %v", result.Missing)
		return reply
	}
	results, err := json.Marshal([]any{result.Columns, result.Tables, result.Paths})
	reply.snapshot, reply.sum, reply.err = result.Snapshot, xxh3.Hash(results), err
	return reply
}

// askWhile has every client ask once, and then again without a pause for as long as more says.
func (c crowd) askWhile(ctx context.Context, more func(asked int) bool) []crowdReply {
	replies := make([][]crowdReply, crowdSize)
	var clients sync.WaitGroup
	for n := range replies {
		clients.Go(func() {
			for asked := 0; asked == 0 || more(asked) && ctx.Err() == nil; asked++ {
				replies[n] = append(replies[n], c.ask(ctx, c.members[n%len(c.members)], (n+asked)%len(c.queries)))
			}
		})
	}
	clients.Wait()
	return slices.Concat(replies...)
}

// askThroughEpoch points one member's tables at other parents, and asks until all members serve the new graph.
func (c crowd) askThroughEpoch(ctx context.Context, tables, wiring int) (_ []crowdReply, err error) {
	changed := wiring % len(c.members)
	for table := range tables {
		if table%fleetSources%len(c.members) == changed {
			if err := c.lake.write(table, tables, 0, wiring); err != nil {
				return nil, err
			}
		}
	}
	var built atomic.Bool
	var building sync.WaitGroup
	building.Go(func() {
		defer built.Store(true)
		if _, err = c.members[changed].Refresh(ctx, wire.RefreshRequest{Full: true}); err == nil {
			_, err = c.settle(ctx)
		}
	})
	replies := c.askWhile(ctx, func(int) bool { return !built.Load() })
	building.Wait()
	return replies, err
}

// truth asks every member, and they must agree. Each then also holds the snapshot's counts of rows, which a site
// can no longer make once it has read its tables again.
func (c crowd) truth(ctx context.Context) (truth crowdTruth, _ error) {
	for query := range c.queries {
		for n, m := range c.members {
			reply := c.ask(ctx, m, query)
			if reply.err != nil {
				return truth, reply.err
			}
			if n == 0 {
				truth.snapshot, truth.sums = reply.snapshot, append(truth.sums, reply.sum)
			} else if reply.sum != truth.sums[query] {
				return truth, fmt.Errorf("at rest, %s and %s answer %s differently", c.members[0].site, m.site, c.queries[query])
			}
		}
	}
	return truth, nil
}

// mixed reports whether a reply differs from its snapshot's answer at rest. A snapshot that was replaced before it
// came to rest must give the answer from before or after it.
func (r crowdReply) mixed(truths []crowdTruth) bool {
	next := slices.IndexFunc(truths, func(t crowdTruth) bool { return t.snapshot >= r.snapshot })
	if next < 0 {
		return true
	}
	passing := next > 0 && truths[next].snapshot != r.snapshot
	return r.sum != truths[next].sums[r.query] && (!passing || r.sum != truths[next-1].sums[r.query])
}

func crowdFigure(env Env, idle, busy []crowdReply, truths []crowdTruth) Figure {
	var failed, mixed int
	check := func(replies []crowdReply) (times []time.Duration) {
		for _, reply := range replies {
			times = append(times, reply.took)
			if reply.err != nil {
				if failed++; failed == 1 {
					env.say("the first error: %v", reply.err)
				}
			} else if reply.mixed(truths) {
				mixed++
			}
		}
		return times
	}
	idleTimes, busyTimes := check(idle), check(busy)
	idleMedian, median, p99 := fleetQuantile(idleTimes, 0.5), fleetQuantile(busyTimes, 0.5), fleetQuantile(busyTimes, 0.99)
	return Figure{
		Work: fmt.Sprintf("%d clients querying %d members while %d epochs build", crowdSize, crowdMembers, crowdEpochs),
		Result: fmt.Sprintf("%d errors and %d mixed snapshots in %d queries; median %.1f ms (%.2f× the idle %.1f ms), p99 %.1f ms",
			failed, mixed, len(idle)+len(busy), median, median/idleMedian, idleMedian, p99),
		Target: "no error, no mixed snapshot",
		Holds:  failed == 0 && mixed == 0,
		Values: map[string]float64{
			"errors": float64(failed), "mixed": float64(mixed), "idle_queries": float64(len(idle)), "busy_queries": float64(len(busy)),
			"idle_median_ms": idleMedian, "idle_p99_ms": fleetQuantile(idleTimes, 0.99), "busy_median_ms": median, "busy_p99_ms": p99,
		},
	}
}
