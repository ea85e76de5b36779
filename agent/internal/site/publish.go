package site

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/record"
	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/values"
)

type tableName struct{ source, table string }

// version is one published state of the site. It is never changed.
type version struct {
	record record.Publish
	policy uint64 // the fingerprint of the policy that made it
	tables map[tableName]publishedTable
	blobs  map[blob.Digest]bool
	// matched lists, by source, the indexes of the share rules that match something.
	matched map[string][]int
}

// publishedTable remembers the signature made from one revision of a profile. A zero signature is a withheld table.
type publishedTable struct {
	revision  uint64
	signature blob.Digest
	extent    share.Extent
	matched   []int
}

// Version is the record that announces the site's newest version. It is nil until the first publish.
func (s *Site) Version() *record.Publish {
	if current := s.version.Load(); current != nil {
		return &current.record
	}
	return nil
}

// Shares reports whether a blob is the manifest or a signature of the site's current version.
func (s *Site) Shares(digest blob.Digest) bool {
	current := s.version.Load()
	return current != nil && current.policy == s.policy.Load().Fingerprint() && current.blobs[digest]
}

// UnmatchedRules warns of the share rules that match nothing in a source that has been read.
func (s *Site) UnmatchedRules() (warnings []string) {
	settings, current := s.readWith.Load(), s.version.Load()
	if settings != s.Settings() {
		return nil
	}
	for _, own := range settings.Sources {
		if matched, hasTables := current.matched[own.Name]; hasTables {
			warnings = append(warnings, share.UnmatchedRules(own, matched)...)
		}
	}
	return warnings
}

// Republish stores again whatever is missing of the site's version.
func (s *Site) Republish(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	return s.publish(ctx, s.policy.Load())
}

func (s *Site) publish(ctx context.Context, policy *share.Policy) error {
	defer s.options.Blobs.Hold()()
	entries := s.Store.Entries()
	tables, err := s.publishTables(ctx, policy, entries)
	if err != nil {
		return err
	}
	next := &version{policy: policy.Fingerprint(), tables: map[tableName]publishedTable{}, blobs: map[blob.Digest]bool{}, matched: map[string][]int{}}
	manifest := inputs.Manifest{Normalisation: values.Version, KeyFingerprint: s.options.Key.Fingerprint()}
	known := map[catalog.TableID]share.Known{}
	for i, entry := range entries {
		table := tables[i]
		if table == nil {
			continue
		}
		next.tables[tableName{entry.Source, entry.Table}] = *table
		next.matched[entry.Source] = slices.Compact(slices.Sorted(slices.Values(append(next.matched[entry.Source], table.matched...))))
		known[s.tableID(entry)] = share.Known{Extent: table.extent, Stale: entry.Stale}
		if !table.signature.IsZero() {
			next.blobs[table.signature] = true
			manifest.Tables = append(manifest.Tables, inputs.Table{Source: entry.Source, Name: entry.Table, Signature: table.signature, Stale: entry.Stale})
		}
	}
	var sources []share.Source
	sources, manifest.Problems = policy.Outline(known, s.Store.Problems())
	for _, source := range sources {
		manifest.Sources = append(manifest.Sources, inputs.Source(source))
	}
	digest, err := inputs.Put(s.options.Blobs, &manifest)
	if err != nil {
		return err
	}
	next.blobs[digest] = true
	next.record = record.Publish{Site: s.options.Config.Site, Manifest: digest, Signatures: manifest.Signatures()}
	s.version.Store(next)
	return nil
}

func (s *Site) publishTables(ctx context.Context, policy *share.Policy, entries []profile.Entry) ([]*publishedTable, error) {
	tables := make([]*publishedTable, len(entries))
	return tables, datadir.EachFile(ctx, len(entries), func(i int) (err error) {
		tables[i], err = s.publishTable(policy, entries[i])
		return err
	})
}

// publishTable returns nil for a damaged profile, which must not hold up a withdrawal. The store lists it as a problem.
func (s *Site) publishTable(policy *share.Policy, entry profile.Entry) (*publishedTable, error) {
	if last := s.version.Load(); last != nil && last.policy == policy.Fingerprint() {
		known, ok := last.tables[tableName{entry.Source, entry.Table}]
		if ok && known.revision == entry.Revision && (known.signature.IsZero() || s.options.Blobs.Has(known.signature)) {
			return &known, nil
		}
	}
	private, err := s.Store.Profile(entry.Source, entry.Table)
	if damaged(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	shared, decided := policy.Table(private)
	published := &publishedTable{revision: entry.Revision, extent: share.ExtentOf(shared, decided), matched: policy.MatchedRules(private)}
	if shared != nil {
		published.signature, err = inputs.Put(s.options.Blobs, shared)
	}
	return published, err
}

func damaged(err error) bool {
	return errors.Is(err, datadir.ErrDamaged) || errors.Is(err, fs.ErrNotExist)
}

func (s *Site) tableID(entry profile.Entry) catalog.TableID {
	return catalog.TableID{Site: s.options.Config.Site, Source: entry.Source, Table: entry.Table}
}
