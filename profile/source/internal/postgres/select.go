package postgres

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/google/uuid"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

func (s *session) Select(ctx context.Context, name string, selection source.Selection, rows *relational.Writer) error {
	return s.transact(ctx, func() error {
		whole, _, err := s.describe(ctx, name)
		if err != nil {
			return err
		}
		statement, where, err := whole.Narrow(selection, s.push)
		if err != nil {
			return err
		}
		rows.Start(statement.Columns)
		return s.stream(ctx, rows, statement.SQL()+where.SQL(), where.Arguments...)
	})
}

func (s *session) push(where *relational.Where, column relational.Column, filter source.Filter) {
	name := quote.Name(column.Name)
	compare := func(left string, op source.Op, as string) string {
		return fmt.Sprintf("%s %s $%d::pg_catalog.%s", left, op, len(where.Arguments)+1, as)
	}
	text, isText := filter.Text()
	switch column.Comparison {
	case relational.AsInteger, relational.AsNumber:
		if whole, exact := filter.Integer(); exact && column.Comparison == relational.AsInteger {
			where.Add(compare(name, filter.Op, "int8"), strconv.FormatInt(whole, 10))
			return
		}
		for _, bound := range filter.Numbers() {
			where.Add(compare(name, bound.Op, "numeric"), strconv.FormatFloat(bound.Value, 'e', -1, 64))
		}
	case relational.AsTime:
		// Years before 1 and after 9999 do not sort as their text does.
		odd := fmt.Sprintf(" OR %[1]s < '0001-01-01' OR %[1]s >= '10000-01-01'", name)
		for _, bound := range filter.Days() {
			where.Add(compare(name, bound.Op, "date")+odd, bound.Value.Format(time.DateOnly))
		}
	case relational.AsText:
		unicode := s.conn.ParameterStatus("server_encoding") == "UTF8"
		switch {
		case !isText:
		case filter.Op == source.Equal && (unicode || relational.IsASCII(text)): // equal bytes are equal in any collation
			where.Add(compare(name, filter.Op, "text"), text)
		case unicode:
			where.Add(compare(name+` COLLATE pg_catalog."C"`, filter.Op, "text"), text)
		}
	case relational.AsUUID:
		if id, err := uuid.Parse(text); isText && err == nil && filter.Op == source.Equal {
			where.Add(compare(name, filter.Op, "uuid"), id.String())
		}
	case relational.Incomparable:
	}
}

func (a attribute) comparison() relational.Comparison {
	if a.Array {
		return relational.Incomparable
	}
	switch a.Type {
	case typeInt2, typeInt4, typeInt8:
		return relational.AsInteger
	case typeFloat4, typeFloat8, typeNumeric:
		return relational.AsNumber
	case typeDate, typeTimestamp, typeTimestampTZ:
		return relational.AsTime
	case typeText, typeVarchar:
		return relational.AsText
	case typeUUID:
		return relational.AsUUID
	}
	return relational.Incomparable
}
