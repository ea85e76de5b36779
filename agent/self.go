package agent

import (
	"context"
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
		var data []byte
		if digest := digests[len(blobs)]; maker != s.replica.cluster.Self() || s.stillShares(digest) {
			data, _ = s.replica.agent.blobs.Get(digest)
		}
		blobs, size = append(blobs, data), size+len(data)
	}
	return blobs, nil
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
		Published: !t.agent.site.Reading() && t.published(t.cluster.State()),
		Failure:   strings.Join(append(t.agent.reconcilers.Failing(), t.reconcilers.Failing()...), ", or "),
	}
	health.CannotStore = t.cluster.Log().Failure() != nil
	if served := t.snapshots.Current(); served != nil && served.Intact {
		health.Serving = served.Plan.Epoch
	}
	return health, nil
}
