// Package datadir keeps an agent's data folder: its lock, its format version, and writes that survive a crash.
package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// formatVersion is the version of the folder's layout. Each file in it has a version of its own.
	// Version 1 would skip the log's newer records, so a folder is marked as 2 before anything is written to it.
	formatVersion = 2
	formatFile    = "aurum-format"
	lockFile      = "aurum.lock"
	folderMode    = 0o700
	fileMode      = 0o600
)

// Why stored data cannot be read.
var (
	ErrNewer   = errors.New("written by a newer version of Aurum")
	ErrDamaged = errors.New("stored data is damaged")
)

// Dir is an open data folder, locked until Close or the end of the process.
type Dir struct {
	root string
	lock *flock.Flock
}

// Open creates or opens a data folder. One that is newer, or that holds someone else's files, is refused untouched.
func Open(path string) (*Dir, error) {
	dir, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", path, err)
	}
	return dir, nil
}

func open(path string) (*Dir, error) {
	if path == "" {
		return nil, errors.New("no path is given")
	}
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := makeFolders(root, true); err != nil {
		return nil, err
	}
	dir := &Dir{root: root, lock: flock.New(filepath.Join(root, lockFile), flock.SetPermissions(fileMode))}
	// Taking the lock creates a file, so a folder that must stay untouched is refused first.
	if _, err := dir.checkFormat(); err != nil {
		return nil, err
	}
	locked, err := dir.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock it: %w", err)
	}
	if !locked {
		return nil, errors.New("another agent is using it; stop that one, or set another data_dir")
	}
	if err := dir.prepare(); err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return dir, nil
}

// Ensure makes sure that path is a data folder, whether or not an agent is using it.
func Ensure(path string) error {
	if version, _ := (&Dir{root: path}).checkFormat(); version > 0 {
		return nil
	}
	dir, err := Open(path) // creates it, or says what is wrong
	if err != nil {
		return err
	}
	return dir.Close()
}

// Path returns the absolute path of a file or folder inside the data folder.
func (d *Dir) Path(elem ...string) string { return filepath.Join(d.root, filepath.Join(elem...)) }

// KeyFile holds the seed of a site's own key in its federation.
const KeyFile = "key"

// Close releases the lock.
func (d *Dir) Close() error { return d.lock.Close() }

// prepare readies the locked folder. A crash between any two of its steps leaves a folder that opens.
func (d *Dir) prepare() error {
	version, err := d.checkFormat()
	if err != nil {
		return err
	}
	if err := os.Chmod(d.root, folderMode); err != nil {
		return fmt.Errorf("cannot make it private: %w", err)
	}
	if err := d.removeTemporaryFiles(); err != nil || version == formatVersion {
		return err
	}
	return WriteFile(d.Path(formatFile), []byte(strconv.Itoa(formatVersion)+"\n"))
}

// checkFormat returns the version of a folder of ours, or 0 for an unused one, and fails for any other.
func (d *Dir) checkFormat() (int, error) {
	text, err := os.ReadFile(d.Path(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, d.checkUnused()
	}
	if err != nil {
		return 0, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%w: %s holds no version number", ErrDamaged, formatFile)
	}
	if version > formatVersion {
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, version, formatVersion)
	}
	return version, nil
}

func (d *Dir) checkUnused() error {
	entries, err := os.ReadDir(d.root)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// Hidden files include our temporary ones; lost+found is on every fresh volume; a wiped site may have its key put back.
		name := entry.Name()
		if name != lockFile && name != formatFile && name != KeyFile && name != "lost+found" && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("it holds files that are not Aurum's, such as %q; set data_dir to a new or empty folder", name)
		}
	}
	return nil
}

func (d *Dir) removeTemporaryFiles() error {
	return fs.WalkDir(os.DirFS(d.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrPermission) {
			return nil
		}
		if err != nil || entry.IsDir() || !strings.HasPrefix(entry.Name(), TempPrefix) {
			return err
		}
		return os.Remove(d.Path(name))
	})
}
