package bench

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"aurum/agent/wire"
	"aurum/federation"
)

const (
	hopsMembers = 9
	hopsChains  = 36
	hopsDelay   = 20 * time.Millisecond // each way
	hopsTarget  = 8
)

// tripCounter counts the round trips in sequence on all streams that one member dials, handshakes included.
// A request lies one deeper than the deepest answer that came before it, so requests made side by side count once.
type tripCounter struct {
	federation.Network
	mu      sync.Mutex
	deepest int
}

func (c *tripCounter) depth() int { return c.reach(0) }

func (c *tripCounter) reach(depth int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deepest = max(c.deepest, depth)
	return c.deepest
}

// Dial counts as a round trip, as it does in TCP.
func (c *tripCounter) Dial(ctx context.Context, address string) (net.Conn, error) {
	depth := c.depth() + 1
	conn, err := c.Network.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	c.reach(depth)
	return &tripStream{Conn: conn, counter: c}, nil
}

type tripStream struct {
	net.Conn
	counter *tripCounter
	mu      sync.Mutex
	asked   int // the depth of the request that awaits its answer, or 0
}

func (s *tripStream) Write(data []byte) (int, error) {
	s.mu.Lock()
	if s.asked == 0 {
		s.asked = s.counter.depth() + 1
	}
	s.mu.Unlock()
	return s.Conn.Write(data)
}

func (s *tripStream) Read(data []byte) (int, error) {
	size, err := s.Conn.Read(data)
	if size > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.counter.reach(s.asked)
		s.asked = 0
	}
	return size, err
}

func measureHops(ctx context.Context, env Env) ([]Figure, error) {
	const hops = fleetLayers - 1
	tables := fleetTables(env, hopsChains)
	var trips []int
	var times []time.Duration
	err := withFleet(ctx, env, hopsMembers, func(ctx context.Context, f *fleet) error {
		status, err := f.load(ctx, tables, 0)
		if err != nil {
			return err
		}
		f.network.Degrade(hopsDelay, 0)
		defer f.network.Degrade(0, 0)
		for n, m := range f.members {
			if m.site == status.Leader {
				continue // its heartbeats would be counted
			}
			query := fleetPath(n%(tables/fleetLayers), hops)
			before, began := m.trips.depth(), time.Now()
			result, err := m.Query(ctx, wire.Query{SRQL: query})
			if err != nil {
				return err
			}
			trips, times = append(trips, m.trips.depth()-before), append(times, time.Since(began))
			if !result.Complete || len(result.Paths) == 0 || len(result.Paths[0].Hops) != hops {
				return fmt.Errorf("%s does not find the %d hops of %s", m.site, hops, query)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	most, median := slices.Max(trips), fleetQuantile(times, 0.5)
	return []Figure{{
		Work:   fmt.Sprintf("a %d-hop query over %d members, %v apart each way", hops, hopsMembers, hopsDelay),
		Result: fmt.Sprintf("%d round trips in sequence, in the worst of %d queries; median %.0f ms", most, len(trips), median),
		Target: fmt.Sprintf("at most %d", hopsTarget),
		Holds:  most <= hopsTarget,
		Values: map[string]float64{"round_trips": float64(most), "fewest_round_trips": float64(slices.Min(trips)), "median_ms": median},
	}}, nil
}

// fleetQuantile is in milliseconds.
func fleetQuantile(times []time.Duration, share float64) float64 {
	slices.Sort(times)
	return times[int(share*float64(len(times)))].Seconds() * 1000
}
