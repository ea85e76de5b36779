package outbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
	"aurum/query/knowledge"
)

// Format is the version of a store's file.
const Format = 1

// Store holds the entries that a site keeps beside the log: those that it withholds, and those that it brings from
// a backup or a former log. An entry stays after the log has it, since that log too may be lost.
type Store struct {
	path  string // empty in memory
	fault func() error
	mu    sync.Mutex
	now   atomic.Pointer[File]
}

// File is a store's content. It is never changed.
type File struct {
	Site    string            `msgpack:"Site"`
	Entries []knowledge.Entry `msgpack:"Entries"`
}

// Open reads a site's store. fault, if set, is asked before each write, and its error stands for the disk's.
func Open(path, site string, fault func() error) (*Store, error) {
	s, file := &Store{path: path, fault: fault}, &File{}
	if path != "" {
		var err error
		if file, err = read(path); err != nil {
			return nil, err
		}
	}
	file.Site = site
	s.now.Store(file)
	return s, nil
}

// Others reads the stores beside this one, by their names: those that the site had under other names or secrets.
func (s *Store) Others() (map[string]*File, error) {
	others := map[string]*File{}
	if s.path == "" {
		return others, nil
	}
	files, failure := os.ReadDir(filepath.Dir(s.path))
	if errors.Is(failure, os.ErrNotExist) {
		return others, nil
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), datadir.CopySuffix)
		if name == filepath.Base(s.path) || others[name] != nil || strings.HasPrefix(name, datadir.TempPrefix) {
			continue
		}
		other, err := read(filepath.Join(filepath.Dir(s.path), name))
		if failure = errors.Join(failure, err); err == nil {
			others[name] = other
		}
	}
	return others, failure
}

// read returns an empty file if there is none.
func read(path string) (*File, error) {
	file := &File{}
	data, err := datadir.ReadEither(path, Format)
	if err == nil {
		err = msgpack.Unmarshal(data, file)
	}
	if errors.Is(err, datadir.ErrDamaged) {
		return nil, fmt.Errorf("%s: %w; delete it and its copy, and restore a backup", path, err)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Keep stores those of the entries that the log's tombstones allow, and deletes any that they no longer do.
func (s *Store) Keep(entries []knowledge.Entry, log knowledge.Base) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.now.Load()
	barred := func(entry knowledge.Entry) bool { return log.Bars(entry.ID, before.Site) }
	if len(entries) == 0 && !slices.ContainsFunc(before.Entries, barred) {
		return nil
	}
	held := knowledge.Base{}.Merge(before.Entries, "")
	kept := knowledge.Base{}.Merge(slices.DeleteFunc(slices.Concat(before.Entries, entries), barred), "")
	if kept.Same(held) {
		return nil
	}
	next := &File{Site: before.Site, Entries: kept.Entries}
	if err := s.write(next); err != nil {
		return err
	}
	s.now.Store(next)
	return nil
}

func (s *Store) write(file *File) error {
	if s.path == "" {
		return nil
	}
	encoded, err := msgpack.Marshal(file)
	if err == nil && s.fault != nil {
		err = s.fault()
	}
	if err != nil {
		return err
	}
	return datadir.WriteTwice(s.path, Format, encoded)
}
