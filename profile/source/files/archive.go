package files

import (
	"archive/zip"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"aurum/profile/source"
)

// From the zip specification.
const (
	encryptedFlag = 1
	bzip2Method   = 12
)

var (
	errEncrypted = errors.New("it is encrypted; unpack the archive to have it read")
	errNested    = errors.New("an archive inside an archive is not read; unpack the outer one")
	errRepeated  = errors.New("the archive holds several files of this name; only the last is read")
	errMethod    = errors.New("its compression is not supported; pack it with deflate, the usual method")
	errEntries   = fmt.Errorf("the archive lists too many files; the limits are %d files and %d MiB of names", MaxArchiveEntries, MaxDirectoryBytes>>20)
)

// archive is the store of the files in an open zip file. Their names never become paths on disk.
type archive struct {
	file    *File
	names   []string
	members map[string]*zip.File
	refused []source.Problem
}

func openArchive(file *File) (*archive, error) {
	budget := &budgeted{ReaderAt: file, left: MaxDirectoryBytes}
	reader, err := zip.NewReader(budget, file.Size)
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, errors.New("it is not a zip archive, or is cut short, or is still being written")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, err
	case len(reader.File) > MaxArchiveEntries:
		return nil, errEntries
	}
	budget.left = math.MaxInt64
	reader.RegisterDecompressor(bzip2Method, func(packed io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(packed)) })
	a := &archive{file: file, members: map[string]*zip.File{}}
	room := uint64(file.Size)
	for _, member := range reader.File {
		// In a zip bomb, entries overlap, so that each alone stays within MaxRatio.
		if member.CompressedSize64 > room {
			return nil, errors.New("the archive is damaged: its files take more room than it has")
		}
		room -= member.CompressedSize64
		a.add(member)
	}
	return a, nil
}

func (a *archive) add(member *zip.File) {
	name := member.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning in it
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasSuffix(name, "/") || !member.Mode().IsRegular() {
		return
	}
	if name = path.Clean("/" + name)[1:]; Hidden(name) {
		return
	}
	if a.members[name] == nil {
		a.names = append(a.names, name)
	} else {
		a.refused = append(a.refused, source.Problem{Name: name, Err: errRepeated})
	}
	a.members[name] = member
}

func (a *archive) List(_ context.Context, wanted func(name string) bool) (Contents, error) {
	base := path.Base(a.file.Name)
	contents := Contents{Folder: strings.TrimSuffix(base, path.Ext(base)), Problems: a.refused}
	var unpacked uint64
	for _, name := range a.names {
		if !wanted(name) {
			contents.AddOther(name)
		} else if err := refusal(name, a.members[name]); err != nil {
			contents.Problems = append(contents.Problems, source.Problem{Name: name, Err: err})
		} else {
			contents.Entries = append(contents.Entries, a.entry(name))
			unpacked += a.members[name].UncompressedSize64
		}
	}
	if tooDense(unpacked, uint64(a.file.Size)) {
		return Contents{}, errRatio
	}
	return contents, nil
}

// refusal says why an entry cannot be read. It trusts the declared size, since archive/zip reads no further.
func refusal(name string, member *zip.File) error {
	switch {
	case isArchive(name):
		return errNested
	case member.Flags&encryptedFlag != 0:
		return errEncrypted
	case member.Method != zip.Store && member.Method != zip.Deflate && member.Method != bzip2Method:
		return errMethod
	case tooDense(member.UncompressedSize64, member.CompressedSize64):
		return errRatio
	}
	return nil
}

// entry gives each file a version of its own, so that only the changed files of a new archive are read again.
func (a *archive) entry(name string) Entry {
	member := a.members[name]
	version := fmt.Sprintf("%d@%d/%08x", member.UncompressedSize64, member.Modified.Unix(), member.CRC32)
	return Entry{Name: name, Size: int64(member.UncompressedSize64), Version: version}
}

func (a *archive) Stat(_ context.Context, name string) (Entry, error) {
	if a.members[name] == nil {
		return Entry{}, ErrChanged
	}
	return a.entry(name), nil
}

func (a *archive) Open(ctx context.Context, name string) (*File, error) {
	entry, err := a.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	member := a.members[name]
	if err := refusal(name, member); err != nil {
		return nil, err
	}
	content, err := member.Open()
	if err != nil {
		return nil, damaged(err)
	}
	return &File{Entry: entry, Reader: memberReader{content}, inOrder: true, stored: int64(member.CompressedSize64)}, nil
}

type memberReader struct{ io.ReadCloser }

func (m memberReader) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func (memberReader) ReadAt([]byte, int64) (int, error) { return 0, errInOrder }

// budgeted stops archive/zip before it holds an endless directory in memory.
type budgeted struct {
	io.ReaderAt
	left int64
}

func (b *budgeted) ReadAt(p []byte, offset int64) (int, error) {
	if b.left -= int64(len(p)); b.left < 0 {
		return 0, errEntries
	}
	return b.ReaderAt.ReadAt(p, offset)
}
