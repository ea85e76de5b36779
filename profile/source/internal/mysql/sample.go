package mysql

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

const (
	// maxWindows bounds the ranges of keys in one query.
	maxWindows = 200
	// targetShare is the share of the wanted rows that the windows are sized for, so that chance seldom overfills them.
	targetShare = 0.9
	// maxRowsFactor is the factor by which the windows may hold more or fewer rows than that, before the sample is given up.
	maxRowsFactor = 2
)

// windows is a condition on a table's primary key.
type windows struct {
	key, condition string
	share          float64 // of the keys between the lowest and the highest
}

// Sample reads narrow windows of an integer primary key. Their rows also give the table's size,
// which the server's own estimate can miss by half.
func (s *session) Sample(ctx context.Context, name string, options source.SampleOptions, rows *relational.Writer) (source.Sample, error) {
	statement, schema, flags, err := s.begin(ctx, name)
	if err != nil {
		return source.Sample{}, err
	}
	picked, err := s.pickWindows(ctx, statement, schema.PrimaryKey, options)
	if err != nil {
		return source.Sample{}, err
	}
	// The end comes first, so that it is not what an overfull sample loses.
	limit := options.Rows * maxRowsFactor
	statement.From += fmt.Sprintf(" FORCE INDEX (PRIMARY) WHERE %s ORDER BY %s DESC LIMIT %d", picked.condition, picked.key, limit)
	if err := s.findBooleans(ctx, "(SELECT "+flagNames(statement.Columns, flags)+" FROM "+statement.From+") AS sampled", statement.Columns, flags); err != nil {
		return source.Sample{}, err
	}
	schema.Columns = statement.Described()
	rows.Start(statement.Columns)
	var found int64
	err = s.read(ctx, func(cells [][]byte) error {
		if found++; found > options.Rows {
			return nil
		}
		return rows.Row(cells)
	}, statement.SQL())
	if err != nil {
		return source.Sample{}, err
	}
	if found == limit || float64(found)*maxRowsFactor < picked.share*float64(options.KnownRows) {
		return source.Sample{}, source.ErrNoSample // the keys lie in clumps, or the table is very different
	}
	return source.Sample{Schema: schema, TableRows: int64(math.Round(float64(found) / picked.share)), Estimated: true}, s.exec(ctx, "ROLLBACK")
}

func flagNames(columns []relational.Column, flags []int) string {
	names := make([]string, len(flags))
	for n, i := range flags {
		names[n] = quote.MySQLName(columns[i].Name)
	}
	return strings.Join(names, ", ")
}

func (s *session) pickWindows(ctx context.Context, statement relational.Select, primary []string, options source.SampleOptions) (windows, error) {
	if len(primary) == 0 || options.KnownRows <= options.Rows {
		return windows{}, source.ErrNoSample
	}
	if column, _ := statement.Column(primary[0]); column.Spelling != relational.Number {
		return windows{}, source.ErrNoSample
	}
	key := quote.MySQLName(primary[0])
	ends, err := s.ask(ctx, fmt.Sprintf("SELECT MIN(%[1]s) + 0, MAX(%[1]s) + 0 FROM %[2]s", key, statement.From))
	if err != nil {
		return windows{}, err
	}
	lowest, lowErr := strconv.ParseInt(ends[0][0], 10, 64)
	highest, highErr := strconv.ParseInt(ends[0][1], 10, 64)
	span := uint64(highest-lowest) + 1
	wanted := uint64(float64(span) * targetShare * float64(options.Rows) / float64(options.KnownRows))
	if lowErr != nil || highErr != nil || wanted < relational.MinStrata {
		return windows{}, source.ErrNoSample
	}
	width := (wanted + maxWindows - 1) / maxWindows
	count := wanted / width
	var ranges []string
	for _, start := range relational.Spread(span, count, width, options.Seed) {
		ranges = append(ranges, fmt.Sprintf("%s BETWEEN %d AND %d", key, lowest+int64(start), lowest+int64(start+width-1)))
	}
	return windows{key: key, condition: strings.Join(ranges, " OR "), share: float64(count*width) / float64(span)}, nil
}
