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
	"aurum/profile/source/internal/azure"
	"aurum/profile/source/internal/csv"
	"aurum/profile/source/internal/gcs"
	"aurum/profile/source/internal/json"
	"aurum/profile/source/internal/lakehouse"
	"aurum/profile/source/internal/logs"
	"aurum/profile/source/internal/mongodb"
	"aurum/profile/source/internal/mysql"
	"aurum/profile/source/internal/objects"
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
	// Spool is a folder in which the rows of declared tables may be kept.
	Spool string
}

// kinds gives the opener for each URL scheme. A path has the empty scheme.
func kinds() map[string]func(config.Source, Options) (source.Source, error) {
	all := map[string]func(config.Source, Options) (source.Source, error){
		"":            openPath,
		"mongodb":     byURL(mongodb.Open),
		"mongodb+srv": byURL(mongodb.Open),
		"postgres":    byURL(postgres.Open),
		"postgresql":  byURL(postgres.Open),
		"mysql":       byURL(mysql.Open),
		"mariadb":     byURL(mysql.Open),
		"trino":       byURL(trino.Open),
	}
	for scheme, open := range buckets {
		all[scheme] = inBucket(open)
	}
	return all
}

var buckets = map[string]func(url string) (*objects.Store, error){
	"s3": s3.Open, "az": azure.Open, "abfss": azure.Open, "wasbs": azure.Open, "gs": gcs.Open,
}

// InBucket reports whether the URLs of a scheme name files in an object store.
func InBucket(scheme string) bool { return buckets[scheme] != nil }

func overFiles(store files.Store, cfg config.Source, options Options) source.Source {
	formats := []files.Format{
		sqlite.Format(),
		json.Format(cfg.Reading),
		xml.Format(cfg.Reading),
		parquet.Format(cfg.Reading),
		avro.Format(cfg.Reading),
		xlsx.Format(cfg.Reading),
		csv.Format(cfg.Reading),
	}
	if cfg.Logs {
		formats = append(formats, logs.Format(cfg.Reading, json.Format(cfg.Reading)))
	}
	return files.New(store, files.Options{Formats: formats, TableFormats: lakehouse.Formats(), Settings: cfg, Spool: options.Spool})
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

// byURL adapts a kind of database.
func byURL(open func(config.Source) (source.Source, error)) func(config.Source, Options) (source.Source, error) {
	return func(cfg config.Source, _ Options) (source.Source, error) {
		if cfg.Logs || len(cfg.Tables) > 0 {
			return nil, errors.New("`tables` and `logs` are for files, and this is a database")
		}
		return open(cfg)
	}
}

func openPath(cfg config.Source, options Options) (source.Source, error) {
	return overFiles(files.Disk{Path: cfg.Path, Skip: options.Skip}, cfg, options), nil
}

func inBucket(open func(url string) (*objects.Store, error)) func(config.Source, Options) (source.Source, error) {
	return func(cfg config.Source, options Options) (source.Source, error) {
		store, err := open(cfg.URL)
		if err != nil {
			return nil, err
		}
		return overFiles(store, cfg, options), nil
	}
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

func (f filtered) Join(ctx context.Context, join source.Join, emit source.Emit) error {
	return source.JoinAt(ctx, f.Source, join, emit)
}

// OpenTrino returns a cluster that joins tables of its catalogs as user, or as its URL's own if that is empty.
func OpenTrino(address, user string, limits config.Limits) (source.Source, error) {
	return trino.OpenCluster(address, user, limits)
}
