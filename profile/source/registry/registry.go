// Package registry opens the right kind of source for a configured one. A new kind is one line here.
package registry

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/avro"
	"aurum/profile/source/internal/csv"
	"aurum/profile/source/internal/json"
	"aurum/profile/source/internal/mongodb"
	"aurum/profile/source/internal/mysql"
	"aurum/profile/source/internal/parquet"
	"aurum/profile/source/internal/postgres"
	"aurum/profile/source/internal/s3"
	"aurum/profile/source/internal/sqlite"
	"aurum/profile/source/internal/trino"
	"aurum/profile/source/internal/xlsx"
	"aurum/profile/source/internal/xml"
)

// Options holds what the agent, and not the source's own settings, decides.
type Options struct {
	Skip []string // folders that are never listed, such as the data folder
}

// kinds gives the opener for each URL scheme. A path has the empty scheme.
func kinds() map[string]func(config.Source, Options) (source.Source, error) {
	return map[string]func(config.Source, Options) (source.Source, error){
		"":            openPath,
		"mongodb":     byURL(mongodb.Open),
		"mongodb+srv": byURL(mongodb.Open),
		"postgres":    byURL(postgres.Open),
		"postgresql":  byURL(postgres.Open),
		"mysql":       byURL(mysql.Open),
		"mariadb":     byURL(mysql.Open),
		"trino":       byURL(trino.Open),
		"s3":          openS3,
	}
}

func formats(reading config.Reading) []files.Format {
	return []files.Format{
		sqlite.Format(),
		json.Format(reading),
		xml.Format(reading),
		parquet.Format(reading),
		avro.Format(reading),
		xlsx.Format(reading),
		csv.Format(reading),
	}
}

// Open returns a source that lists only the tables that its settings include.
// It does no I/O, so a source that is down opens, and fails at List.
func Open(cfg config.Source, options Options) (source.Source, error) {
	scheme, _, found := strings.Cut(cfg.URL, "://")
	if (!found || scheme == "") && (cfg.URL != "" || cfg.Path == "") {
		return nil, errors.New("a source needs a path, or a URL that starts with scheme://")
	}
	open, known := kinds()[strings.ToLower(scheme)]
	if !known {
		return nil, fmt.Errorf("%s:// sources are not supported; the kinds are %s, and Trino reaches many others", scheme, strings.Join(slices.Sorted(maps.Keys(kinds()))[1:], ", "))
	}
	opened, err := open(cfg, options)
	if err != nil {
		return nil, err
	}
	return filtered{Source: pace(opened, cfg.Limits), cfg: cfg}, nil
}

// byURL adapts a kind that needs no options.
func byURL(open func(config.Source) (source.Source, error)) func(config.Source, Options) (source.Source, error) {
	return func(cfg config.Source, _ Options) (source.Source, error) { return open(cfg) }
}

func openPath(cfg config.Source, options Options) (source.Source, error) {
	return files.New(files.Disk{Path: cfg.Path, Skip: options.Skip}, formats(cfg.Reading)...), nil
}

func openS3(cfg config.Source, _ Options) (source.Source, error) {
	return s3.Open(cfg, formats(cfg.Reading)...)
}

// filtered applies include and exclude to any kind of source.
type filtered struct {
	source.Source
	cfg config.Source
}

func (f filtered) List(ctx context.Context) (source.Listing, error) {
	listing, err := f.Source.List(ctx)
	listing.Tables = slices.DeleteFunc(listing.Tables, func(table source.Table) bool { return !f.cfg.Includes(table.Name) })
	listing.Others = slices.DeleteFunc(listing.Others, func(name string) bool { return !f.cfg.Includes(name) })
	// A problem may hide included tables whatever its own name, so only an exclusion drops it.
	listing.Problems = slices.DeleteFunc(listing.Problems, func(problem source.Problem) bool {
		return f.cfg.Excludes(problem.Name) || f.cfg.Excludes(problem.Name+"/") || f.cfg.Excludes(problem.Name+"#")
	})
	return listing, err
}

func (f filtered) Sample(ctx context.Context, table source.Table, options source.SampleOptions, emit source.Emit) (source.Sample, error) {
	return source.SampleOf(ctx, f.Source, table, options, emit)
}

func (f filtered) Select(ctx context.Context, table source.Table, selection source.Selection, emit source.Emit) error {
	return source.Select(ctx, f.Source, table, selection, emit)
}

func (f filtered) Views(ctx context.Context) ([]source.View, error) {
	return source.ViewsOf(ctx, f.Source)
}

func (f filtered) Statements(ctx context.Context) ([]string, error) {
	return source.StatementsOf(ctx, f.Source)
}
