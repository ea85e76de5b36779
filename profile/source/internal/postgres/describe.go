package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// uniqueKeysQuery wants a table's id at its end. An index that is partial, or was not built to its end, does not hold
// for all rows. The columns of INCLUDE are not part of the key, and an expression has the column number 0.
const uniqueKeysQuery = `
	SELECT json_agg(ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = indrelid AND attnum = ANY (key)
		ORDER BY array_position(key, attnum)) ORDER BY key)
	FROM pg_catalog.pg_index, LATERAL (SELECT (indkey::int2[])[:indnkeyatts - 1] AS key) AS own
	WHERE indisunique AND indisvalid AND indpred IS NULL AND 0 <> ALL (key) AND indrelid = `

// describeQuery follows each column's type through domains and arrays to the type of its values.
const describeQuery = `
SELECT json_build_object(
	'comment', obj_description(c.oid, 'pg_class'),
	'filtered', row_security_active(c.oid),
	'partitioned', c.relkind = 'p',
	'inherited', c.relkind <> 'p' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = c.oid),
	'partitions', (
		WITH RECURSIVE tree(part, parent, depth) AS (
			SELECT inhrelid, inhparent, 1 FROM pg_catalog.pg_inherits WHERE inhparent = c.oid AND c.relkind = 'p'
			UNION ALL SELECT inhrelid, inhparent, depth + 1 FROM tree JOIN pg_catalog.pg_inherits ON inhparent = part
		)
		SELECT json_agg(json_build_object('id', part::int8, 'parent', parent::int8, 'schema', pn.nspname, 'name', p.relname)
			ORDER BY depth, pn.nspname, p.relname)
		FROM tree JOIN pg_catalog.pg_class p ON p.oid = part JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace),
	'columns', (
		SELECT json_agg(json_build_object('name', attname, 'comment', col_description(attrelid, attnum),
			'readable', has_column_privilege(attrelid, attnum, 'SELECT'),
			'typeName', (SELECT typname FROM pg_catalog.pg_type t WHERE t.oid = base.id),
			'collation', (SELECT collname FROM pg_catalog.pg_collation k WHERE k.oid = attcollation AND collname <> 'default'),
			'type', base.id::int8, 'array', base.listed, 'delimiter', base.delimiter,
			'fields', ARRAY(SELECT f.attname FROM pg_catalog.pg_type t JOIN pg_catalog.pg_attribute f ON f.attrelid = t.typrelid
				WHERE t.oid = base.id AND f.attnum > 0 AND NOT f.attisdropped)) ORDER BY attnum)
		FROM pg_catalog.pg_attribute, LATERAL (
			WITH RECURSIVE chain(id, listed, depth) AS (
				SELECT atttypid, false, 0
				UNION ALL
				SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, listed OR typtype <> 'd', depth + 1
				FROM chain JOIN pg_catalog.pg_type t ON t.oid = id
				WHERE typtype = 'd' OR NOT listed AND typoutput = 'pg_catalog.array_out'::regproc
			)
			SELECT id, listed, (SELECT typdelim FROM pg_catalog.pg_type t WHERE t.oid = id) AS delimiter
			FROM chain ORDER BY depth DESC LIMIT 1
		) base
		WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
	'unique', (` + uniqueKeysQuery + `c.oid),
	'keys', (
		SELECT json_agg(json_build_object('primary', contype = 'p', 'schema', pn.nspname, 'parent', p.relname,
			'columns', ARRAY(SELECT attname FROM pg_catalog.pg_attribute
				WHERE attrelid = conrelid AND attnum = ANY (conkey) ORDER BY array_position(conkey, attnum)),
			'parentColumns', ARRAY(SELECT attname FROM pg_catalog.pg_attribute
				WHERE attrelid = confrelid AND attnum = ANY (confkey) ORDER BY array_position(confkey, attnum))) ORDER BY conname)
		FROM pg_catalog.pg_constraint
		LEFT JOIN pg_catalog.pg_class p ON contype = 'f' AND p.oid = coalesce(pg_partition_root(confrelid)::oid, confrelid)
		LEFT JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
		WHERE conrelid = c.oid AND contype IN ('p', 'f') AND conparentid = 0))
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = $1 AND c.relname = $2`

type definition struct {
	Comment                          string
	Filtered, Partitioned, Inherited bool
	// Partitions lists each after its parent.
	Partitions []struct {
		ID, Parent   uint32
		Schema, Name string
	}
	Columns []attribute
	Unique  [][]string
	Keys    []struct {
		Primary                bool
		Schema, Parent         string
		Columns, ParentColumns []string
	}
}

type attribute struct {
	Name, Comment, Delimiter string
	TypeName, Collation      string
	Type                     uint32
	Readable, Array          bool
	Fields                   []string // of a composite type
}

func (s *session) describe(ctx context.Context, name string) (statement relational.Select, schema source.Schema, err error) {
	namespace, table := source.SplitName(name)
	var found *definition
	if err := s.ask(ctx, &found, describeQuery, namespace, table); err != nil {
		return statement, schema, err
	}
	if found == nil {
		return statement, schema, relational.ErrNoTable
	}
	readable := slices.DeleteFunc(slices.Clone(found.Columns), func(a attribute) bool { return !a.Readable })
	for _, attribute := range readable {
		statement.Columns = append(statement.Columns, attribute.column())
	}
	schema = source.Schema{Columns: statement.Described(), Comment: found.Comment, Inherited: found.Inherited}
	for i, attribute := range readable {
		for _, field := range attribute.Fields {
			schema.Columns[i].Trace(catalog.Provenance{Fields: []string{attribute.Name + "." + field}})
		}
	}
	statement.From, schema.Partitions = s.ownRows(found, quote.Name(namespace)+"."+quote.Name(table))
	if denied := len(found.Columns) - len(statement.Columns); denied > 0 {
		if len(statement.Columns) == 0 {
			return statement, schema, errDenied
		}
		schema.Warnings = append(schema.Warnings, fmt.Sprintf("the role may not read %d of the table's %d columns, which are left out", denied, len(found.Columns)))
	}
	if found.Filtered {
		schema.Warnings = append(schema.Warnings, "row security applies to the role, so the profile covers only the rows that it may see")
	}
	for _, key := range found.Keys {
		switch {
		case !statement.Has(key.Columns):
		case key.Primary:
			schema.PrimaryKey = key.Columns
		default:
			schema.ForeignKeys = append(schema.ForeignKeys, source.ForeignKey{
				Columns: key.Columns, Parent: source.JoinName(key.Schema, key.Parent), ParentColumns: key.ParentColumns,
			})
		}
	}
	schema.SetUniqueKeys(statement.Selected(found.Unique))
	return statement, schema, nil
}

// ownRows returns SQL for a table's rows without those of the tables that inherit from it, which are listed
// by themselves, and without those of excluded partitions. It also names the partitions that are read.
func (s *session) ownRows(table *definition, name string) (from string, partitions []string) {
	if !table.Partitioned {
		return "ONLY " + name, nil
	}
	var ids []string
	excluded := map[uint32]bool{}
	for _, partition := range table.Partitions {
		if name := source.JoinName(partition.Schema, partition.Name); excluded[partition.Parent] || s.excludes(name) {
			excluded[partition.ID] = true
			ids = append(ids, strconv.FormatUint(uint64(partition.ID), 10))
		} else {
			partitions = append(partitions, name)
		}
	}
	if len(ids) == 0 {
		return name, partitions
	}
	return fmt.Sprintf("(SELECT * FROM %s WHERE tableoid <> ALL ('{%s}'::oid[])) AS included", name, strings.Join(ids, ",")), partitions
}

// The built-in types that have a hint, a spelling or a comparison of their own. Their ids never change.
const (
	typeBool        = 16
	typeBytea       = 17
	typeInt8        = 20
	typeInt2        = 21
	typeInt4        = 23
	typeText        = 25
	typeOID         = 26
	typeFloat4      = 700
	typeFloat8      = 701
	typeMoney       = 790
	typeChar        = 1042
	typeVarchar     = 1043
	typeDate        = 1082
	typeTimestamp   = 1114
	typeTimestampTZ = 1184
	typeNumeric     = 1700
	typeUUID        = 2950
)

func (a attribute) column() relational.Column {
	column := relational.Column{Name: a.Name, Comment: a.Comment, Expression: quote.Name(a.Name), Comparison: a.comparison()}
	column.Stored = source.StoredType{Name: a.TypeName, Collation: a.Collation}
	switch a.Type {
	case typeBool:
		column.Spelling = relational.Boolean
	case typeBytea:
		column.Spelling = relational.HexBytes
	case typeInt2, typeInt4, typeInt8, typeOID, typeFloat4, typeFloat8, typeNumeric:
		column.Spelling = relational.Number
	case typeMoney:
		column.Spelling = relational.Number
		if column.Expression += "::numeric"; a.Array {
			column.Expression += "[]"
		}
	case typeChar:
		column.Spelling = relational.Padded
	case typeTimestamp:
		column.Spelling = relational.Timestamp
	case typeTimestampTZ:
		column.Spelling = relational.TimestampUTC
	}
	if a.Array {
		column.Split = arraySplitter((a.Delimiter + ",")[0])
	}
	return column
}
