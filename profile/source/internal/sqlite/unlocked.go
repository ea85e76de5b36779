package sqlite

import (
	"io"
	"io/fs"
	"os"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

const unlockedVFSName = "aurum-unlocked"

func init() { vfs.Register(unlockedVFSName, unlockedVFS{vfs.Find("os")}) }

// unlockedVFS reads a database with its log but without a -shm file that may be written to.
// It grants every lock without taking it, which lets SQLite keep the log's index in memory, and it refuses every write.
type unlockedVFS struct{ vfs.VFS }

func (unlockedVFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, flags, sqlite3.CANTOPEN
	}
	return unlockedFile{file}, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE) | vfs.OPEN_READONLY, nil
}

func (unlockedVFS) Delete(string, bool) error { return sqlite3.READONLY }

type unlockedFile struct {
	readOnlyFile
}

type readOnlyFile interface {
	io.ReaderAt
	io.Closer
	Stat() (fs.FileInfo, error)
}

func (f unlockedFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (unlockedFile) WriteAt([]byte, int64) (int, error)              { return 0, sqlite3.READONLY }
func (unlockedFile) Truncate(int64) error                            { return sqlite3.READONLY }
func (unlockedFile) Sync(vfs.SyncFlag) error                         { return nil }
func (unlockedFile) Lock(vfs.LockLevel) error                        { return nil }
func (unlockedFile) Unlock(vfs.LockLevel) error                      { return nil }
func (unlockedFile) CheckReservedLock() (bool, error)                { return false, nil }
func (unlockedFile) SectorSize() int                                 { return 0 }
func (unlockedFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
