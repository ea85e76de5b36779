package lakehouse

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/parquet"
)

const deltaLog = "_delta_log"

// deltaFile matches a commit or a checkpoint: its version, the checkpoint's mark, and the count of that one's parts.
var deltaFile = regexp.MustCompile(`^(\d{20})\.(?:json|(checkpoint)\.(?:\d{10}\.(\d{10})\.parquet|parquet|[\da-f-]{36}\.(?:json|parquet)))$`)

// action is one line of a commit, or one row of a checkpoint.
type action struct {
	Add, Remove *deltaAdd
	MetaData    *deltaMetadata
	Protocol    *deltaProtocol
	Sidecar     *struct{ Path string }
}

type deltaAdd struct {
	Path            string
	PartitionValues map[string]string
	DeletionVector  *deltaVector
}

type deltaVector struct {
	StorageType, PathOrInlineDv      string
	Offset, SizeInBytes, Cardinality int64
}

type deltaMetadata struct {
	Description, SchemaString string
	Format                    struct{ Provider string }
	PartitionColumns          []string
	Configuration             map[string]string
}

type deltaProtocol struct {
	MinReaderVersion int64
	ReaderFeatures   []string
}

// deltaState is what a log comes to.
type deltaState struct {
	folder   files.Folder
	metadata *deltaMetadata
	protocol *deltaProtocol
	files    map[deltaKey]*deltaAdd
	sidecars []string
}

// deltaKey tells a file with one deletion vector from the same file with another.
type deltaKey struct {
	name, vector string
	offset       int64
}

// planReplay returns the files of the last whole checkpoint, and of the commits after it.
func planReplay(log []string) (checkpoint, commits []string, err error) {
	var parts []string
	var next, version int64
	lacking := int64(-1)
	for _, name := range log {
		match := deltaFile.FindStringSubmatch(name)
		if version, err = strconv.ParseInt(match[1], 10, 64); err != nil {
			return nil, nil, damaged("its log has a version beyond any number")
		}
		switch count, _ := strconv.Atoi(cmp.Or(match[3], "1")); {
		case match[2] != "":
			if count == 1 || len(parts) > 0 && (parts[0][:20] != name[:20] || !strings.HasSuffix(parts[0], match[3]+".parquet")) {
				parts = nil
			}
			if parts = append(parts, name); len(parts) == count {
				checkpoint, commits, parts, next, lacking = parts, nil, nil, version+1, -1
			}
		case version == next:
			commits, next = append(commits, name), next+1
		case version > next && lacking < 0:
			lacking = next
		}
	}
	if lacking >= 0 {
		return nil, nil, damaged(fmt.Sprintf("its log lacks version %d", lacking))
	}
	return checkpoint, commits, nil
}

func replay(ctx context.Context, folder files.Folder) (*deltaState, error) {
	checkpoint, commits, err := planReplay(folder.Log)
	if err != nil {
		return nil, err
	}
	s := &deltaState{folder: folder, files: map[deltaKey]*deltaAdd{}}
	for i := 0; i < len(checkpoint); i++ {
		// A checkpoint's removals are only kept for cleaning up.
		if err := s.read(ctx, checkpoint[i], func(a action) error { a.Remove = nil; return s.apply(a) }); err != nil {
			return nil, err
		}
		if !strings.HasPrefix(checkpoint[i], "_sidecars/") {
			checkpoint = append(checkpoint, s.sidecars...)
		}
		s.sidecars = nil
	}
	for _, name := range commits {
		if err := s.read(ctx, name, s.apply); err != nil {
			return nil, err
		}
	}
	if s.metadata == nil || s.protocol == nil {
		return nil, damaged("its log holds no schema or no protocol")
	}
	return s, nil
}

func (s *deltaState) apply(a action) error {
	s.metadata, s.protocol = cmp.Or(a.MetaData, s.metadata), cmp.Or(a.Protocol, s.protocol)
	if a.Sidecar != nil {
		s.sidecars = append(s.sidecars, "_sidecars/"+path.Base(unescaped(a.Sidecar.Path)))
	}
	if a.Remove != nil {
		delete(s.files, a.Remove.key())
	}
	if a.Add != nil {
		s.files[a.Add.key()] = a.Add
	}
	if len(s.files) > MaxFiles {
		return errManyFiles
	}
	return nil
}

func (a *deltaAdd) key() deltaKey {
	vector := cmp.Or(a.DeletionVector, &deltaVector{})
	return deltaKey{unescaped(a.Path), vector.StorageType + vector.PathOrInlineDv, vector.Offset}
}

func unescaped(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}

func (s *deltaState) read(ctx context.Context, name string, visit func(action) error) error {
	if name = deltaLog + "/" + name; strings.HasSuffix(name, ".parquet") {
		return eachRow(ctx, s.folder, name, checkpointFields(), func(r record) error {
			a, err := actionOf(r)
			if err != nil {
				return err
			}
			return visit(a)
		})
	}
	return s.folder.Use(ctx, name, func(file *files.File) error {
		lines := bufio.NewScanner(files.Cancellable(ctx, file))
		lines.Buffer(nil, MaxMetadataBytes)
		for number := 1; lines.Scan(); number++ {
			var a action
			// The decoder's own words may quote a cell.
			if len(bytes.TrimSpace(lines.Bytes())) > 0 && json.Unmarshal(lines.Bytes(), &a) != nil {
				return damaged(fmt.Sprintf("line %d is no action", number))
			}
			if err := visit(a); err != nil {
				return err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("a line is longer than %d MiB", MaxMetadataBytes>>20)
		}
		return lines.Err()
	})
}

func checkpointFields() []parquet.Field {
	fields := named("add", "metaData", "protocol", "sidecar")
	fields[0].Fields = named("path", "partitionValues", "deletionVector")
	fields[1].Fields = named("description", "schemaString", "format", "partitionColumns", "configuration")
	return fields
}

func actionOf(r record) (a action, err error) {
	number := func(column string) int64 {
		value, _ := strconv.ParseInt(r.text(column), 10, 64) // null is zero
		return value
	}
	if name := r.text("add.path"); name != "" {
		a.Add = &deltaAdd{Path: name, PartitionValues: r.entries("add.partitionValues")}
		if vector := "add.deletionVector."; r.text(vector+"storageType") != "" {
			a.Add.DeletionVector = &deltaVector{
				r.text(vector + "storageType"), r.text(vector + "pathOrInlineDv"), number(vector + "offset"), number(vector + "sizeInBytes"), number(vector + "cardinality"),
			}
		}
	}
	if schema := r.text("metaData.schemaString"); schema != "" {
		a.MetaData = &deltaMetadata{
			Description: r.text("metaData.description"), SchemaString: schema,
			PartitionColumns: r.list("metaData.partitionColumns"), Configuration: r.entries("metaData.configuration"),
		}
		if a.MetaData.Format.Provider = r.text("metaData.format.provider"); len(r.list("metaData.configuration.key")) > 1 {
			return a, unsupported(source.DeltaLake, fmt.Sprintf("more than %d properties", parquet.MaxMapKeys))
		}
	}
	if version := number("protocol.minReaderVersion"); version > 0 {
		a.Protocol = &deltaProtocol{version, r.list("protocol.readerFeatures")}
	}
	if name := r.text("sidecar.path"); name != "" {
		a.Sidecar = &struct{ Path string }{name}
	}
	return a, nil
}
