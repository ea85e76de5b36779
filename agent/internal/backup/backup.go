// Package backup defines the file that holds all that an agent cannot rebuild.
package backup

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
	"aurum/federation/peer"
	"aurum/query/knowledge"
)

// Format is the version of the file.
const Format = 2

// File is a backup.
type File struct {
	// Site made it, at Time, in Unix milliseconds.
	Site string `msgpack:"Site"`
	Time int64  `msgpack:"Time"`
	// Entries is the federation's base, in its order.
	Entries  []knowledge.Entry `msgpack:"Entries"`
	Sections []Section         `msgpack:"Sections"`
	// Lone is true if Site was in no federation. Otherwise Withheld lists the ids of the entries that it kept to itself.
	Lone     bool     `msgpack:"Lone,omitempty"`
	Withheld []string `msgpack:"Withheld,omitempty"`
}

// EntriesFor returns the entries to restore at a site. A share policy judges only the places of its own site, so under
// another name what Site withholds would be shared. A lone agent's entries take the new name, as its log's do.
func (f *File) EntriesFor(site string) []knowledge.Entry {
	if site == f.Site {
		return f.Entries
	}
	if f.Lone {
		knowledge.RenameSite(f.Entries, f.Site, site)
	}
	withheld := map[string]bool{}
	for _, id := range f.Withheld {
		withheld[id] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Entries), func(entry knowledge.Entry) bool { return withheld[entry.ID] })
}

// Section is something that only the site itself holds, in its owner's format.
type Section struct {
	Name string `msgpack:"Name"`
	Data []byte `msgpack:"Data"`
}

// Encode returns the file behind its version and checksum.
func (f *File) Encode() ([]byte, error) {
	encoded, err := msgpack.Marshal(f)
	return datadir.Seal(Format, encoded), err
}

// Decode reads a file. It fails rather than drop a field that it does not know.
func Decode(sealed []byte) (*File, error) {
	encoded, _, err := datadir.Unseal(sealed, Format)
	if err != nil {
		return nil, err
	}
	if err := peer.Check(encoded); err != nil {
		return nil, fmt.Errorf("%w: %w", datadir.ErrDamaged, err)
	}
	decoder, file := msgpack.NewDecoder(bytes.NewReader(encoded)), &File{}
	decoder.DisallowUnknownFields(true)
	if err := decoder.Decode(file); err != nil {
		return nil, fmt.Errorf("it is no backup, or was %w: %w", datadir.ErrNewer, err)
	}
	knowledge.StampInOrder(file.Entries)
	return file, nil
}
