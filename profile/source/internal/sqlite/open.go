package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source/files"
)

// Limits on one read.
const (
	BusyTimeout    = 5 * time.Second // how long a writer's lock is waited for
	MaxMemoryBytes = 1 << 30         // for SQLite itself, which holds one whole row
)

// logEnding names the file beside a database that holds its latest commits.
const logEnding = "-wal"

// Places in the file's header.
const (
	magic           = "SQLite format 3\x00"
	readVersionAt   = 19
	walReadVersion  = 2
	changeCounterAt = 24
	headerBytes     = changeCounterAt + 4
)

// database is a connection inside one read transaction.
type database struct {
	conn    *sqlite3.Conn
	names   map[string]string // of the tables, by their folded names; empty until needed
	version string            // evidence of change that the file's own size and time may miss
}

// read calls use in a read transaction of its own, so that nothing stays locked between tables.
func read(ctx context.Context, file *files.File, use func(*database) error) error {
	if file.Path == "" {
		return errors.New("an SQLite database can only be read from a local disk")
	}
	header, err := readHeader(file)
	if err != nil {
		return err
	}
	mainVersion, logVersion, logStart := versionOf(file.Path), versionOf(file.Path+logEnding), logHeader(file.Path)
	// To lock a WAL database, SQLite writes to the -shm file. It would create that if nobody has the database open.
	unlocked := header[readVersionAt] == walReadVersion && (!exists(file.Path+logEnding) || !writable(file.Path+"-shm"))
	options := "mode=ro"
	if unlocked && logVersion == "" {
		options += "&immutable=1"
	} else if unlocked {
		options += "&vfs=" + unlockedVFSName + "&_pragma=locking_mode(exclusive)"
	}
	uri := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(file.Path), RawQuery: options}
	// A connection without locks trusts what it has read, so it serves only the files as they were.
	state := uri.String() + mainVersion + logVersion + string(header[:]) + string(logStart[:])
	err = transact(ctx, file, uri.String(), state, func(c connection) error {
		return use(&database{conn: c.Conn, names: c.names, version: fmt.Sprintf("/%x/%s", header[changeCounterAt:], logVersion)})
	})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case unlocked && (versionOf(file.Path) != mainVersion || logVersion != "" && logHeader(file.Path) != logStart):
		// Commits only add to the log. A checkpoint changes the database, and a new log has a new header.
		return files.ErrChanged
	}
	return err
}

// connection is kept from one table to the next, since opening one parses the definitions of all.
type connection struct {
	*sqlite3.Conn
	state string
	names map[string]string
}

func transact(ctx context.Context, file *files.File, uri, state string, use func(connection) error) (err error) {
	sound := false
	defer func() {
		if !sound {
			file.Forget()
		}
	}()
	defer func() { // the driver panics when SQLite runs out of memory
		if failure := recover(); failure != nil {
			cause, _ := failure.(error)
			if cause == nil || cause.Error() != "sqlite3: out of memory" {
				panic(failure)
			}
			err = fmt.Errorf("a row needs more than %d MiB of memory", MaxMemoryBytes>>20)
		}
	}()
	open := func() (connection, error) {
		conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, MaxMemoryBytes), uri)
		return connection{conn, state, map[string]string{}}, err
	}
	conn, err := files.Keep(file, open)
	if err == nil && conn.state != state {
		file.Forget()
		conn, err = files.Keep(file, open)
	}
	if err != nil {
		return err
	}
	conn.SetInterrupt(ctx)
	if err := conn.BusyTimeout(BusyTimeout); err != nil {
		return err
	}
	if err := conn.Exec("PRAGMA trusted_schema = OFF; BEGIN"); err != nil {
		return err
	}
	err = use(conn)
	sound = err == nil && conn.Exec("ROLLBACK") == nil
	return err
}

// readHeader accepts an empty file, which SQLite takes for a database without tables.
func readHeader(file *files.File) (header [headerBytes]byte, err error) {
	n, err := file.ReadAt(header[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return header, err
	}
	if n > 0 && string(header[:len(magic)]) != magic {
		return header, errors.New("the file is not an SQLite database, or it is encrypted")
	}
	return header, nil
}

// versionOf is empty for a file that is missing or empty, as the log is while a database is only being read.
func versionOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return ""
	}
	return files.Version(info)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func writable(path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	return err == nil && file.Close() == nil
}

// logHeader is zero for a log that cannot be read.
func logHeader(path string) (header [32]byte) {
	if file, err := os.Open(path + logEnding); err == nil {
		defer file.Close()
		_, _ = file.ReadAt(header[:], 0)
	}
	return header
}
