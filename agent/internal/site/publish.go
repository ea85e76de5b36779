package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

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

// Publisher makes the site's versions: the signatures and the manifest that other members may fetch.
type Publisher struct {
	sharing *Sharing
	options Options
	version atomic.Pointer[version]
}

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
func (p *Publisher) Version() *record.Publish {
	if current := p.version.Load(); current != nil {
		return &current.record
	}
	return nil
}

// Shares reports whether a blob is the manifest or a signature of the site's current version.
func (p *Publisher) Shares(digest blob.Digest) bool {
	current := p.version.Load()
	return current != nil && current.policy == p.sharing.Policy().Fingerprint() && current.blobs[digest]
}

// published reports whether the current version has a table's revision as this signature.
func (p *Publisher) published(id catalog.TableID, revision uint64, signature blob.Digest) bool {
	table, found := cmp.Or(p.version.Load(), &version{}).tables[tableName{id.Source, id.Table}]
	return found && table.revision == revision && table.signature == signature
}

func (p *Publisher) publish(ctx context.Context, policy *share.Policy) error {
	defer p.options.Blobs.Hold()()
	entries := p.sharing.Store.Entries()
	tables := make([]*publishedTable, len(entries))
	err := datadir.EachFile(ctx, len(entries), func(i int) (err error) {
		tables[i], err = p.publishTable(policy, entries[i])
		return err
	})
	if err != nil {
		return err
	}
	next := &version{policy: policy.Fingerprint(), tables: map[tableName]publishedTable{}, blobs: map[blob.Digest]bool{}, matched: map[string][]int{}}
	manifest := inputs.Manifest{Normalisation: values.Version, KeyFingerprint: p.options.Key.Fingerprint(), Surveys: p.sharing.Surveys(policy)}
	known := map[catalog.TableID]share.Known{}
	for i, entry := range entries {
		table := tables[i]
		if table == nil {
			continue
		}
		next.tables[tableName{entry.Source, entry.Table}] = *table
		next.matched[entry.Source] = slices.Compact(slices.Sorted(slices.Values(append(next.matched[entry.Source], table.matched...))))
		known[catalog.TableID{Site: p.options.Config.Site, Source: entry.Source, Table: entry.Table}] = share.Known{Extent: table.extent, Stale: entry.Stale}
		if !table.signature.IsZero() {
			next.blobs[table.signature] = true
			manifest.Tables = append(manifest.Tables, inputs.Table{Source: entry.Source, Name: entry.Table, Signature: table.signature, Stale: entry.Stale})
		}
	}
	var sources []share.Source
	sources, manifest.Problems = policy.Outline(known, p.sharing.Store.Refresher.Problems())
	for _, source := range sources {
		manifest.Sources = append(manifest.Sources, inputs.Source(source))
	}
	digest, err := inputs.Put(p.options.Blobs, &manifest)
	if err != nil {
		return err
	}
	next.blobs[digest] = true
	next.record = record.Publish{Site: p.options.Config.Site, Manifest: digest, Signatures: manifest.Signatures()}
	p.version.Store(next)
	return nil
}

// publishTable returns nil for a damaged profile, which must not hold up a withdrawal. The store lists it as a problem.
func (p *Publisher) publishTable(policy *share.Policy, entry profile.Entry) (*publishedTable, error) {
	if last := p.version.Load(); last != nil && last.policy == policy.Fingerprint() {
		known, ok := last.tables[tableName{entry.Source, entry.Table}]
		if ok && known.revision == entry.Revision && (known.signature.IsZero() || p.options.Blobs.Has(known.signature)) {
			return &known, nil
		}
	}
	private, err := p.sharing.Store.Profile(entry.Source, entry.Table)
	if errors.Is(err, datadir.ErrDamaged) || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	shared, decided := policy.Table(private)
	published := &publishedTable{revision: entry.Revision, extent: share.ExtentOf(shared, decided), matched: policy.MatchedRules(private)}
	if shared != nil {
		published.signature, err = inputs.Put(p.options.Blobs, shared)
	}
	return published, err
}

// policyFile, beside the profiles, holds the fingerprint of the policy of the last complete refresh.
const (
	policyFile   = "share-policy"
	policyFormat = 1
)

func (p *Publisher) policyPath() string { return filepath.Join(p.options.Dir, policyFile) }

func sealed(policy *share.Policy) []byte {
	return datadir.Seal(policyFormat, binary.LittleEndian.AppendUint64(nil, policy.Fingerprint()))
}

// mustWithdraw reports whether what others hold of this site may have been made under another policy.
func (p *Publisher) mustWithdraw(policy *share.Policy) bool {
	if current := p.version.Load(); current != nil {
		return current.policy != policy.Fingerprint()
	}
	stored, err := os.ReadFile(p.policyPath())
	if err != nil {
		return len(p.sharing.Store.Entries()) > 0
	}
	return !bytes.Equal(stored, sealed(policy))
}

// rememberPolicy may fail, which only costs the next start an early publish.
func (p *Publisher) rememberPolicy(policy *share.Policy) {
	if stored, err := os.ReadFile(p.policyPath()); err == nil && bytes.Equal(stored, sealed(policy)) {
		return
	}
	if err := datadir.WriteFile(p.policyPath(), sealed(policy)); err != nil {
		p.options.Logger.Warn("cannot store the share policy's fingerprint", "cause", err)
	}
}
