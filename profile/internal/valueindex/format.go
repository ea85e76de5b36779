// Package valueindex stores sorted hashes on the site's own disk: column → hashes, and hash → columns.
//
// A file is immutable. It holds a prefix (magic, format version, version of normalisation, key fingerprint, checksum),
// lists of ascending hashes and of their rows in checksummed blocks,
// a msgpack header, and the header's length and checksum.
// All of it is derived from the sources, so nothing is synced: damage is detected, and the file is made again.
package valueindex

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/profile/values"
)

const (
	magic         = "AURUMVIX"
	formatVersion = 1

	wordBytes   = 8
	prefixBytes = 4 * wordBytes
	suffixBytes = 2 * wordBytes
	blockHashes = 511 // with its checksum, a block is 4 KiB
	blockBytes  = (blockHashes + 1) * wordBytes

	// TempSuffix ends the name of a file that is still being written.
	TempSuffix = ".tmp"
)

// List places one list of hashes in a file.
type List struct {
	Offset int64 `msgpack:"Offset"`
	Count  int64 `msgpack:"Count"`
}

func (l List) blocks() int64 { return (l.Count + blockHashes - 1) / blockHashes }

func appendPrefix(out []byte, key values.Key) []byte {
	out = append(out, magic...)
	out = binary.LittleEndian.AppendUint32(out, formatVersion)
	out = binary.LittleEndian.AppendUint32(out, values.Version)
	out = binary.LittleEndian.AppendUint64(out, key.Fingerprint())
	return appendChecksum(out, 0)
}

// checkPrefix counts a file of an older version or another key as damaged, since the remedy is the same.
func checkPrefix(prefix []byte, key values.Key) error {
	if !intact(prefix, 0) || string(prefix[:len(magic)]) != magic {
		return datadir.ErrDamaged
	}
	format, rules := binary.LittleEndian.Uint32(prefix[8:]), binary.LittleEndian.Uint32(prefix[12:])
	if format > formatVersion || rules > values.Version {
		return fmt.Errorf("%w (format %d, normalisation %d)", datadir.ErrNewer, format, rules)
	}
	if string(prefix) != string(appendPrefix(nil, key)) {
		return fmt.Errorf("%w: made by an older version or with another key", datadir.ErrDamaged)
	}
	return nil
}

// appendChecksum seeds the sum with the data's offset, so that a misplaced block is damage too.
func appendChecksum(data []byte, offset int64) []byte {
	return binary.LittleEndian.AppendUint64(data, xxh3.HashSeed(data, uint64(offset)))
}

func intact(data []byte, offset int64) bool {
	end := len(data) - wordBytes
	return xxh3.HashSeed(data[:end], uint64(offset)) == binary.LittleEndian.Uint64(data[end:])
}
