package inputs

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/profile/values"
)

// pullBatch is how many blobs one call asks for.
const pullBatch = 512

// Loader turns the digests in the log into catalogs, and pulls the blobs that this member lacks.
type Loader struct {
	Blobs   *blob.Store
	Cluster member.Cluster

	// Dir is for files that last only as long as the process.
	Dir string

	mu   sync.Mutex
	last *Catalog
	// loaded holds the last catalog's tables. The next one has the very same where it can, which is how a change is found.
	loaded map[blob.Digest]loadedTable
	shelf  shelf

	// decoded holds each site's last manifest, and its probe results until Forget.
	decoded sync.Map
	// pulled has the digests of each site's last manifest and probe results. The next are sent as patches to them.
	pulled sync.Map

	// marked holds the signatures of each manifest that Mark last saw.
	marked map[blob.Digest][]blob.Digest

	// pulling has a lock for each maker. Several reconcilers want a new version at once, and it should travel only once.
	pulling sync.Map
}

// Manifests returns the manifest of each site.
func (l *Loader) Manifests(ctx context.Context, sites []record.Site) ([]*Manifest, error) {
	manifests := make([]*Manifest, len(sites))
	for i, site := range sites {
		var err error
		if manifests[i], err = fetch[Manifest](ctx, l, site.Name, site.Manifest); err != nil {
			return nil, err
		}
	}
	return manifests, nil
}

type (
	// versionsOf stands for one site's manifests, or its probe results.
	versionsOf[T any] struct{ site string }
	decodedBlob       struct {
		digest blob.Digest
		value  any
	}
)

// fetch returns a site's blob, which must not be changed.
func fetch[T any](ctx context.Context, l *Loader, site string, digest blob.Digest) (*T, error) {
	defer l.Blobs.Hold()()
	if err := pullVersion[T](ctx, l, site, digest); err != nil {
		return nil, err
	}
	return decode[T](l, site, digest)
}

// pullVersion pulls a blob that is mostly like the one before it.
func pullVersion[T any](ctx context.Context, l *Loader, site string, digest blob.Digest) error {
	stored, _ := l.pulled.Load(versionsOf[T]{site})
	old, _ := stored.(blob.Digest)
	err := l.pull(ctx, site, []blob.Digest{digest}, old)
	if err == nil {
		l.pulled.Store(versionsOf[T]{site}, digest)
	}
	return err
}

func decode[T any](l *Loader, site string, digest blob.Digest) (*T, error) {
	if last, known := l.decoded.Load(versionsOf[T]{site}); known && last.(decodedBlob).digest == digest {
		return last.(decodedBlob).value.(*T), nil
	}
	value, err := Get[T](l.Blobs, digest)
	if err == nil {
		l.decoded.Store(versionsOf[T]{site}, decodedBlob{digest, value})
	}
	return value, err
}

// Prefetch stores the signatures and probe results of a site that this member lacks.
func (l *Loader) Prefetch(ctx context.Context, site record.Site) error {
	defer l.Blobs.Hold()()
	if _, err := l.pullSignatures(ctx, []record.Site{site}); err != nil || site.Probes.IsZero() {
		return err
	}
	return pullVersion[SiteProbes](ctx, l, site.Name, site.Probes)
}

// Forget frees what only an epoch and the opening of its snapshot read.
func (l *Loader) Forget() {
	l.mu.Lock()
	if l.last != nil {
		l.last.columns.Store(nil)
	}
	l.mu.Unlock()
	for key := range l.decoded.Range {
		if _, isProbes := key.(versionsOf[SiteProbes]); isProbes {
			l.decoded.Delete(key)
		}
	}
}

// pullSignatures makes sure that all the sites' signatures are stored here, and lists them.
func (l *Loader) pullSignatures(ctx context.Context, sites []record.Site) ([]blob.Digest, error) {
	manifests, err := l.Manifests(ctx, sites)
	if err != nil {
		return nil, err
	}
	var digests []blob.Digest
	for i, manifest := range manifests {
		// Hashes of another normalisation never mix with ours. Such a site is offline, or it would be refused.
		if manifest.Normalisation != values.Version {
			continue
		}
		first := len(digests)
		for _, table := range manifest.Tables {
			digests = append(digests, table.Signature)
		}
		if err := l.pull(ctx, sites[i].Name, digests[first:], blob.Digest{}); err != nil {
			return nil, err
		}
	}
	return digests, nil
}

// pull fetches what is not stored here: from the site that made it, or else from any member that has it.
// Old, unless it is zero, is an earlier version of the only blob.
func (l *Loader) pull(ctx context.Context, maker string, digests []blob.Digest, old blob.Digest) error {
	lacking := slices.DeleteFunc(slices.Clone(digests), l.Blobs.Has)
	if len(lacking) == 0 {
		return nil
	}
	stored, _ := l.pulling.LoadOrStore(maker, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if lacking = slices.DeleteFunc(lacking, l.Blobs.Has); len(lacking) == 0 {
		return nil
	}
	holders := l.Cluster.Alive()
	if i := slices.Index(holders, maker); i > 0 {
		holders[0], holders[i] = holders[i], holders[0]
	}
	for _, holder := range holders {
		if holder == l.Cluster.Self() {
			continue
		}
		if !old.IsZero() && l.patchFrom(ctx, l.Cluster.Member(holder), maker, old, lacking[0]) {
			return nil
		}
		if err := l.pullFrom(ctx, l.Cluster.Member(holder), maker, lacking); err != nil {
			return err
		}
		if lacking = slices.DeleteFunc(lacking, l.Blobs.Has); len(lacking) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%d signatures of %s are %w: %w", len(lacking), maker, member.ErrUnavailable, blob.ErrMissing)
}

// patchFrom reports whether it has stored a blob, made from an old version and a holder's patch.
func (l *Loader) patchFrom(ctx context.Context, holder member.BlobHolder, maker string, old, digest blob.Digest) bool {
	before, err := l.Blobs.Get(old)
	var patch, data []byte
	if err == nil {
		patch, err = holder.Patch(ctx, maker, old, digest)
	}
	if err == nil {
		data, err = blob.Patch(before, patch)
	}
	if err != nil || blob.Sum(data) != digest {
		return false
	}
	_, err = l.Blobs.Put(data)
	return err == nil
}

// pullFrom fails only if this member cannot store: what a holder does not give is left for the next.
func (l *Loader) pullFrom(ctx context.Context, holder member.BlobHolder, maker string, digests []blob.Digest) error {
	for len(digests) > 0 {
		asked := digests[:min(len(digests), pullBatch)]
		blobs, err := holder.Blobs(ctx, maker, asked)
		if err != nil || len(blobs) == 0 || len(blobs) > len(asked) {
			return ctx.Err()
		}
		for i, data := range blobs {
			if blob.Sum(data) != asked[i] {
				continue
			}
			if _, err := l.Blobs.Put(data); err != nil {
				return err
			}
		}
		digests = digests[len(blobs):]
	}
	return nil
}

// Mark adds the blobs that the sites refer to. What a manifest that is not stored here refers to is unknown.
// One goroutine calls it.
func (l *Loader) Mark(sites []record.Site, inUse map[blob.Digest]bool) {
	marked := map[blob.Digest][]blob.Digest{}
	for _, site := range sites {
		inUse[site.Probes], inUse[site.Manifest] = true, true
		if _, done := marked[site.Manifest]; done {
			continue
		}
		signatures, known := l.marked[site.Manifest]
		if !known {
			manifest, err := decode[Manifest](l, site.Name, site.Manifest)
			if err != nil {
				continue
			}
			for _, table := range manifest.Tables {
				signatures = append(signatures, table.Signature)
			}
		}
		marked[site.Manifest] = signatures
		for _, signature := range signatures {
			inUse[signature] = true
		}
	}
	l.marked = marked
}
