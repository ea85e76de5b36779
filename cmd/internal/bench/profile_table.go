package bench

import (
	"bufio"
	"errors"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

// salesColumn is a column of the generated table. Its values are numbered, so that distinct ones are cheap to count.
type salesColumn struct {
	name, sqlType string
	values        int
	pick          func(row int) int // nil picks at random
	spell         func(dst []byte, value int) []byte
}

// salesTable is a CSV file of sold items, and the counts that a reader must find in it.
type salesTable struct {
	path     string
	rows     int
	bytes    int
	columns  []salesColumn
	distinct map[string]int
}

// salesColumns has keys, amounts, dates, codes and prose, from 3 distinct values to nearly one for each row.
func salesColumns(rows int) []salesColumn {
	const itemsPerSale, noteWords = 4, 5
	whole := func(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n)+1, 10) }
	cents := func(dst []byte, n int) []byte {
		return append(strconv.AppendInt(dst, int64(n/100), 10), '.', byte('0'+n/10%10), byte('0'+n%10))
	}
	oneOf := func(name, sqlType string, texts ...string) salesColumn {
		return salesColumn{name, sqlType, len(texts), nil, func(dst []byte, n int) []byte { return append(dst, texts[n]...) }}
	}
	days := make([]string, 2500)
	for i := range days {
		days[i] = time.Date(2018, time.March, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	words := [16]string{"left", "with", "porter", "fragile", "keep", "upright", "second", "floor", "call", "before", "arrival", "signed", "damaged", "carton", "urgent", "refund"}
	return []salesColumn{
		{"sale_id", "bigint", rows/itemsPerSale + 1, func(row int) int { return row / itemsPerSale }, whole},
		{"product_id", "bigint", 200_000, nil, whole},
		{"shop_id", "bigint", 10_000, nil, whole},
		{"item", "bigint", itemsPerSale, func(row int) int { return row % itemsPerSale }, whole},
		{"units", "bigint", 50, nil, whole},
		{"amount", "decimal(12,2)", 10_000_000, nil, cents},
		{"tax", "decimal(4,2)", 11, nil, cents},
		oneOf("state", "text", "paid", "pending", "refused"),
		oneOf("sold", "date", days...),
		oneOf("delivered", "date", days...),
		oneOf("carrier", "text", "VAN", "POST", "BIKE", "FERRY", "DRONE"),
		{"batch", "text", 500_000, nil, func(dst []byte, n int) []byte { return whole(append(dst, "LOT-"...), n) }},
		{"note", "text", 1 << (4 * noteWords), nil, func(dst []byte, n int) []byte {
			for i := range noteWords {
				dst = append(append(dst, words[n>>(4*i)&15]...), ' ')
			}
			return dst[:len(dst)-1]
		}},
	}
}

// salesColumnsWithUnique adds a column in which no value repeats.
func salesColumnsWithUnique(rows int) []salesColumn {
	return append(salesColumns(rows), salesColumn{"receipt", "text", rows, func(row int) int { return row }, func(dst []byte, n int) []byte {
		const oddMultiplier = 2_654_435_761 // so it permutes the 32-bit numbers
		return strconv.AppendUint(append(dst, "R-"...), uint64(uint32(n)*oddMultiplier), 16)
	}})
}

// writeSales writes the same file for the same seed.
func writeSales(path string, columns []salesColumn, rows int, seed uint64) (salesTable, error) {
	file, err := os.Create(path)
	if err != nil {
		return salesTable{}, err
	}
	table := salesTable{path: path, rows: rows, columns: columns, distinct: map[string]int{}}
	names, seen := make([]string, len(columns)), make([][]uint64, len(columns))
	for i, column := range columns {
		names[i], seen[i] = column.name, make([]uint64, column.values/64+1)
	}
	out, random := bufio.NewWriterSize(file, 1<<20), rand.NewPCG(seed, seed)
	line := []byte(strings.Join(names, ",") + "\n")
	for row := range rows {
		for i := range columns {
			column := &columns[i]
			value := int(random.Uint64() >> 32 * uint64(column.values) >> 32)
			if column.pick != nil {
				value = column.pick(row)
			}
			seen[i][value/64] |= 1 << (value % 64)
			line = append(column.spell(line, value), ',')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			break // Flush returns it
		}
		table.bytes, line = table.bytes+len(line), line[:0]
	}
	for i, name := range names {
		count := 0
		for _, word := range seen[i] {
			count += bits.OnesCount64(word)
		}
		table.distinct[name] = count
	}
	return table, errors.Join(out.Flush(), file.Close())
}

// definition lists the columns with types that DuckDB and PostgreSQL share.
func (t salesTable) definition() string {
	parts := make([]string, len(t.columns))
	for i, column := range t.columns {
		parts[i] = column.name + " " + column.sqlType
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
