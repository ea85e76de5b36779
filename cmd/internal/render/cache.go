package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"aurum/agent/wire"
)

// Cache lists cached copies.
func Cache(to io.Writer, cache *wire.Cache) error {
	cells := func(c wire.CachedCopy) []string {
		return []string{c.Source, c.Table, c.State, Count(c.Rows), Count(c.Bytes), cacheAge(c.CachedRead), c.Author, strings.Join(c.Columns, ", ")}
	}
	return tableOf(to, cache.Results, cells,
		Left("SOURCE"), Left("TABLE"), Left("STATE"), Right("ROWS"), Right("BYTES"), Left("AGE"), Left("BY"), Left("COLUMNS"))
}

// CacheCSV lists cached copies.
func CacheCSV(to io.Writer, cache *wire.Cache) error {
	cells := func(c wire.CachedCopy) []string {
		return []string{c.Source, c.Table, c.State, Exact(c.Rows), Exact(c.Bytes), c.ReadAt.Format(time.RFC3339), c.Author, strings.Join(c.Columns, ", ")}
	}
	return csvOf(to, cache.Results, cells, "source", "table", "state", "rows", "bytes", "read_at", "author", "columns")
}

// CacheAdded confirms new copies.
func CacheAdded(to io.Writer, cache *wire.Cache) error {
	for _, c := range cache.Results {
		line := fmt.Sprintf("Cached %s and %s of %s/%s.", Plural(len(c.Columns), "column"), Plural(c.Rows, "row"), c.Source, c.Table)
		if _, err := fmt.Fprintln(to, Escape(line)); err != nil {
			return err
		}
	}
	return nil
}

// CachedRead says that a table's rows came from the cache.
func CachedRead(read wire.CachedRead) string {
	return Escape(fmt.Sprintf("%s/%s came from the cache, which is %s old", read.Source, read.Table, cacheAge(read)))
}

// cacheAge gives an age in its largest unit that counts at least two.
func cacheAge(read wire.CachedRead) string {
	for _, unit := range []struct {
		name    string
		seconds int64
	}{{"day", 24 * 60 * 60}, {"hour", 60 * 60}, {"minute", 60}} {
		if read.AgeSeconds >= 2*unit.seconds {
			return Plural(read.AgeSeconds/unit.seconds, unit.name)
		}
	}
	return Plural(read.AgeSeconds, "second")
}
