// Package brought profiles a file that a caller brings to one question, and asks the sites about its values.
package brought

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/site"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/values"
	"aurum/query"
	"aurum/query/joinsql"
)

const (
	// sourceName is the source that the file's tables have within the question.
	sourceName = "upload"
	// askedValues is about how many hashes another site is asked for, shared out among the columns: a third of what it answers
	// in a minute by default. leastSample is what each column gets all the same.
	askedValues = 2000
	leastSample = 8
)

// Options is what a file is read with.
type Options struct {
	Settings *config.Config
	Key      values.Key
	// Dir is where the file lies while it is used.
	Dir string
	// Catalog is the one that the file joins.
	Catalog *catalog.Catalog
}

// File is a brought file, read as a source of its own that nobody else knows of.
type File struct {
	Source string
	// Tables are the signatures that the cautious defaults leave.
	Tables   []*catalog.Table
	Warnings []string

	dir     string
	site    *site.Site
	catalog *catalog.Catalog // of Tables alone
}

// Read profiles a file. The caller closes it, which deletes it and all that was made from it.
func Read(ctx context.Context, file wire.Upload, options Options) (_ *File, err error) {
	f := &File{Source: sourceName}
	for slices.ContainsFunc(options.Catalog.Tables, func(t *catalog.Table) bool { return t.ID.Source == f.Source }) {
		f.Source += "_"
	}
	if f.dir, err = os.MkdirTemp(options.Dir, "brought-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if err := errors.Join(os.Mkdir(f.folder(), 0o700), os.WriteFile(filepath.Join(f.folder(), file.Name), file.Content, 0o600)); err != nil {
		return nil, err
	}
	settings := &config.Config{
		Site: options.Settings.Site, DataDir: filepath.Join(f.dir, "state"), Federation: options.Settings.Federation, Shapes: options.Settings.Shapes,
		Sources: []config.Source{{Name: f.Source, Path: f.folder()}},
	}
	f.site, err = site.Open(site.Options{Config: settings, Dir: settings.DataDir, Key: options.Key, Blobs: blob.NewStore(filepath.Join(f.dir, "signatures"))})
	if err == nil {
		_, err = f.site.Refresh(ctx, profile.RefreshOptions{})
	}
	if err == nil {
		err = f.sign(file.Name)
	}
	if err != nil {
		return nil, err
	}
	if settings.Federation != nil {
		f.trimSamples()
	}
	f.catalog = catalog.New(slices.Clone(f.Tables))
	return f, nil
}

func (f *File) folder() string { return filepath.Join(f.dir, "file") }

func (f *File) sign(name string) error {
	for _, problem := range f.site.Problems() {
		f.Warnings = append(f.Warnings, problem.Table+": "+strings.ReplaceAll(problem.Message, f.folder()+string(filepath.Separator), ""))
	}
	for _, entry := range f.site.Store.Entries() {
		private, err := f.site.Store.Profile(entry.Source, entry.Table)
		if err != nil {
			return err
		}
		shared, decisions := f.site.Policy().Table(private)
		if shared == nil {
			continue
		}
		var withheld []string
		for _, decision := range decisions {
			if decision.Level != config.ShareSignatures {
				withheld = append(withheld, decision.SharedAs)
			}
		}
		if f.Tables = append(f.Tables, shared); withheld != nil {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s: %s may be sensitive, so no join was looked for there, and no other site was asked", entry.Table, query.List(withheld)))
		}
	}
	switch {
	case len(f.Tables) > 0:
		return nil
	case len(f.Warnings) > 0:
		return &wire.Error{Code: wire.CodeBadRequest, Message: "cannot read " + strings.Join(f.Warnings, "; ")}
	}
	return &wire.Error{Code: wire.CodeBadRequest, Message: name + " holds no table", Suggestion: "the ending of its name says how it is read, as .csv, .xlsx, .json or .parquet do"}
}

// trimSamples keeps a wide file within the other sites' limits. The start of a sample is a sample too.
func (f *File) trimSamples() {
	var columns []*catalog.Column
	for _, table := range f.Tables {
		table.Columns = slices.Clone(table.Columns)
		for i := range table.Columns {
			column := &table.Columns[i]
			columns, column.Forms = append(columns, column), slices.Clone(column.Forms)
			for at := range column.Forms {
				columns = append(columns, &column.Forms[at].Column)
			}
		}
	}
	// What the short samples leave goes to the long ones.
	slices.SortStableFunc(columns, func(a, b *catalog.Column) int { return len(a.Sample) - len(b.Sample) })
	left := askedValues
	for i, column := range columns {
		column.Sample = column.Sample[:min(len(column.Sample), max(left/(len(columns)-i), leastSample))]
		left -= len(column.Sample)
	}
}

// Place says how another engine reads one of the file's tables, in the folder where the caller has it.
func (f *File) Place(id catalog.TableID) joinsql.Place {
	place := f.site.Place(id)
	place.Root, place.File, place.Brought = ".", filepath.Base(place.File), true
	return place
}

// Close deletes the file and its profiles.
func (f *File) Close() {
	if f.site != nil {
		_ = f.site.Close() // nothing of it is kept
	}
	_ = os.RemoveAll(f.dir) // or else the agent's next start does
}
