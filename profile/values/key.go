// Package values gives every cell one spelling and one keyed hash, the same for every kind of source.
package values

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// Version numbers the rules of normalisation. Hashes made under different versions must never be compared.
const Version = 1

// Key seeds the hash of every value. Keys can be compared with ==.
type Key struct{ seed, fingerprint uint64 }

// DefaultKey is the fixed key of a site without a federation secret.
func DefaultKey() Key { return KeyFrom(nil) }

// KeyFrom derives a key from secret material.
func KeyFrom(material []byte) Key {
	sum := sha256.Sum256(append([]byte("aurum value key\x00"), material...))
	return Key{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// Fingerprint tells keys apart without revealing them.
func (k Key) Fingerprint() uint64 { return k.fingerprint }

// Hash hashes bytes as they are.
func (k Key) Hash(canonical []byte) uint64 { return xxh3.HashSeed(canonical, k.seed) }

// SearchHashes returns the hashes under which text is found as a whole value or as a word: that of its
// normalised value, then those of its other readings. Blank text has none.
func (k Key) SearchHashes(text string) []uint64 {
	cell := []byte(text)
	value := new(Normalizer).Normalize(cell)
	spellings := [][]byte{value.Text, []byte(BooleanOf(value.Text))}
	if readings := new(Reader).Read(cell, value); readings != nil {
		spellings = append(spellings, readings.Written.Text, readings.Under[0].Text, readings.Under[1].Text)
	}
	var hashes []uint64
	for _, spelling := range spellings {
		if hash := k.Hash(spelling); len(spelling) > 0 && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
