// Package inputs stores and loads what epochs are built from: manifests, signatures and probe results.
package inputs

import (
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/blob"
	"aurum/config/datadir"
	"aurum/federation/peer"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// format is the version of every blob's encoding.
const format = 1

// Manifest is one version of a site: all that other members know of it, apart from probe results.
type Manifest struct {
	// Normalisation and KeyFingerprint say how values were hashed. Signatures that differ in them never mix.
	Normalisation  int                `msgpack:"Normalisation"`
	KeyFingerprint uint64             `msgpack:"KeyFingerprint"`
	Sources        []Source           `msgpack:"Sources"`
	Tables         []Table            `msgpack:"Tables"`
	Problems       []catalog.Problem  `msgpack:"Problems"`
	Surveys        []knowledge.Survey `msgpack:"Surveys,omitempty"`
}

// Source names a source, and whom to ask for access to it.
type Source struct {
	Name    string `msgpack:"Name"`
	Contact string `msgpack:"Contact"`
}

// Table points at one table's signature.
type Table struct {
	Source    string      `msgpack:"Source"`
	Name      string      `msgpack:"Name"`
	Signature blob.Digest `msgpack:"Signature"`
	Stale     bool        `msgpack:"Stale"`
}

// Signatures identifies the manifest's signatures, whatever else it says.
func (m *Manifest) Signatures() blob.Digest {
	all := make([]byte, 0, len(m.Tables)*len(blob.Digest{}))
	for _, table := range m.Tables {
		all = append(all, table.Signature[:]...)
	}
	return blob.Sum(all)
}

// Put stores a value as a blob. The value holds no map, so equal values get equal digests.
func Put(store *blob.Store, value any) (blob.Digest, error) {
	encoded, err := msgpack.Marshal(value)
	if err != nil {
		return blob.Digest{}, err
	}
	return store.Put(datadir.Seal(format, encoded))
}

// Get reads a stored value.
func Get[T any](store *blob.Store, digest blob.Digest) (*T, error) {
	data, err := store.Get(digest)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if data, _, err = datadir.Unseal(data, format); err == nil {
		err = peer.Check(data) // another member may have made it
	}
	if err == nil {
		err = msgpack.Unmarshal(data, value)
	}
	if err != nil {
		return nil, fmt.Errorf("blob %s: %w", digest, err)
	}
	return value, nil
}
