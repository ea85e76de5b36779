package metalog

import (
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/raft"
	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
)

// checkpoints is raft's store of states. Raft checks a state's bytes, but not the index and the voters stored beside it.
type checkpoints struct {
	raft.SnapshotStore
	store *store
}

// checksum covers a checkpoint's description.
func checksum(meta *raft.SnapshotMeta) uint64 {
	return xxh3.Hash(fmt.Appendf(raft.EncodeConfiguration(meta.Configuration), "%d %d %d %d", meta.Version, meta.Index, meta.Term, meta.ConfigurationIndex))
}

// newest returns nil if there is no checkpoint.
func (c checkpoints) newest() *raft.SnapshotMeta {
	if all, _ := c.List(); len(all) > 0 {
		return all[0]
	}
	return nil
}

func (c checkpoints) Create(version raft.SnapshotVersion, index, term uint64, servers raft.Configuration, serversIndex uint64, transport raft.Transport) (raft.SnapshotSink, error) {
	sums := []uint64{checksum(&raft.SnapshotMeta{Version: version, Index: index, Term: term, Configuration: servers, ConfigurationIndex: serversIndex})}
	if newest := c.newest(); newest != nil && c.intact(newest) {
		sums = append(sums, checksum(newest))
	}
	if err := c.store.changeVotes(func(v *votes) { v.Checkpoints = append(sums, v.Checkpoints[:min(1, len(v.Checkpoints))]...) }); err != nil {
		return nil, err
	}
	return c.SnapshotStore.Create(version, index, term, servers, serversIndex, transport)
}

func (c checkpoints) intact(meta *raft.SnapshotMeta) bool {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	return slices.Contains(c.store.votes.Checkpoints, checksum(meta))
}

func (c checkpoints) Open(id string) (*raft.SnapshotMeta, io.ReadCloser, error) {
	meta, state, err := c.SnapshotStore.Open(id)
	if err == nil && !c.intact(meta) {
		_ = state.Close() // nothing was read
		return nil, nil, datadir.ErrDamaged
	}
	return meta, state, err
}
