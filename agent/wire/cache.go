package wire

import "time"

// CacheRequest asks for columns of one of this site's tables to be cached. No columns means all.
type CacheRequest struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns,omitempty"`
}

// CacheDrop asks for a table's cached copy to be deleted.
type CacheDrop struct {
	Table string `json:"table"`
}

// Cache lists cached copies.
type Cache struct {
	Answer
	Results []CachedCopy `json:"results"`
}

// CachedCopy is the cached columns of one table.
type CachedCopy struct {
	CachedRead
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
	Bytes   int64    `json:"bytes"`
	Author  string   `json:"author"`
	// State is valid, or why the copy is no longer used: changed or damaged.
	State string `json:"state"`
}

// CachedRead says when a table's cached rows were read from its source.
type CachedRead struct {
	Source     string    `json:"source"`
	Table      string    `json:"table"`
	ReadAt     time.Time `json:"read_at"`
	AgeSeconds int64     `json:"age_seconds"`
}
