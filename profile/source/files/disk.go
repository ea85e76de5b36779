package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var (
	errOutside    = errors.New("this link leaves the source's folder, and is not followed; add its target as a source")
	errNotRegular = errors.New("not a regular file")
)

// Disk is a store of one file, or of one folder in depth, on this machine.
type Disk struct {
	Path string
	Skip []string // folders inside Path that are never listed
}

// List implements Store.
func (d Disk) List(ctx context.Context, wanted func(name string) bool) (Contents, error) {
	root, info, err := resolve(d.Path)
	if err != nil {
		return Contents{}, fmt.Errorf("%s: %w", d.Path, err)
	}
	if info.Mode().IsRegular() {
		return Contents{Entries: []Entry{entryOf(filepath.Base(d.Path), info)}, Single: true}, nil
	}
	if !info.IsDir() {
		return Contents{}, fmt.Errorf("%s: %w or a folder", d.Path, errNotRegular)
	}
	walk := walker{root: root, wanted: wanted, found: Contents{Folder: filepath.Base(root)}}
	if given, err := filepath.Abs(d.Path); err == nil {
		walk.found.Folder = filepath.Base(given) // a link keeps its name when it is pointed elsewhere
	}
	for _, folder := range d.Skip {
		if path, _, err := resolve(folder); err == nil && folder != "" && inside(root, path) {
			walk.skip = append(walk.skip, path)
		}
	}
	if err := walk.folder(ctx, ""); err != nil {
		return Contents{}, fmt.Errorf("%s: %w", d.Path, err)
	}
	return walk.found, ctx.Err()
}

// Stat implements Store.
func (d Disk) Stat(_ context.Context, name string) (Entry, error) {
	_, info, err := d.find(name)
	if err != nil {
		return Entry{}, err
	}
	return entryOf(name, info), nil
}

// Open implements Store.
func (d Disk) Open(_ context.Context, name string) (*File, error) {
	path, info, err := d.find(name)
	if err != nil {
		return nil, err
	}
	// O_NONBLOCK: a FIFO that took the file's place just now must not block us.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, errors.Join(ErrChanged, file.Close())
	}
	return &File{Entry: entryOf(name, info), Reader: file, Path: path}, nil
}

// find checks a listed name anew, since anything may have taken the file's place.
func (d Disk) find(name string) (string, fs.FileInfo, error) {
	root, info, err := resolve(d.Path)
	path := root
	if err == nil && info.IsDir() {
		path, info, err = resolve(filepath.Join(root, name))
	}
	switch {
	case err != nil:
		return "", nil, err
	case !inside(root, path):
		return "", nil, errOutside
	case !info.Mode().IsRegular():
		return "", nil, errNotRegular
	}
	return path, info, nil
}

// resolve follows links to an absolute path.
func resolve(path string) (string, fs.FileInfo, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", nil, cause(err)
	}
	info, err := os.Stat(path)
	return path, info, cause(err)
}

func inside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func entryOf(name string, info fs.FileInfo) Entry {
	return Entry{Name: name, Size: info.Size(), Version: Version(info)}
}

// Version is the evidence of change that a file's size and time give.
func Version(info fs.FileInfo) string {
	return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
}

// cause drops the path from an error, which is shown beside the table's name.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
