package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// formats chooses the format of a file.
type formats []Format

// wanted reports whether a file in a folder may be a table, to judge by its name.
func (f formats) wanted(name string) bool {
	plain, _ := splitCodec(name)
	known := func(format Format) bool {
		return format.names(plain) || hasEnding(plain, format.MaybeExtensions)
	}
	return !isMarker(name) && (isArchive(name) || slices.ContainsFunc(f, known) || isBarePart(name))
}

func (f *Format) names(plain string) bool {
	return hasEnding(plain, f.Extensions) || f.Named != nil && f.Named(plain)
}

// isBarePart covers the parts that Hive, Athena and Redshift write without an extension.
func isBarePart(name string) bool {
	if plain, _ := splitCodec(name); path.Ext(plain) != "" {
		return false
	}
	_, _, isPart := placeOfPart(name)
	return isPart
}

func (f formats) byName(name string) *Format {
	plain, _ := splitCodec(name)
	for i := range f {
		if f[i].names(plain) {
			return &f[i]
		}
	}
	return nil
}

// byContent finds the format that claims or recognises a file, or nil if none does.
func (f formats) byContent(ctx context.Context, store Store, name string, single bool) (*Format, error) {
	plain, _ := splitCodec(name)
	for i := range f {
		if f[i].Claims != nil && hasEnding(plain, f[i].MaybeExtensions) {
			if claimed, err := probe(ctx, store, name, &f[i], f[i].Claims); claimed || err != nil {
				return &f[i], err
			}
		}
	}
	if !single && !isBarePart(name) {
		return nil, nil
	}
	var known []string
	for i := range f {
		if f[i].Recognise != nil {
			// Only the head is offered, so that a packed file is not unpacked whole for each format.
			if recognised, err := probe(ctx, store, name, &Format{Streams: true}, f[i].Recognise); recognised || err != nil {
				return &f[i], err
			}
		}
		known = append(known, f[i].Extensions...)
	}
	if !single {
		return nil, nil
	}
	return nil, fmt.Errorf("this kind of file is not supported; the kinds are %s, also in .gz, .zst, .bz2 and .zip", strings.Join(known, ", "))
}

// probe runs a format's test on a file. A failed read is an error, so that it is not taken for a no.
func probe(ctx context.Context, store Store, name string, format *Format, test func(*File) bool) (yes bool, err error) {
	err = use(ctx, store, name, format, func(file *File) error {
		reader := &errorTracker{Reader: file.Reader}
		yes = test(&File{Entry: file.Entry, Reader: reader, Path: file.Path})
		return reader.err
	})
	return yes, err
}

// errorTracker remembers a failed read.
type errorTracker struct {
	Reader
	err error
}

func (w *errorTracker) Read(p []byte) (int, error) { return w.note(w.Reader.Read(p)) }

func (w *errorTracker) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	return w.note(w.Reader.ReadAt(p, offset))
}

func (w *errorTracker) note(n int, err error) (int, error) {
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, errInOrder) {
		w.err = err
	}
	return n, err
}
