package files

import (
	"context"
	"io"
	"sync"
	"time"
)

const (
	// keepTime is how long a file of many tables stays open after one was read.
	keepTime = time.Second
	// maxKept is how many stay open. A workbook's strings may be large.
	maxKept = 8
)

// Keep returns what an earlier read of an open file made of it, or else opens that now. With it, the tables of one file
// do not each pay for reading its directory. A value that is an io.Closer is closed with the file.
func Keep[T any](file *File, open func() (T, error)) (T, error) {
	if kept, found := file.kept.(T); found {
		return kept, nil
	}
	made, err := open()
	if err == nil {
		file.Forget()
		file.kept = made
	}
	return made, err
}

// Forget closes what Keep has kept.
func (f *File) Forget() {
	if closer, closes := f.kept.(io.Closer); closes {
		_ = closer.Close() // it was only read
	}
	f.kept = nil
}

// Close closes the file with what is kept of it, unless the next table may want both.
func (f *File) Close() error {
	if f.kept != nil && f.keeper != nil {
		f.keeper.put(f)
		return nil
	}
	f.Forget()
	return f.Reader.Close()
}

// keeper is a store that lends out again the files on disk of which something is kept, each to one reader at a time.
type keeper struct {
	Store
	mu   sync.Mutex
	idle map[*File]*time.Timer
}

func (k *keeper) Open(ctx context.Context, name string) (*File, error) {
	if file := k.take(func(file *File) bool { return file.Name == name }); file != nil {
		if now, err := k.Stat(ctx, name); err == nil && now.Version == file.Version {
			file.keeper = k
			return file, nil
		}
		_ = file.Close()
	}
	file, err := k.Store.Open(ctx, name)
	if err == nil && file.Path != "" { // a remote file's reader ends with its context
		file.keeper = k
	}
	return file, err
}

func (k *keeper) put(file *File) {
	k.drop(func(*File) bool { return len(k.idle) >= maxKept })
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.idle == nil {
		k.idle = map[*File]*time.Timer{}
	}
	k.idle[file] = time.AfterFunc(keepTime, func() { k.drop(func(other *File) bool { return other == file }) })
}

func (k *keeper) take(wanted func(*File) bool) *File {
	k.mu.Lock()
	defer k.mu.Unlock()
	for file, timer := range k.idle {
		if wanted(file) {
			timer.Stop()
			delete(k.idle, file)
			file.keeper = nil
			return file
		}
	}
	return nil
}

func (k *keeper) drop(unwanted func(*File) bool) {
	for file := k.take(unwanted); file != nil; file = k.take(unwanted) {
		_ = file.Close() // it was only read
	}
}

func everyFile(*File) bool { return true }
