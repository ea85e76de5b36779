package inputs

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/config/datadir"
	"aurum/lshshard/join"
	"aurum/profile/catalog"
	"aurum/profile/values"
)

// pullBatch is how many blobs one call asks for.
const pullBatch = 512

// Loader turns the digests in the log into catalogs, and pulls the blobs that this member lacks.
type Loader struct {
	Blobs   *blob.Store
	Cluster member.Cluster

	mu sync.Mutex
	// Probing and building want the same catalog in turn, so the last one is kept until Forget.
	full   *catalog.Catalog
	fullID blob.Digest
	// light holds the last catalog's tables without their sketches. Snapshots share them.
	light map[blob.Digest]*catalog.Table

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

// Probes returns the probe results of the sites that have any.
func (l *Loader) Probes(ctx context.Context, sites []record.Site) ([]*join.Probes, error) {
	var all []*join.Probes
	for _, site := range sites {
		if site.Probes.IsZero() {
			continue
		}
		probes, err := fetch[join.Probes](ctx, l, site.Name, site.Probes)
		if err != nil {
			return nil, err
		}
		all = append(all, probes)
	}
	return all, nil
}

func fetch[T any](ctx context.Context, l *Loader, site string, digest blob.Digest) (*T, error) {
	defer l.Blobs.Hold()()
	if err := l.pull(ctx, site, []blob.Digest{digest}); err != nil {
		return nil, err
	}
	return Get[T](l.Blobs, digest)
}

// Full returns the sites' catalog with its sketches.
func (l *Loader) Full(ctx context.Context, sites []record.Site) (*catalog.Catalog, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id := record.CatalogOf(sites); l.full == nil || id != l.fullID {
		l.full = nil
		full, err := l.load(ctx, sites, true)
		if err != nil {
			return nil, err
		}
		l.full, l.fullID = full, id
	}
	return l.full, nil
}

// Light returns the sites' catalog without its sketches.
func (l *Loader) Light(ctx context.Context, sites []record.Site) (*catalog.Catalog, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.load(ctx, sites, false)
}

// Prefetch stores the signatures and probe results of a site that this member lacks.
func (l *Loader) Prefetch(ctx context.Context, site record.Site) error {
	defer l.Blobs.Hold()()
	if _, err := l.pullSignatures(ctx, []record.Site{site}); err != nil || site.Probes.IsZero() {
		return err
	}
	return l.pull(ctx, site.Name, []blob.Digest{site.Probes})
}

// Forget frees the sketches.
func (l *Loader) Forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.full = nil
}

func (l *Loader) load(ctx context.Context, sites []record.Site, sketches bool) (*catalog.Catalog, error) {
	defer l.Blobs.Hold()()
	digests, err := l.pullSignatures(ctx, sites)
	if err != nil {
		return nil, err
	}
	tables, light := make([]*catalog.Table, len(digests)), make([]*catalog.Table, len(digests))
	err = datadir.EachFile(ctx, len(digests), func(i int) (err error) {
		tables[i], light[i], err = l.table(digests[i], sketches)
		return err
	})
	if err != nil {
		return nil, err
	}
	l.light = make(map[blob.Digest]*catalog.Table, len(digests))
	for i, digest := range digests {
		l.light[digest] = light[i]
	}
	return catalog.New(tables), nil
}

// table returns a table in the form asked for, and in its light form.
func (l *Loader) table(digest blob.Digest, sketches bool) (asked, light *catalog.Table, err error) {
	if light = l.light[digest]; light != nil && !sketches {
		return light, light, nil
	}
	full, err := Get[catalog.Table](l.Blobs, digest)
	if err != nil {
		return nil, nil, err
	}
	if light == nil {
		light = new(*full)
		light.Columns = slices.Clone(full.Columns)
		light.DropSketches()
	}
	if sketches {
		return full, light, nil
	}
	return light, light, nil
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
		if err := l.pull(ctx, sites[i].Name, digests[first:]); err != nil {
			return nil, err
		}
	}
	return digests, nil
}

// pull fetches what is not stored here: from the site that made it, or else from any member that has it.
func (l *Loader) pull(ctx context.Context, maker string, digests []blob.Digest) error {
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
		if err := l.pullFrom(ctx, l.Cluster.Member(holder), maker, lacking); err != nil {
			return err
		}
		if lacking = slices.DeleteFunc(lacking, l.Blobs.Has); len(lacking) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%d signatures of %s are %w: %w", len(lacking), maker, member.ErrUnavailable, blob.ErrMissing)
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
func Mark(store *blob.Store, sites []record.Site, inUse map[blob.Digest]bool) {
	for _, site := range sites {
		inUse[site.Probes] = true
		if inUse[site.Manifest] {
			continue
		}
		inUse[site.Manifest] = true
		if manifest, err := Get[Manifest](store, site.Manifest); err == nil {
			for _, table := range manifest.Tables {
				inUse[table.Signature] = true
			}
		}
	}
}
