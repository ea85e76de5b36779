package lakehouse

import (
	"cmp"
	"context"
	"encoding/ascii85"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/parquet"
)

const maxDeltaReader = 3

// deltaFeatures are those that a reader must know, and that this one does. A column of variants is refused by itself.
var deltaFeatures = []string{
	"columnMapping", "deletionVectors", "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "typeWidening", "typeWidening-preview",
	"variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

func deltaOwns(name string) (owned, data bool) {
	for _, folder := range []string{deltaLog, "_change_data", "_symlink_format_manifest", "_delta_index"} {
		if strings.HasPrefix(name, folder+"/") {
			return true, false
		}
	}
	data = filetype.Of(name) == filetype.Parquet
	return data || strings.HasPrefix(path.Base(name), "deletion_vector_"), data
}

func loadDelta(ctx context.Context, folder files.Folder) (*snapshot, error) {
	state, err := replay(ctx, folder)
	if err != nil {
		return nil, err
	}
	if err := state.check(); err != nil {
		return nil, err
	}
	var root deltaType
	if json.Unmarshal([]byte(state.metadata.SchemaString), &root) != nil {
		return nil, damaged("its schema cannot be read")
	}
	s := &snapshot{schema: source.Schema{Comment: state.metadata.Description, Layout: source.Layout{Format: source.DeltaLake, Log: folder.Path}}}
	mapper := deltaMapper{mode: strings.ToLower(state.metadata.Configuration["delta.columnMapping.mode"]), schema: &s.schema}
	if s.fields = mapper.fields(&root, source.Column{}, false); mapper.err != nil {
		return nil, mapper.err
	}
	// The log has the values of partitions, whatever a file holds.
	partitions := map[string]string{}
	s.fields = slices.DeleteFunc(s.fields, func(field parquet.Field) bool {
		isKey := slices.ContainsFunc(state.metadata.PartitionColumns, func(name string) bool { return strings.EqualFold(name, field.Name) })
		if isKey {
			partitions[strings.ToLower(field.Stored[0])] = strings.TrimSpace(field.Name)
		}
		return isKey
	})
	if len(partitions) > 0 && mapper.mode != "" && mapper.mode != "none" {
		s.schema.Layout.Peculiar = "its delta extension gives null for the partitions of a table with column mapping"
	}
	for _, key := range slices.SortedFunc(maps.Keys(state.files), func(a, b deltaKey) int { return cmp.Compare(a.name, b.name) }) {
		added, file := state.files[key], dataFile{name: key.name, constants: map[string]string{}}
		if len(s.files) > 0 && s.files[len(s.files)-1].name == key.name {
			return nil, damaged("its log holds a file twice")
		}
		for stored, value := range added.PartitionValues {
			file.constants[partitions[strings.ToLower(stored)]] = value
		}
		if vector := added.DeletionVector; vector != nil {
			file.deleted = func(ctx context.Context) (*roaring64.Bitmap, error) { return vector.read(ctx, folder) }
		}
		if isAbsolute.MatchString(added.Path) || added.DeletionVector != nil && added.DeletionVector.StorageType == "p" {
			return nil, unsupported(source.DeltaLake, "absolute paths, as a shallow clone does")
		}
		s.files = append(s.files, file)
	}
	return s, nil
}

var (
	isAbsolute = regexp.MustCompile(`^([A-Za-z][A-Za-z\d+.-]*:)?/`)
	// plainWord is what an error may repeat of a table's metadata.
	plainWord = regexp.MustCompile(`^[A-Za-z][\w-]{0,60}$`)
)

func quoted(word string) string {
	if !plainWord.MatchString(word) {
		return "of an unknown name"
	}
	return fmt.Sprintf("%q", word)
}

func (s *deltaState) check() error {
	if s.protocol.MinReaderVersion > maxDeltaReader {
		return unsupported(source.DeltaLake, fmt.Sprintf("version %d of the reader's protocol", s.protocol.MinReaderVersion))
	}
	for _, feature := range s.protocol.ReaderFeatures {
		if !slices.Contains(deltaFeatures, feature) {
			return unsupported(source.DeltaLake, "the feature "+quoted(feature))
		}
	}
	if provider := s.metadata.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return unsupported(source.DeltaLake, "the file format "+quoted(provider))
	}
	return nil
}

// deltaType is a plain type's name, or a struct, an array or a map.
type deltaType struct {
	Type   string
	Fields []struct {
		Name     string
		Type     deltaType
		Metadata struct {
			Comment any
			ID      int    `json:"delta.columnMapping.id"`
			Stored  string `json:"delta.columnMapping.physicalName"`
		}
	}
	ElementType, KeyType, ValueType *deltaType
}

func (t *deltaType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Type)
	}
	type plain deltaType
	return json.Unmarshal(data, (*plain)(t))
}

// deltaMapper turns a schema into fields and columns.
type deltaMapper struct {
	mode   string
	schema *source.Schema
	err    error
}

// fields returns those within a type, and adds its columns, which start with the one given.
func (m *deltaMapper) fields(t *deltaType, column source.Column, inMap bool) (fields []parquet.Field) {
	switch {
	case t.ElementType != nil:
		return m.fields(t.ElementType, column, inMap)
	case t.KeyType != nil && t.ValueType != nil:
		return append(m.fields(t.KeyType, column, true), m.fields(t.ValueType, column, true)...)
	case t.Type == "variant":
		m.err = unsupported(source.DeltaLake, "a column of variants")
	case t.Type != "struct" && !inMap:
		column.Hint = hintOf(t.Type)
		m.schema.Columns = append(m.schema.Columns, column)
	}
	for _, own := range t.Fields {
		field := parquet.Field{Name: own.Name, Stored: []string{own.Name}}
		switch m.mode {
		case "", "none":
		case "id":
			field.ID = own.Metadata.ID
			fallthrough
		case "name":
			field.Stored[0] = cmp.Or(own.Metadata.Stored, own.Name)
		default:
			m.err = unsupported(source.DeltaLake, "the column mapping "+quoted(m.mode))
		}
		comment, _ := own.Metadata.Comment.(string)
		field.Fields = m.fields(&own.Type, within(column, own.Name, comment), inMap)
		fields = append(fields, field)
	}
	return fields
}

// within names a field's column as package parquet does.
func within(parent source.Column, name, comment string) source.Column {
	if parent.Name != "" {
		name = parent.Name + "." + name
	}
	return source.Column{Name: strings.TrimSpace(name), Comment: comment}
}

func (v *deltaVector) read(ctx context.Context, folder files.Folder) (*roaring64.Bitmap, error) {
	const idLength = 20 // a UUID in base 85
	switch text := v.PathOrInlineDv; {
	case v.StorageType == "i":
		data := decodeZ85(text)
		return decodeVector(data[:min(max(v.SizeInBytes, 0), int64(len(data)))], v.Cardinality)
	case v.StorageType == "u" && len(text) >= idLength:
		id, err := uuid.FromBytes(decodeZ85(text[len(text)-idLength:]))
		if err != nil {
			return nil, errVector
		}
		// The file's first byte is its version.
		return readVector(ctx, folder, path.Join(text[:len(text)-idLength], "deletion_vector_"+id.String()+".bin"), max(v.Offset, 1), v.Cardinality)
	}
	return nil, errVector
}

// decodeZ85 reads ZeroMQ's base 85, which is Adobe's with other letters. Bad text gives nothing.
func decodeZ85(text string) []byte {
	const letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	adobe, data := []byte(text), make([]byte, len(text)+4)
	for i, letter := range adobe {
		digit := strings.IndexByte(letters, letter)
		if digit < 0 {
			return nil
		}
		adobe[i] = '!' + byte(digit)
	}
	length, _, _ := ascii85.Decode(data, adobe, true)
	return data[:length]
}
