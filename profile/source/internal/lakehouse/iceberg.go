package lakehouse

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/spell"
)

// keyOverhead is roughly what a map needs beside a key's bytes.
const keyOverhead = 48

// icebergLoader gathers the files of a table's current snapshot.
type icebergLoader struct {
	*snapshot
	folder   files.Folder
	metadata *icebergMetadata
	mapper   icebergMapper
	// places finds a data file by the path that manifests give, and scopes holds each one's partition.
	places   map[string]int
	scopes   []string
	deletes  []manifestEntry
	keyBytes int
}

type manifestEntry struct {
	iceberg.DataFile
	name, scope string // the scope is empty without partitions
	sequence    int64
}

func loadIceberg(ctx context.Context, folder files.Folder) (*snapshot, error) {
	metadata, err := currentMetadata(ctx, folder)
	if err != nil {
		return nil, err
	}
	schema, err := metadata.schema()
	if err != nil {
		return nil, err
	}
	l := &icebergLoader{snapshot: &snapshot{}, folder: folder, metadata: metadata, places: map[string]int{}}
	l.schema.Comment, l.schema.Layout = metadata.Properties["comment"], source.Layout{Format: source.Iceberg, Log: path.Join(folder.Path, icebergLog, metadata.name), Origin: metadata.origin()}
	l.mapper = icebergMapper{schema: &l.schema, columns: map[int]string{}, defaults: map[string]string{}, stored: map[int][]string{}}
	var mapping []iceberg.MappedField
	if json.Unmarshal([]byte(cmp.Or(metadata.Properties["schema.name-mapping.default"], "[]")), &mapping) != nil {
		return nil, damaged("its mapping of names cannot be read")
	}
	l.mapper.mapNames(mapping)
	l.fields = l.mapper.fields(new(schema.AsStruct()), source.Column{}, false)
	if err := cmp.Or(l.mapper.err, l.readManifests(ctx)); err != nil {
		return nil, err
	}
	return l.snapshot, l.readDeletes(ctx)
}

func (l *icebergLoader) readManifests(ctx context.Context) error {
	current := l.metadata.CurrentSnapshot
	if current == nil || *current == -1 {
		return nil
	}
	for _, known := range l.metadata.Snapshots {
		switch {
		case known.ID != *current:
			continue
		case known.KeyID != "":
			return unsupported(source.Iceberg, "encryption")
		case known.ManifestList == "":
			return unsupported(source.Iceberg, "a snapshot without a list of manifests")
		}
		var manifests []iceberg.ManifestFile
		err := l.readAvro(ctx, known.ManifestList, func(content *bufio.Reader) (err error) {
			manifests, err = iceberg.ReadManifestList(content)
			return err
		})
		for i := 0; i < len(manifests) && err == nil; i++ {
			err = l.readManifest(ctx, manifests[i])
		}
		return err
	}
	return damaged("its current snapshot is missing")
}

func (l *icebergLoader) readAvro(ctx context.Context, uri string, read func(*bufio.Reader) error) error {
	name, err := l.metadata.inside(uri)
	if err != nil {
		return err
	}
	return l.folder.Use(ctx, name, func(file *files.File) error {
		if file.Size > MaxMetadataBytes {
			return fmt.Errorf("the file is larger than %d MiB", MaxMetadataBytes>>20)
		}
		if read(bufio.NewReader(files.Cancellable(ctx, file))) != nil { // the library's words may quote a cell
			return cmp.Or(ctx.Err(), errors.New("the manifest cannot be read"))
		}
		return nil
	})
}

func (l *icebergLoader) readManifest(ctx context.Context, manifest iceberg.ManifestFile) error {
	var entries []iceberg.ManifestEntry
	err := l.readAvro(ctx, manifest.FilePath(), func(content *bufio.Reader) (err error) {
		entries, err = iceberg.ReadManifest(manifest, content, true)
		return err
	})
	if err != nil {
		return err
	}
	partitions := l.metadata.partitions(manifest.PartitionSpecID())
	for _, listed := range entries {
		entry := manifestEntry{DataFile: iceberg.DataFileWithoutColumnStats(listed.DataFile()), sequence: listed.SequenceNum()}
		if slices.ContainsFunc(partitions, func(p icebergPartition) bool { return p.Transform != "void" }) {
			entry.scope = fmt.Sprintf("%d %#v", manifest.PartitionSpecID(), entry.Partition())
		}
		switch entry.name, err = l.metadata.inside(entry.FilePath()); {
		case err != nil:
			return err
		case len(l.files)+len(l.deletes) == MaxFiles:
			return errManyFiles
		case len(entry.KeyMetadata()) > 0:
			return unsupported(source.Iceberg, "encryption")
		case entry.FileFormat() != iceberg.ParquetFile && entry.ContentOffset() == nil:
			return unsupported(source.Iceberg, "the file format "+quoted(string(entry.FileFormat())))
		case entry.ContentType() != iceberg.EntryContentData:
			l.deletes = append(l.deletes, entry)
			if ids := entry.EqualityFieldIDs(); len(ids) > 0 && slices.ContainsFunc(partitions, func(p icebergPartition) bool { return !slices.Contains(ids, p.Source) }) {
				l.schema.Layout.Peculiar = "its iceberg extension applies one partition's deletes by value to all"
			}
		default:
			l.places[entry.FilePath()], l.scopes = len(l.files), append(l.scopes, entry.scope)
			l.files = append(l.files, dataFile{name: entry.name, sequence: entry.sequence, constants: l.constants(entry, partitions)})
		}
	}
	return nil
}

// constants gives the columns that a file may lack: those added later, and the partitions of a table that Hive wrote.
func (l *icebergLoader) constants(entry manifestEntry, partitions []icebergPartition) map[string]string {
	constants := maps.Clone(l.mapper.defaults)
	for i, partition := range partitions {
		const firstID = 1000 // the first version of the format may leave ids out
		if column := l.mapper.columns[partition.Source]; partition.Transform == "identity" && column != "" {
			constants[column] = spellPartition(entry.Partition()[cmp.Or(partition.Field, firstID+i)])
		}
	}
	return constants
}

func spellPartition(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []byte:
		return string(value)
	case iceberg.Date:
		return string(spell.Date(nil, int64(value)))
	case iceberg.Time:
		return string(spell.Clock(nil, int64(value), time.Microsecond))
	case iceberg.Timestamp:
		return string(spell.Timestamp(nil, int64(value), time.Microsecond))
	case iceberg.TimestampNano:
		return string(spell.Timestamp(nil, int64(value), time.Nanosecond))
	}
	return fmt.Sprint(value)
}

// readDeletes gives each data file its deleted rows. A deletion vector replaces all deletes by position.
func (l *icebergLoader) readDeletes(ctx context.Context) error {
	positions, keys := map[int]*roaring64.Bitmap{}, map[string][]*deletedKeys{}
	for _, entry := range l.deletes {
		var err error
		switch {
		case entry.ContentType() == iceberg.EntryContentEqDeletes:
			keys[entry.scope], err = l.readKeys(ctx, entry, keys[entry.scope])
		case entry.ContentOffset() == nil:
			err = l.readPositions(ctx, entry, positions)
		case entry.ReferencedDataFile() == nil:
			err = errVector
		default:
			if at, live := l.places[*entry.ReferencedDataFile()]; live && entry.sequence >= l.files[at].sequence {
				l.files[at].deleted = func(ctx context.Context) (*roaring64.Bitmap, error) {
					return readVector(ctx, l.folder, entry.name, *entry.ContentOffset(), entry.Count())
				}
			}
		}
		if err != nil {
			return err
		}
	}
	for at := range l.files {
		file := &l.files[at]
		if file.equalities = keys[""]; l.scopes[at] != "" {
			file.equalities = slices.Concat(keys[""], keys[l.scopes[at]])
		}
		if rows := positions[at]; rows != nil && file.deleted == nil {
			file.deleted = func(context.Context) (*roaring64.Bitmap, error) { return rows, nil }
		}
	}
	return nil
}

func (l *icebergLoader) readPositions(ctx context.Context, entry manifestEntry, positions map[int]*roaring64.Bitmap) error {
	return eachRow(ctx, l.folder, entry.name, named("file_path", "pos"), func(r record) error {
		number, err := strconv.ParseUint(r.text("pos"), 10, 63)
		if err != nil {
			return damaged("a deleted row has no position")
		}
		if at, live := l.places[r.text("file_path")]; live && entry.sequence >= l.files[at].sequence {
			if positions[at] == nil {
				positions[at] = roaring64.New()
			}
			positions[at].Add(number)
		}
		return nil
	})
}

// readKeys adds a file of deletes by value to those of its partition.
func (l *icebergLoader) readKeys(ctx context.Context, entry manifestEntry, sets []*deletedKeys) ([]*deletedKeys, error) {
	var columns []string
	for _, id := range entry.EqualityFieldIDs() {
		columns = append(columns, l.mapper.columns[id])
	}
	if len(columns) == 0 || slices.Contains(columns, "") {
		return nil, unsupported(source.Iceberg, "deletes by a column that was dropped since")
	}
	at := slices.IndexFunc(sets, func(set *deletedKeys) bool { return slices.Equal(set.columns, columns) })
	if at < 0 {
		at, sets = len(sets), append(sets, &deletedKeys{columns, map[string]int64{}})
	}
	var places []int
	var defaults [][]byte
	return sets, eachRow(ctx, l.folder, entry.name, fieldsFor(l.fields, columns), func(r record) error {
		if places == nil {
			places, defaults = r.places.pick(columns, nil)
		}
		key := string(appendKey(nil, r.batch, r.row, places, defaults))
		sets[at].keys[key] = max(sets[at].keys[key], entry.sequence)
		switch l.keyBytes += len(key) + keyOverhead; {
		case slices.Contains(places, -1):
			return damaged("a file of deletes lacks its columns")
		case l.keyBytes > MaxDeletedKeyBytes:
			return fmt.Errorf("its deletes by value take more than %d MiB; compact the table", MaxDeletedKeyBytes>>20)
		}
		return nil
	})
}
