package lakehouse

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/klauspost/compress/gzip"

	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/parquet"
)

const (
	icebergLog        = "metadata"
	maxIcebergVersion = 3
)

// icebergFile matches a metadata file, with its version as Hadoop's catalog or any other writes it.
var icebergFile = regexp.MustCompile(`^(?:v(\d{1,9})|(\d{5,9})-[\da-f-]{36})(?:\.gz)?\.metadata\.json(?:\.gz)?$`)

func icebergOwns(name string) (owned, data bool) {
	if strings.HasPrefix(name, icebergLog+"/") {
		return true, false
	}
	data = filetype.Of(name) == filetype.Parquet || strings.HasPrefix(name, "data/") && filetype.Of(name) == filetype.Avro
	return data || strings.HasSuffix(name, ".orc") || strings.HasSuffix(name, ".puffin"), data
}

// icebergMetadata is the part of a metadata file that reading needs.
type icebergMetadata struct {
	name          string
	FormatVersion int    `json:"format-version"`
	UUID          string `json:"table-uuid"`
	Location      string
	Updated       int64 `json:"last-updated-ms"`
	Schema        json.RawMessage
	Schemas       []json.RawMessage
	CurrentSchema int                `json:"current-schema-id"`
	Spec          []icebergPartition `json:"partition-spec"`
	Specs         []struct {
		ID     int32 `json:"spec-id"`
		Fields []icebergPartition
	} `json:"partition-specs"`
	Properties      map[string]string
	CurrentSnapshot *int64 `json:"current-snapshot-id"`
	Snapshots       []struct {
		ID           int64  `json:"snapshot-id"`
		ManifestList string `json:"manifest-list"`
		KeyID        string `json:"key-id"`
	}
}

type icebergPartition struct {
	Source    int `json:"source-id"`
	Field     int `json:"field-id"`
	Transform string
}

func versionOf(name string) int {
	match := icebergFile.FindStringSubmatch(name)
	version, _ := strconv.Atoi(match[1] + match[2]) // the pattern bounds it
	return version
}

// currentMetadata does without a catalog: the highest version is the current one. Where versions repeat, the table
// may have been made anew in the same folder, and the one that was written last counts.
func currentMetadata(ctx context.Context, folder files.Folder) (*icebergMetadata, error) {
	byVersion, highest := map[int][]string{}, 0
	for _, name := range folder.Log {
		version := versionOf(name)
		byVersion[version], highest = append(byVersion[version], name), max(highest, version)
	}
	heads, rivals := map[string]*icebergMetadata{}, map[string]bool{} // by the table's id
	for _, name := range folder.Log {
		if versionOf(name) < highest && len(byVersion[versionOf(name)]) == 1 {
			continue
		}
		m, err := readMetadata(ctx, folder, name)
		if err != nil {
			return nil, err
		}
		if head := heads[m.UUID]; head == nil || versionOf(head.name) <= versionOf(name) {
			heads[m.UUID], rivals[m.UUID] = m, head != nil && versionOf(head.name) == versionOf(name)
		}
	}
	var current *icebergMetadata
	for _, head := range heads {
		if current == nil || head.Updated > current.Updated || head.Updated == current.Updated && head.name > current.name {
			current = head
		}
	}
	if rivals[current.UUID] {
		return nil, fmt.Errorf("two commits claim version %d, and only the table's catalog knows which won; it is read after the next commit", versionOf(current.name))
	}
	return current, nil
}

func readMetadata(ctx context.Context, folder files.Folder, name string) (*icebergMetadata, error) {
	m := &icebergMetadata{name: name}
	return m, folder.Use(ctx, icebergLog+"/"+name, func(file *files.File) (err error) {
		content := io.Reader(bufio.NewReader(files.Cancellable(ctx, file)))
		if strings.Contains(name, ".gz.") {
			if content, err = gzip.NewReader(content); err != nil {
				return damaged("the file cannot be unpacked")
			}
		}
		data, err := io.ReadAll(io.LimitReader(content, MaxMetadataBytes+1))
		switch {
		case err != nil:
			return err
		case len(data) > MaxMetadataBytes:
			return fmt.Errorf("the file is larger than %d MiB; expire old snapshots", MaxMetadataBytes>>20)
		case json.Unmarshal(data, m) != nil || m.FormatVersion < 1:
			return damaged("the file is not Iceberg's metadata")
		case m.FormatVersion > maxIcebergVersion:
			return unsupported(source.Iceberg, fmt.Sprintf("version %d of the format", m.FormatVersion))
		}
		return nil
	})
}

func (m *icebergMetadata) schema() (*iceberg.Schema, error) {
	for _, encoded := range append(m.Schemas, m.Schema) {
		var head struct {
			ID int `json:"schema-id"`
		}
		if json.Unmarshal(encoded, &head) != nil || len(m.Schemas) > 0 && head.ID != m.CurrentSchema {
			continue
		}
		schema := new(iceberg.Schema)
		if json.Unmarshal(encoded, schema) != nil {
			return nil, unsupported(source.Iceberg, "a type that is not known")
		}
		return schema, nil
	}
	return nil, damaged("it has no current schema")
}

func (m *icebergMetadata) partitions(spec int32) []icebergPartition {
	for _, known := range m.Specs {
		if known.ID == spec {
			return known.Fields
		}
	}
	return m.Spec
}

var uriStart = regexp.MustCompile(`^([A-Za-z][A-Za-z\d+.-]*:)?/*`)

func (m *icebergMetadata) origin() string {
	return strings.TrimRight(uriStart.ReplaceAllString(m.Location, ""), "/")
}

// inside finds a file in the table's folder, wherever that has been moved.
func (m *icebergMetadata) inside(uri string) (string, error) {
	name, found := strings.CutPrefix(uriStart.ReplaceAllString(uri, ""), m.origin()+"/")
	if !found {
		return "", unsupported(source.Iceberg, "files outside its own location")
	}
	return strings.TrimLeft(name, "/"), nil
}

// icebergMapper turns a schema into fields and columns.
type icebergMapper struct {
	schema *source.Schema
	// columns names the plain fields outside lists and maps, by id. Defaults has their values in older files.
	columns  map[int]string
	defaults map[string]string
	stored   map[int][]string
	err      error
}

func (m *icebergMapper) mapNames(mapping []iceberg.MappedField) {
	for _, field := range mapping {
		if field.FieldID != nil {
			m.stored[*field.FieldID] = field.Names
		}
		m.mapNames(field.Fields)
	}
}

// fields returns those within a type, and adds its columns, which start with the one given.
func (m *icebergMapper) fields(t iceberg.Type, column source.Column, inMap bool) (fields []parquet.Field) {
	switch t := t.(type) {
	case *iceberg.ListType:
		return m.fields(t.Element, column, inMap)
	case *iceberg.MapType:
		return append(m.fields(t.KeyType, column, true), m.fields(t.ValueType, column, true)...)
	case *iceberg.StructType:
		for _, own := range t.FieldList {
			inner := within(column, own.Name, own.Doc)
			fields = append(fields, parquet.Field{Name: own.Name, ID: own.ID, Stored: m.stored[own.ID], Fields: m.fields(own.Type, inner, inMap)})
			if m.columns[own.ID] = inner.Name; own.InitialDefault != nil {
				m.addDefault(inner.Name, own, column.Name == "")
			}
		}
		return fields
	}
	if t.String() == "variant" {
		m.err = unsupported(source.Iceberg, "a column of variants")
	}
	if column.Hint = hintOf(t.String()); !inMap {
		m.schema.Columns = append(m.schema.Columns, column)
	}
	return nil
}

func (m *icebergMapper) addDefault(column string, field iceberg.NestedField, top bool) {
	text, isText := field.InitialDefault.(string)
	if !isText {
		encoded, _ := json.Marshal(field.InitialDefault) // it came from JSON
		text = string(encoded)
	}
	number, isFloat := field.InitialDefault.(float64)
	inBytes := slices.ContainsFunc([]string{"binary", "fixed", "struct", "list", "map"}, func(kind string) bool { return strings.HasPrefix(field.Type.String(), kind) })
	if m.defaults[column] = text; !top || inBytes || isFloat && (number > 1<<53 || number < -1<<53) {
		m.err = unsupported(source.Iceberg, "a default for a nested field, for bytes or for a huge number")
	}
}
