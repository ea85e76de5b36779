package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"aurum/agent/client"
	"aurum/agent/wire"
)

const (
	membersChains = 12
	// membersGrowth is how many times larger the second lake is.
	membersGrowth = 4
	// busiestTarget is the most band work for one member, in even shares.
	busiestTarget = 1.3
)

func measureMembers(ctx context.Context, env Env, sizes ...int) (figures []Figure, _ error) {
	tables := fleetTables(env, membersChains)
	var firstGraph uint64
	for i, size := range sizes {
		err := withFleet(ctx, env, size, func(ctx context.Context, f *fleet) error {
			traffic, err := f.traffic(ctx, env, tables)
			if err != nil {
				return err
			}
			share, err := f.share(ctx)
			if err != nil {
				return err
			}
			figures = append(figures, share, traffic)
			graph, _, err := f.members[size-1].graphSum(ctx)
			if i == 0 {
				firstGraph = graph
			} else if err == nil && graph != firstGraph {
				err = fmt.Errorf("the graph is not that of %d members", sizes[0])
			}
			return err
		})
		if err != nil {
			return figures, fmt.Errorf("%d members: %w", size, err)
		}
	}
	return figures, nil
}

// traffic counts every byte between members while they take in a lake, and then a larger one with other values.
func (f *fleet) traffic(ctx context.Context, env Env, tables int) (Figure, error) {
	var sent, columns, edges [2]float64
	for version, count := range []int{tables, tables * membersGrowth} {
		before, began := f.network.Sent.Load(), time.Now()
		status, err := f.load(ctx, count, version)
		if err != nil {
			return Figure{}, err
		}
		sent[version], columns[version] = float64(f.network.Sent.Load()-before), float64(status.Columns)
		env.say("%d members, %d columns: %.1f MB sent in %.1f s, up to snapshot %d",
			len(f.members), status.Columns, sent[version]/1e6, time.Since(began).Seconds(), status.Snapshot)
		if _, edges[version], err = f.members[0].graphSum(ctx); err != nil {
			return Figure{}, err
		}
	}
	members := float64(len(f.members))
	growth, each := sent[1]/sent[0], sent[1]/columns[1]/members
	return Figure{
		Work:   fmt.Sprintf("%d members: bytes sent, from %.0f to %.0f columns", len(f.members), columns[0], columns[1]),
		Result: fmt.Sprintf("%.2f×, for %.2f× the edges; %.0f bytes a column for each member", growth, edges[1]/edges[0], each),
		Target: fmt.Sprintf("at most %d×", membersGrowth),
		Holds:  growth <= membersGrowth,
		Values: map[string]float64{
			"members": members, "small_columns": columns[0], "columns": columns[1], "small_bytes": sent[0], "bytes": sent[1], "growth": growth,
			"small_edges": edges[0], "edges": edges[1],
			"bytes_per_column_per_member":       each,
			"bytes_per_added_column_per_member": (sent[1] - sent[0]) / (columns[1] - columns[0]) / members,
		},
	}, nil
}

// share compares the busiest member's band work in the served snapshot with an even share.
func (f *fleet) share(ctx context.Context) (Figure, error) {
	members, err := f.members[0].Members(ctx)
	if err != nil {
		return Figure{}, err
	}
	busiest := func(work func(wire.Member) int64) (shares, total float64) {
		var most float64
		for _, m := range members.Results {
			most, total = max(most, float64(work(m))), total+float64(work(m))
		}
		return most * float64(len(f.members)) / total, total
	}
	posted, postings := busiest(func(m wire.Member) int64 { return m.Postings })
	compared, comparisons := busiest(func(m wire.Member) int64 { return m.Comparisons })
	if postings == 0 || comparisons == 0 {
		return Figure{}, errors.New("the members report no band work")
	}
	return Figure{
		Work:   fmt.Sprintf("%d members: the busiest one's band work", len(f.members)),
		Result: fmt.Sprintf("%.2f/N of the postings, %.2f/N of the comparisons", posted, compared),
		Target: fmt.Sprintf("at most %.1f/N", busiestTarget),
		Holds:  max(posted, compared) <= busiestTarget,
		Values: map[string]float64{
			"members": float64(len(f.members)), "postings": postings, "comparisons": comparisons,
			"busiest_postings": posted, "busiest_comparisons": compared,
		},
	}, nil
}

// graphSum counts all edges, with a checksum that ignores their order and their sites.
func (m *fleetMember) graphSum(ctx context.Context) (sum uint64, edges float64, _ error) {
	answer, err := m.Edges(ctx, client.EdgeFilter{}, func(item client.EdgeItem) error {
		item.From.Site, item.To.Site = "", ""
		edges++
		sum += xxh3.HashString(fmt.Sprint(item.From, item.To, item.Kind, item.Weight, len(item.Also)))
		return nil
	})
	if err == nil && (!answer.Complete || sum == 0) {
		err = fmt.Errorf("the graph is empty, or lacks sites %v", answer.Missing)
	}
	return sum, edges, err
}
