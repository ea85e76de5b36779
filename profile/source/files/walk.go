package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/profile/source"
)

// walker searches a folder on disk in depth.
type walker struct {
	root   string
	skip   []string
	wanted func(name string) bool
	found  Contents
}

func (w *walker) folder(ctx context.Context, folder string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(w.root, folder))
	if err != nil {
		return cause(err)
	}
	for _, entry := range entries {
		if Hidden(entry.Name()) {
			continue
		}
		name := path.Join(folder, entry.Name())
		if err := w.visit(ctx, name, entry); err != nil {
			w.found.Problems = append(w.found.Problems, source.Problem{Name: strings.ToValidUTF8(name, "\uFFFD"), Err: err})
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, name string, entry fs.DirEntry) error {
	switch {
	case entry.IsDir():
		if w.skipped(filepath.Join(w.root, name)) {
			return nil
		}
		return w.folder(ctx, name)
	case entry.Type()&fs.ModeSymlink != 0:
		return w.link(name)
	case !entry.Type().IsRegular():
		return nil
	case !w.wanted(name):
		w.found.AddOther(name)
		return nil
	}
	info, err := entry.Info()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return cause(err)
	}
	return w.add(name, info)
}

// link follows only links to files inside the root. A folder inside it is listed under its own name anyway.
func (w *walker) link(name string) error {
	target, info, err := resolve(filepath.Join(w.root, name))
	isFolder := err == nil && info.IsDir()
	switch {
	case !isFolder && !w.wanted(name):
		w.found.AddOther(name)
		return nil
	case err != nil:
		return err
	case !inside(w.root, target):
		return errOutside
	case w.skipped(target):
		return nil
	}
	return w.add(name, info)
}

func (w *walker) add(name string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return nil
	}
	if !utf8.ValidString(name) {
		return errors.New("the file's name is not UTF-8; rename it")
	}
	w.found.Entries = append(w.found.Entries, entryOf(name, info))
	return nil
}

func (w *walker) skipped(path string) bool {
	return slices.ContainsFunc(w.skip, func(folder string) bool { return inside(folder, path) })
}
