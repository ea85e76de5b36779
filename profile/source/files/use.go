package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"
)

// use opens a file, and hands it over unpacked and in the shape that a format needs.
func use(ctx context.Context, store Store, name string, format *Format, do func(*File) error) error {
	file, err := store.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	return adapt(ctx, store, file, format, do)
}

func adapt(ctx context.Context, store Store, file *File, format *Format, do func(*File) error) (err error) {
	defer catchPanic(&err)
	entry := file.Entry
	var open codec
	entry.Name, open = splitCodec(file.Name)
	if open == nil && !file.inOrder && (file.Path != "" || !format.NeedsPath) {
		return do(file)
	}
	content := &counter{Reader: cancellable{ctx, file}}
	if open != nil {
		unpacked, err := newUnpacker(file, open)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		content.Reader = cancellable{ctx, unpacked}
	}
	if !format.Streams {
		return useCopy(entry, content, format.NeedsPath, func(copied *File) error {
			if companion, found := companionOf(ctx, store, file.Name, format); found {
				defer func() { _ = os.Remove(copied.Path + format.Companion) }()
				if err := copyTo(ctx, store, companion.Name, copied.Path+format.Companion); err != nil {
					return fmt.Errorf("its %s file: %w", format.Companion, err)
				}
			}
			return do(copied)
		})
	}
	var head bytes.Buffer
	if _, err := head.ReadFrom(io.LimitReader(content, HeadBytes+1)); err != nil {
		return err
	}
	whole := head.Len() <= HeadBytes
	if entry.Size = max(entry.Size, int64(head.Len())); whole {
		entry.Size = int64(head.Len())
	}
	reader := stream{Reader: io.MultiReader(bytes.NewReader(head.Bytes()), content), head: bytes.NewReader(head.Bytes()), whole: whole}
	err = do(&File{Entry: entry, Reader: reader})
	// A failure to unpack is the cause of any error of the format.
	return cmp.Or(content.err, err)
}

// catchPanic turns a reader's panic into its file's error. Only the runtime's own messages are sure to hold no data.
func catchPanic(err *error) {
	switch failure := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("the file is damaged, or its reader has a fault: %w", failure)
	default:
		*err = errors.New("the file is damaged, or its reader has a fault")
	}
}

// useCopy hands over a private temporary copy. Unless its path is needed, it is unlinked at once, so that not even a crash leaves it.
func useCopy(entry Entry, content *counter, needsPath bool, do func(*File) error) error {
	const advice = "make a temporary copy (TMPDIR says where): %w"
	temporary, err := os.CreateTemp("", "aurum-unpacked-")
	if err != nil {
		return fmt.Errorf(advice, err)
	}
	file := &File{Entry: entry, Reader: temporary}
	if needsPath || os.Remove(temporary.Name()) != nil { // Windows cannot remove an open file
		file.Path = temporary.Name()
		defer func() { _ = os.Remove(file.Path) }()
	}
	defer file.Close()
	if file.Size, err = io.Copy(temporary, content); err == nil {
		_, err = temporary.Seek(0, io.SeekStart)
	}
	if err != nil {
		return cmp.Or(content.err, fmt.Errorf(advice, cause(err)))
	}
	return do(file)
}

// companionOf finds the file that belongs beside another, packed as that is or not at all.
func companionOf(ctx context.Context, store Store, name string, format *Format) (Entry, bool) {
	if format.Companion == "" {
		return Entry{}, false
	}
	plain, _ := splitCodec(name)
	for _, ending := range slices.Compact([]string{name[len(plain):], ""}) {
		if entry, err := store.Stat(ctx, plain+format.Companion+ending); err == nil {
			entry.Name = plain + format.Companion + ending
			return entry, true
		}
	}
	return Entry{}, false
}

// copyTo unpacks a file to a path. The copy has a fixed time, so that it does not pass for a change.
func copyTo(ctx context.Context, store Store, name, path string) error {
	return use(ctx, store, name, &Format{Streams: true}, func(file *File) error {
		copied, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return cause(err)
		}
		_, err = io.Copy(copied, file)
		return errors.Join(err, copied.Close(), os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
	})
}

// stream is a file that can be read only in order, but for its head.
type stream struct {
	io.Reader
	head  *bytes.Reader
	whole bool
}

func (s stream) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.head.ReadAt(p, offset)
	if errors.Is(err, io.EOF) && !s.whole {
		err = errInOrder
	}
	return n, err
}

func (stream) Close() error { return nil }

var errInOrder = errors.New("a packed file can only be read in order")

// Cancellable returns a reader that fails once the context ends.
func Cancellable(ctx context.Context, r io.Reader) io.Reader { return cancellable{ctx, r} }

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
