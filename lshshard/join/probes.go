package join

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/role"
)

const (
	// ProbesVersion is the format of Probes.
	ProbesVersion = 2
	// A finding is the ids of a child and a key, the share of the child's sample that the key holds, and its first score.
	keyAt, containedAt, scoreAt, findingBytes = 8, 16, 18, 22
)

// Probes says which columns of the federation lie in one site's keys. It goes by the hashes of their names, because it
// outlives the catalog that it was made from, and so that a change leaves the other findings' bytes as they are.
type Probes struct {
	Version  int    `msgpack:"Version"`
	Site     string `msgpack:"Site"`
	Findings []byte `msgpack:"Findings"`
	// Derived lists the site's own copies and summaries.
	Derived []role.Derivation `msgpack:"Derived"`
	// Outdated says that they were made from another catalog, so that their scores no longer hold.
	Outdated bool `msgpack:"-"`
}

// finding is a tested pair, by catalog numbers.
type finding struct {
	child, key uint32
	score      score
	contained  lshshard.Weight
	grounds    lshshard.Grounds
	chance     float64 // that this is the child's key
}

func (c *Columns) newProbes(site string, findings []finding) *Probes {
	packed := make([]byte, 0, len(findings)*findingBytes)
	for _, f := range findings {
		packed = binary.LittleEndian.AppendUint64(packed, c.ids[f.child])
		packed = binary.LittleEndian.AppendUint64(packed, c.ids[f.key])
		packed = binary.LittleEndian.AppendUint16(packed, uint16(f.contained))
		packed = binary.LittleEndian.AppendUint32(packed, uint32(f.score))
	}
	return &Probes{Version: ProbesVersion, Site: site, Findings: packed}
}

// Validate reports probes that are damaged, or in another format.
func (p *Probes) Validate() error {
	if p.Version != ProbesVersion {
		return fmt.Errorf("format version %d is not the supported version %d", p.Version, ProbesVersion)
	}
	if len(p.Findings)%findingBytes != 0 {
		return errors.New("the last finding is cut short")
	}
	for at := 0; at < len(p.Findings); at += findingBytes {
		if lshshard.Weight(binary.LittleEndian.Uint16(p.Findings[at+containedAt:])) > lshshard.FullWeight {
			return fmt.Errorf("finding %d has a share above 1", at/findingBytes)
		}
	}
	for i, derived := range p.Derived {
		if derived.Table.Site != p.Site {
			return fmt.Errorf("derived table %d is of another site", i)
		}
	}
	return nil
}

// findings yields the valid probes' pairs whose columns can still be joined. A site speaks only for its own keys.
func (p *Probes) findings(c *Columns) iter.Seq[finding] {
	return func(yield func(finding) bool) {
		for packed := range slices.Chunk(p.Findings, findingBytes) {
			child, hasChild := c.numbers[binary.LittleEndian.Uint64(packed)]
			key, hasKey := c.numbers[binary.LittleEndian.Uint64(packed[keyAt:])]
			f := finding{child: child, key: key, contained: lshshard.Weight(binary.LittleEndian.Uint16(packed[containedAt:])), score: score(binary.LittleEndian.Uint32(packed[scoreAt:]))}
			if hasChild && hasKey && child != key && f.contained >= MinContained && c.all[child].joinable && c.all[key].key &&
				c.cat.Tables[c.all[key].table].ID.Site == p.Site && !yield(f) {
				return
			}
		}
	}
}
