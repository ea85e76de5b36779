package files

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"aurum/profile/source"
)

// scanner is one read of a file's table.
type scanner func(source.Emit) (source.Schema, error)

// spool keeps the rows of the members of a source's families, so that a new month does not have the old ones fetched
// and parsed again. Each file is encrypted under a key that only this process has: no cell lies legibly on disk.
type spool struct {
	dir  string // empty if nothing is kept
	mu   sync.Mutex
	kept map[spoolKey]*spooled
	size int64
}

type spoolKey struct{ family, member string }

type spooled struct {
	version, path string
	size          int64
	key           [32]byte
	schema        source.Schema
}

// stream may start at a zero counter, as no key serves two files.
func (k *spooled) stream() cipher.Stream {
	block, _ := aes.NewCipher(k.key[:]) // the key's size is valid
	return cipher.NewCTR(block, make([]byte, aes.BlockSize))
}

func (s *spool) forget(unwanted func(spoolKey, *spooled) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, kept := range s.kept {
		if unwanted(key, kept) {
			_ = os.Remove(kept.path) // what stays is cleared at the next start
			s.size -= kept.size
			delete(s.kept, key)
		}
	}
}

// retain forgets the members that a family no longer has as they were, or all of them.
func (s *spool) retain(family table, none bool) {
	versions := map[string]string{}
	for _, member := range family.members {
		versions[member.Name] = member.Version
	}
	s.forget(func(key spoolKey, kept *spooled) bool {
		return key.family == family.Name && (none || versions[key.member] != kept.version)
	})
}

// through returns a scanner that gives the kept rows of a member, or else reads and keeps them.
func (s *spool) through(family string, member source.Table, read scanner) scanner {
	key := spoolKey{family, member.Name}
	return func(emit source.Emit) (source.Schema, error) {
		s.mu.Lock()
		kept, room := s.kept[key], MaxSpoolBytes-s.size
		s.mu.Unlock()
		if kept != nil {
			schema, err := kept.replay(emit)
			if errors.Is(err, errSpool) || errors.Is(err, os.ErrNotExist) {
				s.forget(func(other spoolKey, _ *spooled) bool { return other == key })
			}
			if !errors.Is(err, os.ErrNotExist) {
				return schema, err
			}
		}
		if s.dir == "" || member.Version == "" || room <= 0 {
			return read(emit)
		}
		return s.record(key, &spooled{version: member.Version}, room, read, emit)
	}
}

// record reads a member. If its rows cannot be kept, that only costs another read.
func (s *spool) record(key spoolKey, kept *spooled, room int64, read scanner, emit source.Emit) (source.Schema, error) {
	_ = os.MkdirAll(s.dir, 0o700)
	file, err := os.CreateTemp(s.dir, "")
	if err != nil {
		return read(emit)
	}
	_, _ = rand.Read(kept.key[:]) // it never fails
	packed := s2.NewWriter(cipher.StreamWriter{S: kept.stream(), W: file}, s2.WriterConcurrency(1))
	encoder, unkept := gob.NewEncoder(packed), error(nil)
	kept.schema, err = read(func(batch *source.Batch) error {
		if unkept == nil {
			unkept = encoder.Encode(batch)
		}
		if kept.size, _ = file.Seek(0, io.SeekCurrent); kept.size > room {
			unkept = errSpool
		}
		return emit(batch)
	})
	unkept = errors.Join(unkept, encoder.Encode(source.Batch{Rows: -1}), packed.Close())
	kept.size, _ = file.Seek(0, io.SeekCurrent)
	if kept.path = file.Name(); errors.Join(err, unkept, file.Close()) != nil {
		_ = os.Remove(kept.path)
		return kept.schema, err
	}
	s.forget(func(other spoolKey, _ *spooled) bool { return other == key })
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil {
		s.kept = map[spoolKey]*spooled{}
	}
	s.kept[key], s.size = kept, s.size+kept.size
	return kept.ownSchema(), nil
}

var errSpool = errors.New("the rows that were kept of it are damaged; it will be read again at the next refresh")

func (k *spooled) replay(emit source.Emit) (source.Schema, error) {
	file, err := os.Open(k.path)
	if err != nil {
		return source.Schema{}, os.ErrNotExist
	}
	defer file.Close()
	decoder := gob.NewDecoder(s2.NewReader(cipher.StreamReader{S: k.stream(), R: file}))
	for {
		batch := new(source.Batch)
		if decoder.Decode(batch) != nil {
			return source.Schema{}, errSpool
		}
		if batch.Rows < 0 { // the end
			return k.ownSchema(), nil
		}
		if err := emit(batch); err != nil {
			return source.Schema{}, err
		}
	}
}

func (k *spooled) ownSchema() source.Schema {
	schema := k.schema
	schema.Columns = slices.Clone(schema.Columns)
	return schema
}
