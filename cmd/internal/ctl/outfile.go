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
	"slices"
	"strings"

	"github.com/spf13/cobra"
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

// foreignEndings promise formats that no command writes.
var foreignEndings = strings.Fields("xls xlsm xlsb ods tsv jsonl ndjson arrow feather avro orc sqlite db duckdb html xml pdf gz zst bz2 xz zip")

// chooseFormat takes the format from the ending of the file, unless --format gives it.
// It refuses a name that would promise other content than the file has.
func (a *app) chooseFormat(command *cobra.Command, path string) error {
	ending, given := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")), command.Flags().Changed("format")
	switch {
	case given && isBinary(ending) && ending != a.format:
		return fmt.Errorf("%s would hold %s, not %s: change its ending, or leave --format out", path, a.format, ending)
	case given:
	case slices.Contains(foreignEndings, ending):
		return fmt.Errorf("cannot write a .%s file: end the name in .csv, .xlsx, .parquet or .json, or give --format", ending)
	case isBinary(ending) || ending == formatCSV || ending == formatJSON:
		a.format = ending
	}
	if isBinary(a.format) && path == "" && isTerminal(a.stdout) {
		return fmt.Errorf("a terminal cannot show %s: give -o FILE", a.format)
	}
	return nil
}

func isBinary(format string) bool { return format == formatXLSX || format == formatParquet }

func isTerminal(to io.Writer) bool {
	screen, isFile := to.(*os.File)
	return isFile && term.IsTerminal(int(screen.Fd()))
}
