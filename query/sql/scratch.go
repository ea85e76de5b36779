package sql

import (
	"fmt"
	"os"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

// MaxScratchBytes bounds the temporary files that one statement has at a time.
const MaxScratchBytes = 32 << 30

// scratch is the only file system that SQLite sees: nameless files in one folder.
type scratch struct {
	dir   string
	bytes int64
	// fail records why a file failed, since SQLite keeps only a code.
	fail func(error) error
}

func (s *scratch) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if name != "" {
		return nil, flags, sqlite3.CANTOPEN
	}
	file, err := os.CreateTemp(s.dir, "sql-")
	if err != nil {
		return nil, flags, s.fail(fmt.Errorf("making a temporary file for SQL: %w", err))
	}
	// It holds rows, so it must not outlive a crash, where the system allows that.
	return &scratchFile{File: file, scratch: s, unlinked: os.Remove(file.Name()) == nil}, flags, nil
}

func (*scratch) Delete(string, bool) error                   { return nil }
func (*scratch) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (*scratch) FullPathname(name string) (string, error)    { return name, nil }

type scratchFile struct {
	*os.File
	scratch  *scratch
	size     int64
	unlinked bool
}

func (f *scratchFile) resize(size int64) {
	f.scratch.bytes += size - f.size
	f.size = size
}

func (f *scratchFile) WriteAt(data []byte, offset int64) (int, error) {
	f.resize(max(f.size, offset+int64(len(data))))
	if f.scratch.bytes > MaxScratchBytes {
		return 0, f.scratch.fail(&LimitError{Disk, MaxScratchBytes})
	}
	n, err := f.File.WriteAt(data, offset)
	if err != nil {
		return n, f.scratch.fail(fmt.Errorf("writing a temporary file for SQL: %w", err))
	}
	return n, nil
}

func (f *scratchFile) Truncate(size int64) error {
	f.resize(size)
	return f.File.Truncate(size)
}

func (f *scratchFile) Close() error {
	f.resize(0)
	err := f.File.Close()
	if err == nil && !f.unlinked {
		return os.Remove(f.Name())
	}
	return err
}

func (f *scratchFile) Size() (int64, error)                          { return f.size, nil }
func (*scratchFile) Sync(vfs.SyncFlag) error                         { return nil }
func (*scratchFile) Lock(vfs.LockLevel) error                        { return nil }
func (*scratchFile) Unlock(vfs.LockLevel) error                      { return nil }
func (*scratchFile) CheckReservedLock() (bool, error)                { return false, nil }
func (*scratchFile) SectorSize() int                                 { return 0 }
func (*scratchFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
