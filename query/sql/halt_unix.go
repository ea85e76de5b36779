//go:build unix

package sql

import (
	"context"
	"reflect"
	"runtime/debug"
	"sync"
	"time"
	"unsafe"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/sys/unix"
)

// haltAfter is how long a statement that should stop may take to notice.
const haltAfter = 500 * time.Millisecond

// haltWhenDone stops a connection that is busy inside one function, where SQLite looks for no interrupt. It takes away
// the right to read the connection's memory, which makes the calling goroutine panic. Release gives that back.
func haltWhenDone(ctx context.Context, db *sqlite3.Conn) (release func()) {
	// The library maps that memory once, but does not export it. A test fails if it moves.
	buffer := reflect.ValueOf(db).Elem().FieldByName("wrp").Elem().FieldByName("Memory").Elem().FieldByName("Buf")
	memory := unsafe.Slice((*byte)(buffer.UnsafePointer()), buffer.Cap())
	var mutex sync.Mutex
	var released, halted bool
	panicked := debug.SetPanicOnFault(true)
	forget := context.AfterFunc(ctx, func() {
		time.AfterFunc(haltAfter, func() {
			mutex.Lock()
			defer mutex.Unlock()
			halted = !released && unix.Mprotect(memory, unix.PROT_NONE) == nil
		})
	})
	return func() {
		forget()
		debug.SetPanicOnFault(panicked)
		mutex.Lock()
		defer mutex.Unlock()
		if released = true; halted {
			_ = unix.Mprotect(memory[:buffer.Len()], unix.PROT_READ|unix.PROT_WRITE) // these pages had that right before
		}
	}
}
