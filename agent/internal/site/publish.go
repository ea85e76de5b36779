package site

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/record"
	"aurum/profile"
	"aurum/profile/share"
	"aurum/profile/values"
)

type tableName struct{ source, table string }

// publishedTable remembers the signature made from one revision of a profile. A zero signature is a withheld table.
type publishedTable struct {
	revision  uint64
	signature blob.Digest
}

// Republish stores again whatever is missing of the site's version.
func (s *Site) Republish(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	return s.publish(ctx)
}

func (s *Site) publish(ctx context.Context) error {
	defer s.options.Blobs.Hold()()
	policy, entries := share.NewPolicy(s.options.Config), s.Store.Entries()
	tables := make([]publishedTable, len(entries))
	writers, ctx := errgroup.WithContext(ctx)
	stride := runtime.GOMAXPROCS(0)
	for first := range stride {
		writers.Go(func() (err error) {
			for i := first; i < len(entries) && err == nil; i += stride {
				if tables[i], err = s.publishTable(policy, entries[i]); err == nil {
					err = ctx.Err()
				}
			}
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	manifest := inputs.Manifest{
		Normalisation:  values.Version,
		KeyFingerprint: s.options.Key.Fingerprint(),
		Problems:       policy.Problems(s.Store.Problems()),
	}
	for _, source := range s.options.Config.Sources {
		manifest.Sources = append(manifest.Sources, inputs.Source{Name: source.Name, Contact: source.Contact})
	}
	s.published = make(map[tableName]publishedTable, len(entries))
	for i, entry := range entries {
		s.published[tableName{entry.Source, entry.Table}] = tables[i]
		if signature := tables[i].signature; !signature.IsZero() {
			manifest.Tables = append(manifest.Tables, inputs.Table{Source: entry.Source, Name: entry.Table, Signature: signature, Stale: entry.Stale})
		}
	}
	digest, err := inputs.Put(s.options.Blobs, &manifest)
	if err != nil {
		return err
	}
	s.version.Store(&record.Publish{Site: s.options.Config.Site, Manifest: digest, Signatures: manifest.Signatures()})
	return nil
}

func (s *Site) publishTable(policy *share.Policy, entry profile.Entry) (publishedTable, error) {
	known, ok := s.published[tableName{entry.Source, entry.Table}]
	if ok && known.revision == entry.Revision && (known.signature.IsZero() || s.options.Blobs.Has(known.signature)) {
		return known, nil
	}
	private, err := s.Store.Profile(entry.Source, entry.Table)
	if err != nil {
		return publishedTable{}, err
	}
	published := publishedTable{revision: entry.Revision}
	if shared := policy.Table(private); shared != nil {
		published.signature, err = inputs.Put(s.options.Blobs, shared)
	}
	return published, err
}
