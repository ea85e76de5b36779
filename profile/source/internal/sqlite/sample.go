package sqlite

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// maxProbesPerRow is how sparse rowids may be for probing them to pay.
const maxProbesPerRow = 8

func sample(ctx context.Context, file *files.File, table string, options source.SampleOptions, emit source.Emit) (source.Sample, error) {
	var found source.Sample
	err := read(ctx, file, func(db *database) error {
		stored, err := db.column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name = ? AND rootpage > 0`, table)
		if err != nil {
			return err
		}
		if len(stored) == 0 {
			return source.ErrNoSample // a virtual table
		}
		if found.TableRows, err = db.integer("SELECT count(*) FROM main." + quote.Name(table)); err != nil {
			return err
		}
		random := rand.New(rand.NewPCG(options.Seed, 0))
		filter, err := db.sampleFilter(table, found.TableRows, min(options.Rows, found.TableRows), random)
		if err == nil {
			found.Schema, err = db.readTable(table, filter, emit)
		}
		return err
	})
	return found, err
}

// sampleFilter returns a WHERE clause that gives every row the same chance, and passes at most wanted of them.
func (db *database) sampleFilter(table string, rows, wanted int64, random *rand.Rand) (string, error) {
	if wanted <= 0 {
		return " WHERE 0", nil
	}
	first, span, err := db.rowidRange(table)
	if err != nil {
		return "", err
	}
	if span == 0 || span/maxProbesPerRow > uint64(rows) {
		return db.filterByPosition(relational.Spread(uint64(rows), uint64(wanted), 1, random.Uint64()))
	}
	// A probe that finds no row is dropped: to take the next one would favour the rows behind gaps.
	offsets := relational.Spread(span, scale(uint64(wanted), span, uint64(rows)), 1, random.Uint64())
	rowids := make([]string, len(offsets))
	for i, offset := range offsets {
		rowids[i] = strconv.FormatInt(first+int64(offset), 10)
	}
	if int64(len(rowids)) > wanted {
		if rowids, err = db.column("SELECT _rowid_ FROM main." + quote.Name(table) + whereRowidIn(rowids)); err != nil {
			return "", err
		}
		random.Shuffle(len(rowids), func(i, j int) { rowids[i], rowids[j] = rowids[j], rowids[i] }) // so that the cut favours no part of the table
		rowids = rowids[:min(int64(len(rowids)), wanted)]
	}
	return whereRowidIn(rowids), nil
}

// whereRowidIn uses one JSON text, which costs SQLite far less memory than a list of expressions.
func whereRowidIn(rowids []string) string {
	return " WHERE _rowid_ IN (SELECT value FROM json_each('[" + strings.Join(rowids, ",") + "]'))"
}

// rowidRange returns a span of zero for a table whose rowids are missing or hidden by a column.
func (db *database) rowidRange(table string) (first int64, span uint64, err error) {
	obstacles, err := db.column(`
		SELECT name FROM pragma_table_list(?1) WHERE wr
		UNION ALL SELECT name FROM pragma_table_xinfo(?1) WHERE name = '_rowid_' COLLATE NOCASE`, table)
	if err != nil || len(obstacles) > 0 {
		return 0, 0, err
	}
	if first, err = db.integer("SELECT min(_rowid_) FROM main." + quote.Name(table)); err != nil {
		return 0, 0, err
	}
	last, err := db.integer("SELECT max(_rowid_) FROM main." + quote.Name(table))
	return first, uint64(last-first) + 1, err
}

// filterByPosition steps over the rows, and decodes only those at the ascending positions.
func (db *database) filterByPosition(positions []uint64) (string, error) {
	var at uint64
	return " WHERE aurum_sampled()", db.conn.CreateFunction("aurum_sampled", 0, sqlite3.DIRECTONLY, func(call sqlite3.Context, _ ...sqlite3.Value) {
		chosen := len(positions) > 0 && positions[0] == at
		if at++; chosen {
			positions = positions[1:]
		}
		call.ResultBool(chosen)
	})
}

// scale is n × by ÷ over, for an n of at most over, without overflow.
func scale(n, by, over uint64) uint64 {
	high, low := bits.Mul64(n, by)
	quotient, _ := bits.Div64(high, low, over)
	return quotient
}

// integer runs a query that gives one row.
func (db *database) integer(sql string) (int64, error) {
	cells, err := db.column(sql)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(cells[0], 10, 64)
}
