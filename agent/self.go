package agent

import (
	"context"
	"errors"
	"strings"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/query"
)

// blobPageBytes ends an answer to a request for blobs, well under the limit on a peer's message.
const blobPageBytes = 8 << 20

// self is this agent as a member.
type self struct {
	member.Builder
	member.GraphHolder
	member.ValueHolder
	replica *replica
}

func (s self) Blobs(_ context.Context, maker string, digests []blob.Digest) ([][]byte, error) {
	var blobs [][]byte
	for size := 0; len(blobs) < len(digests) && size < blobPageBytes; {
		data := s.blob(maker, digests[len(blobs)])
		blobs, size = append(blobs, data), size+len(data)
	}
	return blobs, nil
}

// Patch holds bytes of the new version only, so the old one may have been withdrawn.
func (s self) Patch(_ context.Context, maker string, old, digest blob.Digest) ([]byte, error) {
	before, err := s.replica.agent.blobs.Get(old)
	if data := s.blob(maker, digest); data != nil && err == nil {
		return blob.Diff(before, data), nil
	}
	return nil, nil
}

// blob returns nil for one that is withdrawn or not here.
func (s self) blob(maker string, digest blob.Digest) []byte {
	t := s.replica
	own := maker == t.cluster.Self()
	if own && !s.stillShares(digest) {
		return nil
	}
	data, err := t.agent.blobs.Get(digest)
	if own && errors.Is(err, blob.ErrMissing) {
		t.lost.Store(true)
		t.reconcilers.Wake()
	}
	return data
}

func (s self) Count(ctx context.Context, asker string, questions []member.JoinQuestion) ([]*query.JoinCount, error) {
	return s.replica.agent.site.Values.Count(ctx, asker, questions, s.replica.cluster)
}

// stillShares reports whether one of this site's own blobs belongs to its present version.
func (s self) stillShares(digest blob.Digest) bool {
	site := s.replica.agent.site
	if own := s.replica.probes.Load(); own != nil && own.probes == digest {
		return site.Publisher.Shares(own.manifest)
	}
	return site.Publisher.Shares(digest)
}

func (s self) Health(context.Context) (member.Health, error) {
	t := s.replica
	health := member.Health{
		Applied:   min(t.cluster.Log().Applied(), t.cluster.Log().Received()),
		HasLeader: t.cluster.Leader() != "",
		Published: !t.agent.site.Reading() && t.published(t.cluster.State()) && len(t.owedClaims()) == 0,
		Failure:   strings.Join(append(t.agent.reconcilers.Failing(), t.reconcilers.Failing()...), ", or "),
	}
	health.CannotStore = t.cluster.Log().Failure() != nil
	if served := t.snapshots.Current(); served != nil && served.Intact {
		health.Serving = served.Plan.Epoch
	}
	return health, nil
}
