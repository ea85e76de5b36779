package mysql

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

func (s *session) Select(ctx context.Context, name string, selection source.Selection, rows *relational.Writer) error {
	whole, _, flags, err := s.begin(ctx, name)
	if err != nil {
		return err
	}
	flags = slices.DeleteFunc(flags, func(i int) bool { return !slices.Contains(selection.Columns, whole.Columns[i].Name) })
	if err := s.findBooleans(ctx, whole.From, whole.Columns, flags); err != nil {
		return err
	}
	statement, where, err := whole.Narrow(selection, push)
	if err != nil {
		return err
	}
	query := statement.SQL() + where.SQL()
	// The driver would take a question mark in a name for a parameter.
	if strings.Count(query, "?") != len(where.Arguments) {
		query, where = statement.SQL(), relational.Where{}
	}
	rows.Start(statement.Columns)
	if err := s.read(ctx, rows.Row, query, where.Arguments...); err != nil {
		return err
	}
	return s.exec(ctx, "ROLLBACK")
}

func push(where *relational.Where, column relational.Column, filter source.Filter) {
	name := quote.MySQLName(column.Name)
	switch column.Comparison {
	case relational.AsInteger, relational.AsNumber:
		if whole, exact := filter.Integer(); exact && column.Comparison == relational.AsInteger {
			where.Add(fmt.Sprintf("%s %s CAST(? AS SIGNED)", name, filter.Op), strconv.FormatInt(whole, 10))
			return
		}
		for _, bound := range filter.Numbers() {
			where.Add(fmt.Sprintf("%s %s ? + 0e0", name, bound.Op), strconv.FormatFloat(bound.Value, 'e', -1, 64))
		}
	case relational.AsTime:
		for _, bound := range filter.Days() {
			where.Add(fmt.Sprintf("%s %s CAST(? AS DATETIME)", name, bound.Op), bound.Value.Format(time.DateOnly))
		}
	case relational.AsText:
		switch text, isText := filter.Text(); {
		case !isText:
		case filter.Op == source.Equal && relational.IsASCII(text): // equal bytes are equal in any collation
			where.Add(name+" = ?", text)
		default:
			where.Add(fmt.Sprintf("CAST(CONVERT(%s USING utf8mb4) AS BINARY) %s CAST(? AS BINARY)", name, filter.Op), text)
		}
	case relational.Incomparable, relational.AsUUID:
	}
}

// comparisonOf leaves out year, which reads 50 as 2050, and enum, which reads '1' as its first member.
func comparisonOf(dataType string) relational.Comparison {
	switch strings.ToLower(dataType) {
	case "tinyint", "smallint", "mediumint", "int", "bigint":
		return relational.AsInteger
	case "decimal", "float", "double":
		return relational.AsNumber
	case "date", "datetime", "timestamp":
		return relational.AsTime
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext":
		return relational.AsText
	}
	return relational.Incomparable
}
