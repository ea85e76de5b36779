package gindex

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/lshshard"
)

const (
	// storeFormat is the version of a snapshot file: for each partition, its number and its encoding.
	storeFormat = 1
	numberBytes = 4
	// openEpochs is how many epochs stay in memory for peers. Older ones are read again if asked for.
	openEpochs = 2
)

// Store keeps one file of partitions for each epoch.
type Store struct {
	dir  string
	mu   sync.Mutex
	open map[uint64]*storedEpoch
}

type storedEpoch struct {
	partitions Partitions
	checksum   uint64
}

// NewStore returns the store in dir.
func NewStore(dir string) *Store { return &Store{dir: dir, open: map[uint64]*storedEpoch{}} }

func (s *Store) path(epoch uint64) string { return filepath.Join(s.dir, strconv.FormatUint(epoch, 10)) }

// Write stores an epoch's partitions.
func (s *Store) Write(epoch uint64, share lshshard.Share) (uint64, error) {
	payload := datadir.NewPayload(lshshard.Partitions*(numberBytes+partitionHeader+rowBytes) + share.Rows*rowBytes + share.Edges*linkBytes)
	for number, edges := range share.Partitions {
		payload = Encode(binary.LittleEndian.AppendUint32(payload, uint32(number)), edges)
	}
	sealed, content := payload.Seal(storeFormat)
	stored, err := openEpoch(content)
	if err == nil {
		err = datadir.WriteDerived(s.path(epoch), sealed)
	}
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepOpen(epoch, stored)
	return stored.checksum, nil
}

func (s *Store) keepOpen(epoch uint64, stored *storedEpoch) {
	if delete(s.open, epoch); len(s.open) >= openEpochs {
		delete(s.open, slices.Min(slices.Collect(maps.Keys(s.open))))
	}
	s.open[epoch] = stored
}

// Partitions opens an epoch's partitions, and returns them with the checksum that Write gave.
func (s *Store) Partitions(epoch uint64) (*Partitions, uint64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored := s.open[epoch]
	if stored == nil {
		var err error
		if stored, err = readFile(s.path(epoch)); err != nil {
			return nil, 0, fmt.Errorf("snapshot %d: %w", epoch, err)
		}
		s.keepOpen(epoch, stored)
	}
	return &stored.partitions, stored.checksum, nil
}

func readFile(path string) (*storedEpoch, error) {
	sealed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	payload, _, err := datadir.Unseal(sealed, storeFormat)
	if err != nil {
		return nil, err
	}
	return openEpoch(payload)
}

func openEpoch(payload []byte) (*storedEpoch, error) {
	stored := &storedEpoch{checksum: xxh3.Hash(payload)}
	for len(payload) >= numberBytes {
		number := binary.LittleEndian.Uint32(payload)
		partition, err := Open(payload[numberBytes:])
		if err != nil || number >= lshshard.Partitions {
			return nil, datadir.ErrDamaged
		}
		stored.partitions[number], payload = partition, payload[numberBytes+partition.Size():]
	}
	return stored, nil
}

// Rows reads the links of the request's nodes, each from the partition at the same position.
func (s *Store) Rows(epoch uint64, partitions []uint32, request Request) ([][]lshshard.Link, error) {
	held, _, err := s.Partitions(epoch)
	if err != nil {
		return nil, err
	}
	if len(partitions) != len(request.Nodes) {
		return nil, errors.New("a request for links names more nodes than partitions, or fewer")
	}
	rows := make([][]lshshard.Link, len(partitions))
	for i, number := range partitions {
		if number >= lshshard.Partitions || held[number] == nil {
			return nil, fmt.Errorf("partition %d of snapshot %d is not held here", number, epoch)
		}
		rows[i] = held[number].Row(request.Nodes[i], request.Kinds)
	}
	return rows, nil
}

// Prune removes the epochs that keep refuses.
func (s *Store) Prune(keep func(epoch uint64) bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.open, func(epoch uint64, _ *storedEpoch) bool { return !keep(epoch) })
	files, err := os.ReadDir(s.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		if epoch, notEpoch := strconv.ParseUint(file.Name(), 10, 64); notEpoch == nil && !keep(epoch) {
			err = errors.Join(err, os.Remove(s.path(epoch)))
		}
	}
	return err
}
