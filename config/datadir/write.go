package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// TempPrefix starts the name of every unfinished file. Open removes those that a crash left behind.
const TempPrefix = ".aurum-tmp-"

// WriteFile replaces a file atomically, and returns once it would survive a loss of power.
func WriteFile(path string, data []byte) error { return write(path, data, true) }

// WriteDerived replaces a file atomically without waiting for the disk. It survives the death of the process, but a
// loss of power may damage it, so it is for sealed data that can be rebuilt.
func WriteDerived(path string, data []byte) error { return write(path, data, false) }

func write(path string, data []byte, durable bool) error {
	if err := replace(path, data, durable); err != nil {
		return WriteError(path, err)
	}
	return nil
}

// WriteError says why a file was not written. It leaves out the temporary file, whose name differs with each try.
func WriteError(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(filepath.Base(failed.Path), TempPrefix) {
		err = failed.Err
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		err = failed.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func replace(path string, data []byte, durable bool) error {
	folder := filepath.Dir(path)
	if err := makeFolders(folder, durable); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, TempPrefix) // readable by its owner only
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // if this fails too, the next Open removes it
		return err
	}
	if durable {
		return syncFolder(folder)
	}
	return nil
}

// Rename puts a file that has been synced in place of another of its folder, as durably as WriteFile does.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(to))
}

// makeFolders is os.MkdirAll that can also sync each new folder's entry, without which the files in it may be lost.
func makeFolders(path string, durable bool) error {
	_, err := os.Stat(path)
	parent := filepath.Dir(path)
	if !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolders(parent, durable); err != nil {
		return err
	}
	if err := os.Mkdir(path, folderMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if durable {
		return syncFolder(parent)
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" { // it cannot sync a folder
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
