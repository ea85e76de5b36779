package sql

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"aurum/profile/values"
)

const (
	// Limits.MemoryBytes is kept between these: SQLite needs the first to start, and has 32-bit addresses.
	minMemoryBytes = 4 << 20
	maxMemoryBytes = 4<<30 - 1<<20
	// The page cache and each sort take a share of the memory, and spill beyond it.
	cacheShare    = 8
	maxCacheBytes = 128 << 20
	// rowShare is the part of the memory that one row of the result may take, as it is copied several times on its way out.
	rowShare = 8
)

// engine is one SQLite connection, which serves one statement.
type engine struct {
	ctx       context.Context
	db        *sqlite3.Conn
	memory    int64
	statement string
	tables    []*virtualTable
	named     map[string]*virtualTable // by folded name
	scans     []Scan
	readers   sync.WaitGroup
	// planning is set while the statement is first planned, and trusted while the engine runs SQL of its own.
	planning, trusted bool
	namesMade         int
	// failure is the first error of ours that went through SQLite, which keeps only its text.
	failure error
}

var engineCount atomic.Int64

// withEngine runs job on a new engine within the limits. No reader outlives it.
func withEngine(ctx context.Context, limits Limits, job func(*engine) error) (err error) {
	if limits.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limits.Time, &LimitError{Time, int64(limits.Time)})
		defer cancel()
	}
	memory := min(max(cmp.Or(limits.MemoryBytes, maxMemoryBytes), minMemoryBytes), maxMemoryBytes)
	reading, stopReading := context.WithCancel(ctx)
	e := &engine{ctx: reading, memory: memory, named: map[string]*virtualTable{}}
	files := fmt.Sprint("aurum-sql-", engineCount.Add(1))
	vfs.Register(files, &scratch{dir: limits.TempDir, fail: e.fail})
	defer vfs.Unregister(files)
	defer func() {
		stopReading()
		e.readers.Wait()
		_ = e.db.Close() // nothing is kept
	}()
	defer func() {
		switch cause := recover(); {
		case isOutOfMemory(cause):
			err = &LimitError{Memory, memory}
		case isFault(cause) && ctx.Err() != nil:
			err = context.Cause(ctx)
		case isTrap(cause):
			err = statementErrorf("the statement is nested too deeply for the SQL engine: shorten its longest chain of operators or subqueries")
		case cause != nil:
			panic(cause)
		case err != nil && ctx.Err() != nil:
			err = context.Cause(ctx)
		}
	}()

	if e.db, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, memory), "file:?vfs="+files); err != nil {
		return err
	}
	defer haltWhenDone(ctx, e.db)()
	e.db.SetInterrupt(ctx)
	e.db.Limit(sqlite3.LIMIT_ATTACHED, 0)
	settings := fmt.Sprintf("PRAGMA journal_mode=OFF; PRAGMA analysis_limit=10000; PRAGMA cache_size=-%d", min(memory/cacheShare, maxCacheBytes)>>10)
	if err := errors.Join(e.db.Exec(settings), e.db.CreateCollation(timeCollation, e.compareTimes()), e.db.CreateCollation(foldedCollation, compareFolded()),
		e.db.CreateCollation(digitsCollation, values.CompareNumbers), e.db.CreateFunction("date_trunc", 2, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, e.dateTrunc()),
		e.db.CreateFunction("reduced", 2, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, e.reduced()), e.db.SetAuthorizer(e.authorize)); err != nil {
		return err
	}
	return job(e)
}

// isOutOfMemory recognises the panic with which the library reports it.
func isOutOfMemory(cause any) bool {
	err, ok := cause.(error)
	return ok && err.Error() == "sqlite3: out of memory"
}

// isFault recognises the panic with which haltWhenDone ends a statement.
func isFault(cause any) bool {
	_, ok := cause.(interface{ Addr() uintptr })
	return ok
}

// isTrap recognises SQLite running off its small stack, which its own limits on depth do not prevent.
// The damage stays in the connection's memory. Call it while the panic is under way.
func isTrap(cause any) bool {
	_, ok := cause.(runtime.Error)
	return ok && bytes.Contains(debug.Stack(), []byte("go-sqlite3-wasm"))
}

func (e *engine) fail(err error) error {
	if e.failure == nil {
		e.failure = err
	}
	return err
}

// runError explains an error that came while rows were read.
func (e *engine) runError(err error) error {
	if e.failure != nil {
		return e.failure
	}
	return withoutValues(err)
}
