package mysql

import (
	"bytes"
	"context"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// columns returns the columns that the user may read, and which of them findBooleans must settle.
func (s *session) columns(ctx context.Context, table tableID) (columns []relational.Column, flags []int, err error) {
	rows, err := s.catalogRows(ctx, table, "COLUMN_NAME, COLUMN_COMMENT, DATA_TYPE, COLUMN_TYPE, NUMERIC_PRECISION, PRIVILEGES, COLLATION_NAME", "COLUMNS", "ORDINAL_POSITION")
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		if !strings.Contains(row[5], "select") {
			continue
		}
		column := columnOf(row[0], row[2], row[4])
		if strings.HasPrefix(row[3], "tinyint(1)") {
			flags, column.Comparison = append(flags, len(columns)), relational.Incomparable
		}
		column.Comment, column.Stored = row[1], source.StoredType{Name: strings.ToLower(row[2]), Collation: row[6]}
		column.Stored.Unsigned = strings.Contains(row[3], "unsigned")
		columns = append(columns, column)
	}
	if len(columns) == 0 {
		return nil, nil, relational.ErrDenied
	}
	return columns, flags, nil
}

// findBooleans settles the tinyint(1) columns. BOOLEAN is stored as that type, but so are small numbers.
func (s *session) findBooleans(ctx context.Context, from string, columns []relational.Column, flags []int) error {
	if len(flags) == 0 {
		return nil
	}
	probe := relational.Select{From: from}
	for _, i := range flags {
		probe.Columns = append(probe.Columns, relational.Column{Expression: "MAX(" + quote.MySQLName(columns[i].Name) + " NOT IN (0, 1))"})
	}
	return s.stream(ctx, func(others [][]byte) error {
		for n, i := range flags {
			if string(others[n]) != "1" {
				columns[i].Spelling = relational.Boolean
			}
		}
		return nil
	}, probe.SQL())
}

func columnOf(name, dataType, precision string) relational.Column {
	column := relational.Column{Name: name, Expression: quote.MySQLName(name), Comparison: comparisonOf(dataType)}
	switch strings.ToLower(dataType) {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year":
		column.Spelling = relational.Number
	case "decimal": // adding drops the zeros of ZEROFILL
		column.Spelling, column.Expression = relational.Number, column.Expression+" + 0"
	case "float": // the server prints only six digits of a float, but all of a double
		column.Spelling, column.Expression = relational.Float32, column.Expression+" + 0e0"
	case "double":
		column.Spelling = relational.Float64
	case "bit":
		column.Expression = "LPAD(BIN(" + column.Expression + " + 0), " + precision + ", '0')"
		if precision == "1" {
			column.Spelling = relational.Boolean
		}
	case "date":
		column.Spelling = relational.Date
	case "datetime":
		column.Spelling = relational.Timestamp
	case "timestamp":
		column.Spelling = relational.TimestampUTC
	case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector":
		column.Spelling = relational.Bytes
	case "set":
		column.Split = splitSet
	case "geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection":
		column.Expression = "ST_AsText(" + column.Expression + ")"
	}
	return column
}

func splitSet(set []byte, item func([]byte)) {
	for member := range bytes.SplitSeq(set, []byte(",")) {
		item(member)
	}
}
