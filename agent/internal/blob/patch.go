package blob

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"
)

// A patch is a list of steps, each of three numbers and some bytes: how many new bytes follow, and then where in the
// old version the next ones start, and how many they are.
const (
	// anchorBytes of the old version are indexed at every anchorStride, so any longer run that it shares is found.
	anchorBytes, anchorStride = 32, 128
	// maxPatched is the largest blob that a patch may make. It is also the most that one peer call holds.
	maxPatched = 128 << 20
)

// ErrBadPatch means that a patch does not fit the old version.
var ErrBadPatch = errors.New("the patch is malformed")

// Diff returns the patch that turns one version of a blob into another.
func Diff(old, next []byte) (patch []byte) {
	anchors := make(map[uint64]int, len(old)/anchorStride)
	for at := 0; at+anchorBytes <= len(old); at += anchorStride {
		anchors[xxh3.Hash(old[at:at+anchorBytes])] = at
	}
	done := 0
	step := func(at, from, length int) {
		patch = append(binary.AppendUvarint(patch, uint64(at-done)), next[done:at]...)
		patch, done = binary.AppendUvarint(binary.AppendUvarint(patch, uint64(from)), uint64(length)), at+length
	}
	for at := 0; at+anchorBytes <= len(next); at = max(at+1, done) {
		from, found := anchors[xxh3.Hash(next[at:at+anchorBytes])]
		if !found || !bytes.Equal(old[from:from+anchorBytes], next[at:at+anchorBytes]) {
			continue
		}
		for at > done && from > 0 && old[from-1] == next[at-1] {
			at, from = at-1, from-1
		}
		length := anchorBytes
		for from+length < len(old) && at+length < len(next) && old[from+length] == next[at+length] {
			length++
		}
		step(at, from, length)
	}
	step(len(next), 0, 0)
	return patch
}

// Patch applies what Diff gave.
func Patch(old, patch []byte) ([]byte, error) {
	next, broken := make([]byte, 0, len(old)+len(patch)), false
	number := func(most int) int {
		value, size := binary.Uvarint(patch)
		if broken = broken || size <= 0 || value > uint64(max(most, 0)); broken {
			return 0
		}
		patch = patch[size:]
		return int(value)
	}
	for len(patch) > 0 {
		added := number(len(patch))
		if added > len(patch) {
			return nil, ErrBadPatch
		}
		next, patch = append(next, patch[:added]...), patch[added:]
		from := number(len(old))
		length := number(min(len(old)-from, maxPatched-len(next)))
		if broken {
			return nil, ErrBadPatch
		}
		next = append(next, old[from:from+length]...)
	}
	return next, nil
}
