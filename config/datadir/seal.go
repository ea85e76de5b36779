package datadir

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"
)

// The header is the magic, the version, the version's complement, and the payload's checksum, little-endian.
// The complement tells a damaged version from a newer one, whose checksum may be of another kind.
const (
	magic        = "AURM"
	versionAt    = 4
	complementAt = 6
	checksumAt   = 8
	headerBytes  = 16
)

// Seal returns a copy of payload behind a header with its format version and checksum.
func Seal(version uint16, payload []byte) []byte {
	sealed, _ := append(NewPayload(len(payload)), payload...).Seal(version)
	return sealed
}

// Payload is appended to, and then sealed where it lies, which spares a large one a copy.
type Payload []byte

// NewPayload returns an empty payload with room for so many bytes.
func NewPayload(size int) Payload { return make(Payload, headerBytes, headerBytes+size) }

// Seal returns what the function of that name would, and the part of it that was appended.
func (p Payload) Seal(version uint16) (sealed, content []byte) {
	copy(p, magic)
	binary.LittleEndian.PutUint16(p[versionAt:], version)
	binary.LittleEndian.PutUint16(p[complementAt:], ^version)
	binary.LittleEndian.PutUint64(p[checksumAt:], xxh3.HashSeed(p[headerBytes:], uint64(version)))
	return p, p[headerBytes:]
}

// Unseal checks sealed data, and fails with ErrDamaged or, for a version above newest, ErrNewer.
// The payload is a part of data, and 8-byte aligned if data is.
func Unseal(data []byte, newest uint16) (payload []byte, version uint16, err error) {
	if len(data) < headerBytes || string(data[:versionAt]) != magic {
		return nil, 0, fmt.Errorf("%w: it has no header", ErrDamaged)
	}
	version = binary.LittleEndian.Uint16(data[versionAt:])
	if ^version != binary.LittleEndian.Uint16(data[complementAt:]) {
		return nil, 0, fmt.Errorf("%w: its version is unreadable", ErrDamaged)
	}
	if version > newest {
		return nil, version, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, version, newest)
	}
	payload = data[headerBytes:]
	if xxh3.HashSeed(payload, uint64(version)) != binary.LittleEndian.Uint64(data[checksumAt:]) {
		return nil, version, fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	return payload, version, nil
}
