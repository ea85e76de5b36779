package site

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/profile/source/files"
	"aurum/query/knowledge"
	"aurum/query/survey"
)

// countedFolder is the usage that one version of a folder of queries shows.
type countedFolder struct {
	version uint64
	usage   knowledge.Usage
	// partly names the first file that could not be read.
	partly error
}

// countFolder reads a folder, or one file, unless it is as it was. Hidden folders hold copies, such as a notebook's checkpoints.
func countFolder(ctx context.Context, root string, counter *survey.Counter, last countedFolder) (countedFolder, error) {
	var paths []string
	version := xxh3.New()
	root, err := filepath.EvalSymlinks(root)
	if err == nil {
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
				return filepath.SkipDir
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && survey.ReaderOf(strings.TrimSuffix(path, ".gz")) != nil {
				paths = append(paths, path)
				fmt.Fprintln(version, path, info.Size(), info.ModTime().UnixNano())
			}
			return ctx.Err()
		})
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no file that ends in .sql, .ipynb, .log, .csv, .json or .jsonl", root)
	}
	if err != nil || last.version == version.Sum64() && last.partly == nil {
		return last, err
	}
	counted := countedFolder{version: version.Sum64()}
	for _, path := range paths {
		if err := countFile(ctx, path, counter); err != nil && counted.partly == nil {
			counted.partly = fmt.Errorf("%s: %w", path, err)
		}
	}
	counted.usage = counter.Take()
	return counted, ctx.Err()
}

func countFile(ctx context.Context, path string, counter *survey.Counter) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	var content io.Reader = file
	name, packed := strings.CutSuffix(path, ".gz")
	if packed {
		if content, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	return survey.ReaderOf(name)(files.Cancellable(ctx, content), func(script string) {
		if ctx.Err() == nil {
			counter.Add(script)
		}
	})
}
