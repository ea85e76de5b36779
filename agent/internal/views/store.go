package views

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/profile/share"
)

// Format is the version of the stored definitions, in the data folder and in a backup.
const Format = 1

// stored is never changed: a write makes a new one.
type stored struct {
	// Views come after those that they use.
	Views []Definition `json:"views"`
	// Dropped keeps a restore from bringing a view back.
	Dropped []string `json:"dropped,omitempty"`
}

// Store keeps a site's definitions in one file. A change is on disk before it shows.
type Store struct {
	path string
	lock sync.Mutex
	now  stored
}

// Open reads the file, if there is one.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	if s.now, err = decode(data); errors.Is(err, datadir.ErrNewer) {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; delete it, and restore the views from a backup", path, err)
	}
	return s, nil
}

func decode(data []byte) (all stored, err error) {
	payload, _, err := datadir.Unseal(data, Format)
	if err != nil {
		return all, err
	}
	if json.Unmarshal(payload, &all) != nil { // its error may quote the SQL
		return stored{}, fmt.Errorf("%w: it is not a list of views", datadir.ErrDamaged)
	}
	return all, nil
}

func (all stored) encode() ([]byte, error) {
	payload, err := json.Marshal(all)
	return datadir.Seal(Format, payload), err
}

// All lists the definitions, each after those that it uses. They must not be changed.
func (s *Store) All() []Definition {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.now.Views
}

func (s *Store) change(apply func(stored) (stored, error)) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	next, err := apply(s.now)
	if err != nil {
		return err
	}
	data, err := next.encode()
	if err == nil {
		err = datadir.WriteFile(s.path, data)
	}
	if err == nil {
		s.now = next
	}
	return err
}

// Add stores a new view.
func (s *Store) Add(d Definition) error {
	return s.change(func(all stored) (stored, error) { return all.with(d) })
}

func (all stored) find(name string) int {
	return slices.IndexFunc(all.Views, func(d Definition) bool { return strings.EqualFold(d.Name, name) })
}

// with admits a view only after those that it uses, which rules out a cycle.
func (all stored) with(d Definition) (stored, error) {
	if at := all.find(d.Name); at >= 0 {
		return all, refuse("the view %s already exists: drop it first, or choose another name", all.Views[at].Name)
	}
	if len(all.Views) >= MaxViews {
		return all, refuse("this site has %d views, which is the limit", MaxViews)
	}
	for _, in := range d.Inputs {
		if in.Source == share.ViewSource && all.find(in.Table) < 0 {
			return all, refuse("the view %s uses the view %s, which does not exist", d.Name, in.Table)
		}
	}
	next := stored{append(slices.Clone(all.Views), d), all.Dropped}
	depth := map[string]int{}
	for _, view := range next.Views {
		depth[view.Name] = 1
		for _, in := range view.Inputs {
			if in.Source == share.ViewSource {
				depth[view.Name] = max(depth[view.Name], depth[in.Table]+1)
			}
		}
	}
	if depth[d.Name] > MaxDepth {
		return all, refuse("the view %s would stand on a chain of %d views, which is the limit", d.Name, MaxDepth)
	}
	return next, nil
}

// Drop removes a view that no other uses.
func (s *Store) Drop(name string) error {
	return s.change(func(all stored) (stored, error) {
		at := all.find(name)
		if at < 0 {
			return all, refuse("this site has no view %q", name)
		}
		var users []string
		for _, d := range all.Views {
			if d.uses(all.Views[at].Name) {
				users = append(users, d.Name)
			}
		}
		if len(users) > 0 {
			return all, refuse("the view %s is used by %s: drop what uses it first", all.Views[at].Name, strings.Join(users, ", "))
		}
		return stored{slices.Delete(slices.Clone(all.Views), at, at+1), append(slices.Clone(all.Dropped), all.Views[at].ID)}, nil
	})
}

// Export returns the definitions for a backup.
func (s *Store) Export() ([]byte, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.now.encode()
}

// PrepareImport checks what Export gave. What it returns adds the views that this site neither has nor has dropped.
func (s *Store) PrepareImport(data []byte) (func() error, error) {
	saved, err := decode(data)
	if err != nil {
		return nil, err
	}
	return func() error {
		return s.change(func(all stored) (stored, error) { return all.merged(saved), nil })
	}, nil
}

// merged leaves out a view whose name is taken, and with it those that were written for that view.
func (all stored) merged(saved stored) stored {
	var left []string
	for _, d := range saved.Views {
		if at := all.find(d.Name); at >= 0 && all.Views[at].ID == d.ID {
			continue
		}
		next, err := all.with(d)
		if err != nil || slices.Contains(all.Dropped, d.ID) || slices.ContainsFunc(left, d.uses) {
			left = append(left, d.Name)
			continue
		}
		all = next
	}
	all.Dropped = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all.Dropped, saved.Dropped))))
	return all
}

// retype notes the types that a view's columns had when it was read. An expression has no other.
func (s *Store) retype(d *Definition, types []catalog.Type) error {
	columns := slices.Clone(d.Columns)
	for i := range columns {
		columns[i].Type = cmp.Or(types[i], columns[i].Type)
	}
	if slices.EqualFunc(columns, d.Columns, func(a, b Column) bool { return a.Type == b.Type }) {
		return nil
	}
	return s.change(func(all stored) (stored, error) {
		if at := all.find(d.Name); at >= 0 && all.Views[at].ID == d.ID {
			all.Views = slices.Clone(all.Views)
			all.Views[at].Columns = columns
		}
		return all, nil
	})
}
