package profile

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/profile/internal/sketch"
	"aurum/profile/source"
	"aurum/profile/values"
)

const (
	tuplesFolder = "tuples"
	tuplesFormat = 1
	// maxStoredTuples bounds a table's file, in which tuples stay after they were last wanted.
	maxStoredTuples = 128
)

// storedTuples is the file of one table's tuples.
type storedTuples struct {
	Of     tuplesOrigin    `msgpack:"Of"`
	Tuples []catalog.Tuple `msgpack:"Tuples"`
	Groups []grouping      `msgpack:"Groups,omitempty"`
}

// tuplesOrigin is all that a table's tuples depend on.
type tuplesOrigin struct {
	Name          tableName `msgpack:"Name"`
	Version       string    `msgpack:"Version"`
	Revision      uint64    `msgpack:"Revision"`
	Settings      uint64    `msgpack:"Settings"`
	Key           uint64    `msgpack:"Key"`
	Normalisation int       `msgpack:"Normalisation"`
}

// Locate finds a table in its source, for a read.
type Locate func() (source.Source, source.Table, error)

// TupleStore keeps the signatures of combinations of columns, in a folder beside the profiles.
type TupleStore struct{ store *Store }

// Get returns the signature of each wanted list of a table's columns. It reads the table again only for
// those that are not stored for this version of it.
func (s TupleStore) Get(ctx context.Context, id catalog.TableID, wanted [][]string, reading config.Reading, locate Locate) ([]catalog.Tuple, error) {
	stored := s.load(tableName{id.Source, id.Table})
	tuples := make([]catalog.Tuple, len(wanted))
	var lacking [][]string
	for _, columns := range wanted {
		if stored.find(columns) < 0 {
			lacking = append(lacking, columns)
		}
	}
	if len(lacking) > 0 {
		read, err := s.read(ctx, id, lacking, reading, locate)
		if err != nil {
			return nil, err
		}
		stored.Tuples = append(read, stored.Tuples...)
		if err := s.save(stored); err != nil {
			s.store.options.Logger.Warn("cannot store the signatures of composite keys", "cause", err)
		}
	}
	for i, columns := range wanted {
		tuples[i] = stored.Tuples[stored.find(columns)]
	}
	return tuples, nil
}

// Stored returns the tuples that have been read of a table's current version.
func (s TupleStore) Stored(id catalog.TableID) []catalog.Tuple {
	return s.load(tableName{id.Source, id.Table}).Tuples
}

// Prune removes the tuples of tables that are gone.
func (s TupleStore) Prune() {
	files, _ := os.ReadDir(s.store.path(tuplesFolder)) // there may be none yet
	if len(files) == 0 {
		return
	}
	alive := map[string]bool{}
	for _, t := range s.store.sortedTables() {
		alive[tuplesFile(t.Name)] = true
	}
	for _, file := range files {
		if name := filepath.Join(tuplesFolder, file.Name()); !alive[name] {
			s.store.remove(name)
		}
	}
}

func (t *storedTuples) find(columns []string) int {
	return slices.IndexFunc(t.Tuples, func(tuple catalog.Tuple) bool { return slices.Equal(tuple.Columns, columns) })
}

func (s TupleStore) read(ctx context.Context, id catalog.TableID, wanted [][]string, reading config.Reading, locate Locate) ([]catalog.Tuple, error) {
	var sketches []sketch.Tuple
	var joined []byte
	start := func() { sketches = make([]sketch.Tuple, len(wanted)) }
	err := s.scan(ctx, id, wanted, reading, locate, start, func(scan *tupleScan, i int, columns []*tupleColumn) {
		joined = joined[:0]
		for _, c := range columns {
			joined = binary.LittleEndian.AppendUint64(joined, c.hash)
		}
		sketches[i].Add(scan.key.Hash(joined))
	})
	tuples := make([]catalog.Tuple, len(sketches))
	for i := range sketches {
		tuples[i] = sketches[i].Finish(wanted[i])
	}
	return tuples, err
}

func (s TupleStore) scan(ctx context.Context, id catalog.TableID, wanted [][]string, reading config.Reading, locate Locate, start func(), add tupleVisitor) error {
	profile, err := s.store.Profile(id.Source, id.Table)
	if err != nil {
		return err
	}
	scan, err := newTupleScan(s.store.options.Key, reading, profile, wanted)
	if err != nil {
		return err
	}
	src, table, err := locate()
	if err != nil {
		return err
	}
	return scan.run(ctx, src, table, start, add)
}

func tuplesFile(name tableName) string {
	return filepath.Join(tuplesFolder, fmt.Sprintf("%x", xxh3.HashString128(name.Source+"\x00"+name.Table).Bytes()))
}

// load treats a file that is missing, damaged or outdated as empty.
func (s TupleStore) load(name tableName) storedTuples {
	t, known := s.store.state(name)
	if !known {
		return storedTuples{}
	}
	origin := tuplesOrigin{name, t.Version, t.Revision, t.Settings, s.store.options.Key.Fingerprint(), values.Version}
	var stored storedTuples
	data, err := os.ReadFile(s.store.path(tuplesFile(name)))
	if err == nil {
		data, _, err = datadir.Unseal(data, tuplesFormat)
	}
	if err != nil || msgpack.Unmarshal(data, &stored) != nil || stored.Of != origin {
		return storedTuples{Of: origin}
	}
	return stored
}

func (s TupleStore) save(stored storedTuples) error {
	stored.Tuples = stored.Tuples[:min(len(stored.Tuples), maxStoredTuples)]
	data, err := msgpack.Marshal(&stored)
	if err != nil {
		return err
	}
	return datadir.WriteDerived(s.store.path(tuplesFile(stored.Of.Name)), datadir.Seal(tuplesFormat, data))
}
