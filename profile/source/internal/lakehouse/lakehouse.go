// Package lakehouse reads the current rows of Delta Lake and Iceberg tables.
//
// A format's log gives a snapshot: fields, data files and deleted rows. Package parquet then reads the files.
// iceberg-go reads Iceberg's schemas and manifests. Its table scanner would add 35 MB to each program.
package lakehouse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/parquet"
)

// Limits on one table.
const (
	MaxFiles = 5_000_000
	// MaxMetadataBytes bounds one action of a Delta log, one metadata file of Iceberg, and one deletion vector.
	MaxMetadataBytes = 256 << 20
	// MaxDeletedKeyBytes bounds the memory for Iceberg's deletes by value.
	MaxDeletedKeyBytes = 512 << 20
)

var errManyFiles = fmt.Errorf("the table has more than %d files; compact it", MaxFiles)

// Formats returns Delta Lake first, since a Delta table may keep Iceberg's metadata too, which then lags.
func Formats() []files.TableFormat {
	return []files.TableFormat{
		{LogFolder: deltaLog, Telling: true, IsLog: deltaFile.MatchString, Owns: deltaOwns, Scan: scanner(loadDelta)},
		{LogFolder: icebergLog, IsLog: icebergFile.MatchString, Owns: icebergOwns, Scan: scanner(loadIceberg)},
	}
}

func unsupported(format, feature string) error {
	return fmt.Errorf("this %s table uses %s, which Aurum does not read; read it through Trino, and exclude it here", format, feature)
}

func damaged(what string) error { return fmt.Errorf("the table is damaged: %s", what) }

// snapshot is one version of a table.
type snapshot struct {
	// fields are those that its files may hold.
	fields []parquet.Field
	// schema lacks the columns of maps, which only the files show.
	schema source.Schema
	files  []dataFile
}

type dataFile struct {
	name string
	// constants holds, by column, the values of those that the file lacks.
	constants map[string]string
	// deleted gives the numbers of its rows that are gone. It may be nil.
	deleted    func(context.Context) (*roaring64.Bitmap, error)
	sequence   int64
	equalities []*deletedKeys
}

func scanner(load func(context.Context, files.Folder) (*snapshot, error)) func(context.Context, files.Folder, *source.Selection, source.ScanOptions, source.Emit) (source.Schema, error) {
	return func(ctx context.Context, folder files.Folder, selection *source.Selection, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
		current, err := load(ctx, folder)
		if err != nil {
			return source.Schema{}, err
		}
		r := reader{snapshot: current, folder: folder, options: options, emit: emit, places: map[string]int{}}
		return r.read(ctx, selection)
	}
}

// reader is one pass over a snapshot.
type reader struct {
	*snapshot
	folder  files.Folder
	options source.ScanOptions
	emit    source.Emit
	places  map[string]int // in the schema
	// selected is nil in a scan.
	selected []string
}

func (r *reader) read(ctx context.Context, selection *source.Selection) (source.Schema, error) {
	for i, column := range r.schema.Columns {
		r.places[column.Name] = i
	}
	if selection != nil {
		r.selected = append([]string{}, selection.Columns...)
		for _, name := range r.selected {
			if _, known := r.places[name]; !known && len(fieldsFor(r.fields, []string{name})) == 0 {
				return source.Schema{}, source.NoColumnError(name)
			}
		}
	}
	for _, file := range r.files {
		if err := r.folder.Use(ctx, file.name, func(content *files.File) error { return r.readFile(ctx, file, content) }); err != nil {
			return source.Schema{}, err
		}
	}
	r.schema.OwnNulls = true
	return r.schema, ctx.Err()
}

// fieldsFor returns the fields in which some columns lie.
func fieldsFor(fields []parquet.Field, columns []string) []parquet.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(field parquet.Field) bool {
		return !slices.ContainsFunc(columns, func(column string) bool { return strings.HasPrefix(column+".", strings.TrimSpace(field.Name)+".") })
	})
}

func (r *reader) readFile(ctx context.Context, file dataFile, content *files.File) error {
	fields, names := r.fields, r.selected
	if names != nil {
		needed := slices.Clone(names)
		for _, keys := range file.equalities {
			needed = append(needed, keys.columns...)
		}
		fields = fieldsFor(fields, needed)
	}
	open, err := parquet.Open(ctx, content, fields)
	if err != nil {
		return err
	}
	own := placesOf(open.Columns())
	if names == nil {
		names = r.adopt(open.Columns())
	}
	places, constants := own.pick(names, file.constants)
	gone, err := file.goneRows(ctx, own)
	if err != nil {
		return err
	}
	schema, err := open.Read(ctx, r.options, r.selected != nil || len(file.equalities) > 0, func(before int64, batch *source.Batch) error {
		if gone != nil {
			batch.Filter(func(row int) bool { return !gone(batch, row, uint64(before)+uint64(row)) })
		}
		if batch.Rows == 0 {
			batch.Release()
			return nil
		}
		if batch = batch.Pick(places, constants); r.selected == nil {
			batch.Empty = nil
		}
		return r.emit(batch)
	})
	for _, warning := range schema.Warnings {
		if !slices.Contains(r.schema.Warnings, warning) {
			r.schema.Warnings = append(r.schema.Warnings, warning)
		}
	}
	if err == nil && len(r.schema.Columns) > parquet.MaxColumns {
		err = fmt.Errorf("the table has more than %d columns", parquet.MaxColumns)
	}
	return err
}

// adopt adds a file's columns to the schema, and returns all its names.
func (r *reader) adopt(columns []source.Column) (names []string) {
	for _, column := range columns {
		if at, known := r.places[column.Name]; known {
			r.schema.Columns[at].Provenance = r.schema.Columns[at].Provenance.Merge(column.Provenance)
		} else if column.Name != parquet.Counter {
			r.places[column.Name], r.schema.Columns = len(r.schema.Columns), append(r.schema.Columns, column)
		}
	}
	for _, column := range r.schema.Columns {
		names = append(names, column.Name)
	}
	return names
}

// columnPlaces finds a file's columns by name.
type columnPlaces map[string]int

func placesOf(columns []source.Column) columnPlaces {
	places := make(columnPlaces, len(columns))
	for i, column := range columns {
		places[column.Name] = i
	}
	return places
}

// pick returns what Batch.Pick needs for some columns.
func (p columnPlaces) pick(names []string, constants map[string]string) (places []int, defaults [][]byte) {
	places, defaults = make([]int, len(names)), make([][]byte, len(names))
	for i, name := range names {
		var stored bool
		if places[i], stored = p[name]; !stored {
			places[i], defaults[i] = -1, []byte(constants[name])
		}
	}
	return places, defaults
}

// eachRow visits the rows of one of a table's own files, such as a checkpoint.
func eachRow(ctx context.Context, folder files.Folder, name string, fields []parquet.Field, visit func(record) error) error {
	return folder.Use(ctx, name, func(content *files.File) error {
		open, err := parquet.Open(ctx, content, fields)
		if err != nil {
			return err
		}
		places := placesOf(open.Columns())
		_, err = open.Read(ctx, source.ScanOptions{}, true, func(_ int64, batch *source.Batch) error {
			defer batch.Release()
			for row := range batch.Rows {
				if err := visit(record{places, batch, row}); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
}

// record is one such row.
type record struct {
	places columnPlaces
	batch  *source.Batch
	row    int
}

func (r record) text(column string) string {
	if at, found := r.places[column]; found {
		return string(r.batch.Cell(r.row, at))
	}
	return ""
}

func (r record) list(column string) []string {
	if r.text(column) == "" {
		return nil
	}
	items := []string{r.text(column)}
	for _, item := range r.batch.Items {
		if item.Row == r.row && item.Column == r.places[column] {
			items = append(items, string(r.batch.Data[item.Start:item.End]))
		}
	}
	return items
}

// entries returns those of a map that have a value.
func (r record) entries(column string) map[string]string {
	entries := map[string]string{}
	for name := range maps.Keys(r.places) {
		if key, inside := strings.CutPrefix(name, column+"."); inside && r.text(name) != "" {
			entries[key] = r.text(name)
		}
	}
	return entries
}

// named makes fields that are found by their own names.
func named(names ...string) (fields []parquet.Field) {
	for _, name := range names {
		fields = append(fields, parquet.Field{Name: name, Stored: []string{name}})
	}
	return fields
}

// hintOf takes a plain type as either format names it.
func hintOf(kind string) source.Hint {
	switch name, _, _ := strings.Cut(strings.ReplaceAll(kind, "[", "("), "("); name {
	case "string", "varchar", "char":
		return source.HintText
	case "byte", "short", "int", "integer", "long", "float", "double", "decimal":
		return source.HintNumber
	}
	return source.HintNone
}
