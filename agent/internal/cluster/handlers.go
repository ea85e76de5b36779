package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/metalog"
	"aurum/federation/peer"
	"aurum/lshshard"
	"aurum/query/gindex"
)

// peerServer answers the other members' calls.
type peerServer struct {
	cluster *Cluster
	self    member.Member
	// pendingEdges keeps, for each member that is part way through a long list of edges, the pages still to come.
	pendingEdges sync.Map
}

func (s *peerServer) register() {
	c := s.cluster
	handle(c, methodAppend, s.append)
	handle(c, methodApplicants, s.applicants)
	handle(c, methodPosition, func(ctx context.Context, _ string, index uint64) (metalog.Position, error) {
		return c.position(ctx, index)
	})
	handle(c, methodCompact, func(ctx context.Context, _ string, _ struct{}) (struct{}, error) {
		return struct{}{}, asUnavailable(c.log.Compact(ctx))
	})
	handle(c, methodStep, func(ctx context.Context, _ string, request stepRequest) (record.Report, error) {
		return s.self.Step(ctx, request.Plan, request.Step)
	})
	s.registerExact()
	handle(c, methodEdges, s.edgesPage)
	handle(c, methodRows, s.rowsPage)
	handle(c, methodHistory, s.history)
	handle(c, methodChanges, s.changes)
	handle(c, methodSearch, func(ctx context.Context, asker string, hashes []uint64) (member.SearchAnswer, error) {
		return s.self.Search(ctx, asker, hashes)
	})
	handle(c, methodOverlaps, func(ctx context.Context, asker string, request member.OverlapRequest) (member.OverlapAnswer, error) {
		return s.self.Overlaps(ctx, asker, request)
	})
	handle(c, methodHoldings, s.self.Holdings)
	handle(c, methodBlobs, func(ctx context.Context, _ string, request blobsRequest) ([][]byte, error) {
		return s.self.Blobs(ctx, request.Maker, request.Digests)
	})
	handle(c, methodPatch, func(ctx context.Context, _ string, request patchRequest) ([]byte, error) {
		return s.self.Patch(ctx, request.Maker, request.Old, request.Digest)
	})
	handle(c, methodHealth, func(ctx context.Context, _ string, _ struct{}) (member.Health, error) {
		return s.self.Health(ctx)
	})
}

func (s *peerServer) append(ctx context.Context, asker string, encoded []byte) (appended, error) {
	if err := peer.Check(encoded); err != nil {
		return appended{}, err
	}
	r, err := record.Decode(encoded)
	switch {
	case err != nil:
		return appended{}, err
	case !r.MayComeFrom(asker):
		return appended{}, fmt.Errorf("site %s cannot write that record in another's name", asker)
	case r.Approve != nil:
		if err := s.cluster.checkApproval(r.Approve); err != nil {
			return appended{}, err
		}
	}
	return s.cluster.appendHere(ctx, encoded)
}

func handle[Request, Response any](c *Cluster, method string, answer func(ctx context.Context, asker string, request Request) (Response, error)) {
	federation.Handle(c.node, method, func(ctx context.Context, caller federation.Identity, request Request) (response Response, err error) {
		if slices.Contains(c.State().Removed, caller.Node) {
			return response, forPeer(ErrRemoved)
		}
		if !c.isMember(caller) && !slices.Contains(openMethods, method) {
			return response, forPeer(fmt.Errorf("%s is %w: its log does not have the key of %s yet", c.Self(), member.ErrUnavailable, caller.Site))
		}
		if response, err = answer(ctx, caller.Site, request); err != nil {
			return response, forPeer(err)
		}
		return response, nil
	})
}

// forPeer gives an error its code, and takes this machine's paths out of it.
func forPeer(err error) error {
	refusal := &peer.Error{Message: err.Error()}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		refusal.Message = "cannot use its data folder: " + failed.Err.Error()
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		refusal.Message = "cannot use its data folder: " + failed.Err.Error()
	}
	for code, meaning := range meanings {
		if errors.Is(err, meaning) {
			refusal.Code = code
		}
	}
	return refusal
}

type pendingEdges struct {
	next  edgesRequest
	edges []lshshard.Edge
}

func (s *peerServer) edgesPage(ctx context.Context, asker string, request edgesRequest) (edgesPage, error) {
	stored, _ := s.pendingEdges.LoadAndDelete(asker)
	pending, ok := stored.(pendingEdges)
	if !ok || pending.next != request {
		all, err := s.self.Edges(ctx, request.Epoch, request.Step, asker)
		if err != nil {
			return edgesPage{}, err
		}
		if request.Skip < 0 || request.Skip > len(all) {
			return edgesPage{}, fmt.Errorf("cannot skip %d of %d edges", request.Skip, len(all))
		}
		pending.edges = all[request.Skip:]
	}
	count := min(len(pending.edges), pageEdges)
	page := edgesPage{Edges: gindex.Bytes(pending.edges[:count]), More: count < len(pending.edges)}
	if page.More {
		request.Skip += count
		s.pendingEdges.Store(asker, pendingEdges{request, pending.edges[count:]})
	}
	return page, nil
}

func (s *peerServer) rowsPage(ctx context.Context, _ string, request rowsRequest) (rowsPage, error) {
	rows, err := s.self.Rows(ctx, request.Part, gindex.FromBytes[uint32](request.Partitions), gindex.Request{Nodes: gindex.FromBytes[uint32](request.Nodes), Kinds: request.Kinds})
	var lengths []uint32
	var links []lshshard.Link
	for _, row := range rows {
		if len(links) >= pageLinks {
			break
		}
		lengths, links = append(lengths, uint32(len(row))), append(links, row...)
	}
	return rowsPage{Lengths: gindex.Bytes(lengths), Links: gindex.Bytes(links)}, err
}
