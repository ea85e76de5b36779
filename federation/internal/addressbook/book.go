// Package addressbook remembers where sites were last seen, so that they find each other after any outage.
package addressbook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"aurum/config/datadir"
)

const (
	fileName         = "addresses.json"
	format           = 1
	addressesPerSite = 2
)

type stored struct {
	Format int                 `json:"format"`
	Sites  map[string][]string `json:"sites"` // newest first
}

// Book is safe for concurrent use, but only one goroutine may Save.
type Book struct {
	dir     string
	mu      sync.Mutex
	sites   map[string][]string
	unsaved bool
}

// Open reads the book in dir; without a dir it lives in memory. After an error, the book is empty and usable.
func Open(dir string) (*Book, error) {
	book := &Book{dir: dir, sites: map[string][]string{}}
	if dir == "" {
		return book, nil
	}
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return book, nil
	} else if err != nil {
		return book, err
	}
	var file stored
	if err := json.Unmarshal(data, &file); err != nil {
		return book, fmt.Errorf("%s: %w", path, err)
	}
	if file.Format != format {
		return book, fmt.Errorf("%s has format %d, and this release reads %d", path, file.Format, format)
	}
	maps.Copy(book.sites, file.Sites)
	return book, nil
}

// Note records where a site is now.
func (b *Book) Note(site, address string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	known := b.sites[site]
	if len(known) > 0 && known[0] == address {
		return
	}
	newest := []string{address}
	for _, older := range known {
		if older != address && len(newest) < addressesPerSite {
			newest = append(newest, older)
		}
	}
	b.sites[site], b.unsaved = newest, true
}

// Sites returns each site's addresses, newest first. The slices must not be changed.
func (b *Book) Sites() map[string][]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.sites)
}

// Has reports whether a site other than the given one was seen at an address.
func (b *Book) Has(address, exceptSite string) bool {
	for site, addresses := range b.Sites() {
		if site != exceptSite && slices.Contains(addresses, address) {
			return true
		}
	}
	return false
}

// Save stores the book if it has changed.
func (b *Book) Save() error {
	b.mu.Lock()
	unsaved, sites := b.unsaved, maps.Clone(b.sites)
	b.unsaved = false
	b.mu.Unlock()
	if !unsaved || b.dir == "" {
		return nil
	}
	data, err := json.Marshal(stored{format, sites})
	if err == nil {
		err = datadir.WriteFile(filepath.Join(b.dir, fileName), data)
	}
	if err != nil {
		b.mu.Lock()
		b.unsaved = true
		b.mu.Unlock()
	}
	return err
}
