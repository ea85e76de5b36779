// Package files makes a source of a file or a folder: a Store finds the files, and Formats read them.
package files

import (
	"context"
	"errors"
	"io"
	"strings"

	"aurum/profile/source"
)

// ErrChanged fails the read of a file that was being written.
var ErrChanged = errors.New("the file changed while it was read; it will be read again at the next refresh")

// HeadBytes is how much of its start any file can serve through ReadAt, a stream included.
const HeadBytes = 1 << 20

// Store is a place that holds files.
type Store interface {
	// List finds the files. Those of a folder whose names are not wanted go in Contents.Others.
	List(ctx context.Context, wanted func(name string) bool) (Contents, error)
	// Stat returns what a listed file is now.
	Stat(ctx context.Context, name string) (Entry, error)
	Open(ctx context.Context, name string) (*File, error)
}

// Contents is what a store holds now.
type Contents struct {
	Entries  []Entry
	Problems []source.Problem
	Others   []string
	Single   bool   // the store is one file, not a folder
	Folder   string // the folder's own name, for a table that its parts make
}

// AddOther notes a file that is not wanted.
func (c *Contents) AddOther(name string) {
	c.Others = append(c.Others, strings.ToValidUTF8(name, "\uFFFD"))
}

// Entry is one file of a store.
type Entry struct {
	Name    string // relative to the store, with slashes
	Size    int64
	Version string
}

// File is an open file, which may be read in order or at any offset.
type File struct {
	Entry
	Reader
	Path string // on this machine's disk; empty if it is not there
	// inOrder means that only Read reaches all of it, and stored is then the room that it takes in the store.
	inOrder bool
	stored  int64
	// kept is what Keep made, and keeper takes the file back at Close.
	kept   any
	keeper *keeper
}

// StartsWith reports whether the file can be read, and starts with a format's magic bytes.
func (f *File) StartsWith(magic string) bool {
	start := make([]byte, len(magic))
	n, _ := f.ReadAt(start, 0)
	return string(start[:n]) == magic
}

// Reader is the content of a file.
type Reader interface {
	io.ReadCloser
	io.ReaderAt
}

// ScanOptions tunes the scan of one file.
type ScanOptions struct {
	source.ScanOptions
	// Further is a label from Schema.Further, and has that table read instead.
	Further string
	// Part says that the file is one of a table's parts. Earlier holds the columns of the first, if that was delimited text.
	Part    bool
	Earlier []source.Column
}

// Format is one kind of file.
type Format struct {
	// Extensions are the endings of its files' names, in lower case.
	Extensions []string
	// MaybeExtensions are endings, such as .txt, that mean this format only if Claims says so.
	MaybeExtensions []string
	// Named knows the names of its files that no list of endings covers. It may be nil.
	Named func(name string) bool
	// Claims judges a file with one of MaybeExtensions. A file that no format claims is of another kind.
	Claims func(file *File) bool
	// Recognise may claim a file that is a source by itself and has no known extension.
	Recognise func(file *File) bool
	// Tables lists the tables in a file. Their versions add to the file's. It is nil if a file is one table.
	Tables func(ctx context.Context, file *File) ([]source.Table, error)
	// Views gives the definitions of a file's views. It may be nil.
	Views func(ctx context.Context, file *File) ([]source.View, error)
	// Scan reads one table. Both table and the parents of foreign keys are names that Tables gave.
	Scan func(ctx context.Context, file *File, table string, options ScanOptions, emit source.Emit) (source.Schema, error)
	// Sample reads part of one table, as a source.Sampler does. It may be nil.
	Sample func(ctx context.Context, file *File, table string, options source.SampleOptions, emit source.Emit) (source.Sample, error)
	// Select reads some columns of one table, as a source.Selector does. It may be nil.
	Select func(ctx context.Context, file *File, table string, selection source.Selection, emit source.Emit) error
	// Isolated means that Scan itself guards against writers, so that the file may change meanwhile.
	Isolated bool
	// Streams means that the format only reads in order, so that an unpacked file needs no temporary copy.
	// Such a file has no Path, its Size may be too low, and its ReadAt serves only the first HeadBytes.
	Streams bool
	// NeedsPath means that the format opens File.Path, so that a file which is packed or elsewhere is copied first.
	NeedsPath bool
	// Companion is the ending of a file that belongs beside one whose path is needed, and is copied with it.
	Companion string
	// Revision is quick evidence of a change that the size and time of a file on disk miss. It may be nil.
	Revision func(file *File) string
}
