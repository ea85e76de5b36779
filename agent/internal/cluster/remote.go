package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/peer"
	"aurum/lshshard"
	"aurum/query"
	"aurum/query/gindex"
)

// How long a call may take, in ticks. A step of an epoch has no limit but the leader's patience.
const (
	healthTicks = 2
	rowsTicks   = 5
	searchTicks = 10
	bulkTicks   = 60
)

// remote is another member, reached by peer calls.
type remote struct {
	cluster *Cluster
	site    string
	node    string // empty if the site is offline
	// known says that the log has its key. Without that, nothing is sent to it, or taken from it, in the site's name.
	known bool
}

func (c *Cluster) remote(site string) remote {
	r := remote{cluster: c, site: site}
	heard := c.Heard()
	if i := slices.IndexFunc(heard, func(m federation.Member) bool { return m.Site == site }); i >= 0 {
		r.node, r.known = heard[i].Node, c.isMember(heard[i].Identity)
	}
	return r
}

// call makes one peer call, and gives its failure the meaning that a local call's would have.
func call[Response any](ctx context.Context, r remote, ticks time.Duration, method string, request any) (response Response, err error) {
	if r.node == "" || !r.known && !slices.Contains(openMethods, method) {
		return response, fmt.Errorf("%s is %w: it is offline", r.site, member.ErrUnavailable)
	}
	limited := ctx
	if ticks > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, ticks*r.cluster.options.Tick)
		defer cancel()
	}
	response, err = federation.Call[Response](limited, r.cluster.node, r.node, method, request)
	refusal, refused := errors.AsType[*peer.Error](err)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return response, ctx.Err()
	case limited.Err() != nil:
		return response, fmt.Errorf("%s is %w: it did not answer in time", r.site, member.ErrUnavailable)
	case refused && meanings[refusal.Code] != nil:
		return response, &relayed{refusal.Message, meanings[refusal.Code]}
	case refused:
		return response, errors.New(refusal.Message)
	default:
		return response, fmt.Errorf("%s is %w: %w", r.site, member.ErrUnavailable, err)
	}
}

// relayed is another member's error, in its words.
type relayed struct {
	message string
	meaning error
}

func (e *relayed) Error() string { return e.message }
func (e *relayed) Unwrap() error { return e.meaning }

func (r remote) Step(ctx context.Context, plan record.Plan, step member.Step) (record.Report, error) {
	return call[record.Report](ctx, r, 0, methodStep, stepRequest{plan, step})
}

func (r remote) Edges(ctx context.Context, epoch uint64, step member.Step, _ string) ([]lshshard.Edge, error) {
	var edges []lshshard.Edge
	for {
		page, err := call[edgesPage](ctx, r, bulkTicks, methodEdges, edgesRequest{epoch, step, len(edges)})
		if err != nil {
			return nil, err
		}
		if edges = append(edges, gindex.FromBytes[lshshard.Edge](page.Edges)...); !page.More || len(page.Edges) == 0 {
			return edges, nil
		}
	}
}

func (r remote) Rows(ctx context.Context, part member.Part, partitions []uint32, request gindex.Request) ([][]lshshard.Link, error) {
	rows := make([][]lshshard.Link, 0, len(request.Nodes))
	for len(rows) < len(request.Nodes) {
		first, end := len(rows), min(len(rows)+pageNodes, len(request.Nodes))
		page, err := call[rowsPage](ctx, r, rowsTicks, methodRows, rowsRequest{
			Part: part, Kinds: request.Kinds, Nodes: gindex.Bytes(request.Nodes[first:end]), Partitions: gindex.Bytes(partitions[first:end]),
		})
		if err != nil {
			return nil, err
		}
		links := gindex.FromBytes[lshshard.Link](page.Links)
		for _, length := range gindex.FromBytes[uint32](page.Lengths) {
			if int(length) > len(links) {
				return nil, gindex.ErrBadPartition
			}
			rows, links = append(rows, links[:length:length]), links[length:]
		}
		if len(rows) == first {
			return nil, gindex.ErrBadPartition
		}
	}
	return rows, nil
}

func (r remote) Search(ctx context.Context, _ string, hashes []uint64) (member.SearchAnswer, error) {
	answer, err := call[member.SearchAnswer](ctx, r, searchTicks, methodSearch, hashes)
	answer.Hits = slices.DeleteFunc(answer.Hits, func(hit query.ValueHit) bool {
		return hit.ID.Site != r.site || hit.Hash < 0 || hit.Hash >= len(hashes)
	})
	return answer, err
}

func (r remote) Overlaps(ctx context.Context, _ string, request member.OverlapRequest) (member.OverlapAnswer, error) {
	answer, err := call[member.OverlapAnswer](ctx, r, searchTicks, methodOverlaps, request)
	answer.Hits = slices.DeleteFunc(answer.Hits, func(hit query.OverlapHit) bool { return hit.ID.Site != r.site || hit.Count < 1 })
	return answer, err
}

func (r remote) Holdings(ctx context.Context, _ string, request member.HoldingsRequest) ([][]uint64, error) {
	held, err := call[[][]uint64](ctx, r, searchTicks, methodHoldings, request)
	if err == nil && len(held) != len(request.Keys) {
		return nil, fmt.Errorf("%s answers for %d of %d keys", r.site, len(held), len(request.Keys))
	}
	return held, err
}

func (r remote) Blobs(ctx context.Context, maker string, digests []blob.Digest) ([][]byte, error) {
	return call[[][]byte](ctx, r, bulkTicks, methodBlobs, blobsRequest{maker, digests})
}

func (r remote) Patch(ctx context.Context, maker string, old, digest blob.Digest) ([]byte, error) {
	return call[[]byte](ctx, r, bulkTicks, methodPatch, patchRequest{maker, old, digest})
}

func (r remote) Health(ctx context.Context) (member.Health, error) {
	return call[member.Health](ctx, r, healthTicks, methodHealth, struct{}{})
}
