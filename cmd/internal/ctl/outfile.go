package ctl

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/term"
)

// writeWhole puts a file in place only if write succeeds. Only its owner can read it.
func writeWhole(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file: name the file to write", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".aurum-")
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, fault.Err)
	} else if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone once renamed
	buffered := bufio.NewWriterSize(file, outputBuffer)
	if err := cmp.Or(write(buffered), buffered.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// writeTo writes to a file or, without a path, to stdout.
func (s *session) writeTo(path string, write func(io.Writer) error) error {
	if path != "" {
		return writeWhole(path, write)
	}
	err := write(s.out)
	return cmp.Or(err, s.out.Flush()) // even on failure, so that the output ends with a whole line
}

func (a *app) checkNoParquetOnTerminal(output string) error {
	if a.format == formatParquet && output == "" && isTerminal(a.stdout) {
		return errors.New("a terminal cannot show Parquet: give -o FILE")
	}
	return nil
}

func isTerminal(to io.Writer) bool {
	screen, isFile := to.(*os.File)
	return isFile && term.IsTerminal(int(screen.Fd()))
}
