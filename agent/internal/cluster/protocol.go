package cluster

import (
	"errors"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/query/gindex"
)

// The peer calls.
const (
	methodAppend   = "append"
	methodPosition = "position"
	methodCompact  = "compact"
	methodStep     = "step"
	methodEdges    = "edges"
	methodRows     = "rows"
	methodSearch   = "search"
	methodOverlaps = "overlaps"
	methodHoldings = "holdings"
	methodBlobs    = "blobs"
	methodPatch    = "patch"
	methodHealth   = "health"
)

// Long answers come in pages, each well under the limit on a peer's message.
const (
	pageEdges = 1 << 20
	pageLinks = 1 << 21
	pageNodes = 1 << 20
)

// ErrRemoved is what the other members answer an agent whose site an admin has removed.
var ErrRemoved = errors.New("this site was removed from the federation; to join again, stop it, delete the folder log in its data_dir, " +
	"start it with join, and have an admin at a member approve it")

// openMethods are the calls that need no place in the log, since they are how a member finds its way into it.
var openMethods = []string{methodHealth, methodPosition}

// meanings lists the errors that keep their identity across a call, by their codes.
var meanings = map[string]error{"unavailable": member.ErrUnavailable, "expired": gindex.ErrExpired, "removed": ErrRemoved}

type stepRequest struct {
	Plan record.Plan
	Step member.Step
}

type edgesRequest struct {
	Epoch uint64
	Step  member.Step
	Skip  int
}

// Nodes, links and edges travel as they lie in memory.
type edgesPage struct {
	Edges []byte
	More  bool
}

type rowsRequest struct {
	Part              member.Part
	Kinds             gindex.KindSet
	Nodes, Partitions []byte
}

// rowsPage holds the first rows of those asked for.
type rowsPage struct{ Lengths, Links []byte }

type blobsRequest struct {
	Maker   string
	Digests []blob.Digest
}

type patchRequest struct {
	Maker       string
	Old, Digest blob.Digest
}
