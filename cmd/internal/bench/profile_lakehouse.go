package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/iceberg-go"

	"aurum/profile/source"
)

const (
	lakehouseFiles  = 200
	lakehouseTarget = 1.2
)

// profileLakehouse gives the same Parquet files a log of each format, with a commit or a manifest for each file.
func profileLakehouse(ctx context.Context, env Env) ([]Figure, error) {
	if env.DuckDB == "" {
		return nil, SkipError{"duckdb"}
	}
	table, err := env.largeSales()
	if err != nil {
		return nil, err
	}
	folder := func(kind string) string { return filepath.Join(env.Dir, kind, "sales") }
	script, parts := "CREATE TABLE sales "+table.definition()+"; COPY sales FROM 'sales.csv' (HEADER);", make([]string, env.scaled(lakehouseFiles))
	for i := range parts {
		parts[i] = fmt.Sprintf("part-%05d.parquet", i)
		script += fmt.Sprintf("COPY (FROM sales WHERE rowid %% %d = %d) TO 'plain/sales/%s';", len(parts), i, parts[i])
	}
	if err := os.MkdirAll(folder("plain"), 0o700); err != nil {
		return nil, err
	}
	described, err := env.askDuckDB(ctx, script+"SELECT column_name AS name, lower(column_type) AS type FROM (DESCRIBE sales)")
	var fields []lakehouseField
	if err = errors.Join(err, json.Unmarshal(described, &fields)); err != nil {
		return nil, err
	}
	for i := range fields {
		kind, _, _ := strings.Cut(fields[i].Type, "(")
		fields[i].ID, fields[i].Type = i+1, lakehouseTypes[kind]
	}
	err = errors.Join(os.CopyFS(folder("delta"), os.DirFS(folder("plain"))), os.CopyFS(folder("iceberg"), os.DirFS(folder("plain"))),
		writeDeltaLog(folder("delta"), fields, parts), writeIcebergLog(folder("iceberg"), fields, parts))
	if err != nil {
		return nil, err
	}
	job := func(kind string) func() error {
		return func() error { return table.profileWith(env.describeSales(ctx, folder(kind))) }
	}
	times, err := env.race(job("plain"), job("delta"), job("iceberg"))
	if err != nil {
		return nil, err
	}
	var figures []Figure
	for i, format := range []string{source.DeltaLake, source.Iceberg} {
		alone, logged := times[0].Seconds(), times[i+1].Seconds()
		figures = append(figures, Figure{
			Work:   fmt.Sprintf("the whole job on %d rows in %d files of %s", table.rows, len(parts), format),
			Result: fmt.Sprintf("%.2f× the time of the files alone (%.2f s against %.2f s)", logged/alone, logged, alone),
			Target: fmt.Sprintf("at most %.1f×", lakehouseTarget), Holds: logged/alone <= lakehouseTarget,
			Values: map[string]float64{"table_s": logged, "files_s": alone, "ratio": logged / alone},
		})
	}
	return figures, nil
}

type lakehouseField struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required"`
}

// lakehouseTypes names DuckDB's types as both formats do.
var lakehouseTypes = map[string]string{
	"bigint": "long", "integer": "long", "double": "double", "decimal": "double", "varchar": "string", "date": "date", "timestamp": "timestamp", "boolean": "boolean",
}

func writeDeltaLog(folder string, fields []lakehouseField, parts []string) error {
	schema, err := json.Marshal(map[string]any{"type": "struct", "fields": fields})
	err = errors.Join(err, os.MkdirAll(filepath.Join(folder, "_delta_log"), 0o700))
	for version, part := range parts {
		commit := fmt.Appendf(nil, `{"add":{"path":%q}}`+"\n", part)
		if version == 0 {
			commit = fmt.Appendf(commit, `{"protocol":{"minReaderVersion":1}}`+"\n"+`{"metaData":{"schemaString":%q}}`, schema)
		}
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, "_delta_log", fmt.Sprintf("%020d.json", version)), commit, 0o600))
	}
	return err
}

func writeIcebergLog(folder string, fields []lakehouseField, parts []string) error {
	const version, snapshot, location = 2, 1, "s3://lake/sales/"
	var mapping []iceberg.MappedField
	for i := range fields {
		mapping = append(mapping, iceberg.MappedField{Names: []string{fields[i].Name}, FieldID: &fields[i].ID})
	}
	names, err := json.Marshal(mapping)
	encoded, unencoded := json.Marshal(map[string]any{"type": "struct", "schema-id": 0, "fields": fields})
	schema := new(iceberg.Schema)
	if err := errors.Join(err, unencoded, json.Unmarshal(encoded, schema), os.MkdirAll(filepath.Join(folder, "metadata"), 0o700)); err != nil {
		return err
	}
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(folder, "metadata", name), content, 0o600)
	}
	var manifests []iceberg.ManifestFile
	for _, part := range parts {
		file, err := iceberg.NewDataFileBuilder(*iceberg.UnpartitionedSpec, iceberg.EntryContentData, location+part, iceberg.ParquetFile, nil, nil, nil, 1, 1)
		if err != nil {
			return err
		}
		var content bytes.Buffer
		entry := iceberg.NewManifestEntry(iceberg.EntryStatusADDED, new(int64(snapshot)), nil, nil, file.Build())
		manifest, err := iceberg.WriteManifest(location+"metadata/"+part+".avro", &content, version, *iceberg.UnpartitionedSpec, schema, snapshot, []iceberg.ManifestEntry{entry})
		if err = errors.Join(err, write(part+".avro", content.Bytes())); err != nil {
			return err
		}
		manifests = append(manifests, manifest)
	}
	var list bytes.Buffer
	err = iceberg.WriteManifestList(version, &list, snapshot, nil, new(int64(1)), 0, manifests)
	metadata := fmt.Appendf(nil, `{"format-version":%d,"location":%q,"schemas":[%s],"properties":{"schema.name-mapping.default":%q},`+
		`"current-snapshot-id":%d,"snapshots":[{"snapshot-id":%[5]d,"manifest-list":%q}]}`, version, location, encoded, names, snapshot, location+"metadata/list.avro")
	return errors.Join(err, write("list.avro", list.Bytes()), write("v1.metadata.json", metadata))
}
