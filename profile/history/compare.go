package history

import (
	"math"
	"strconv"

	"aurum/profile/catalog"
	"aurum/profile/share"
)

const (
	// RowsJump is the change in rows between two readings, as a share of the earlier, that makes an event.
	RowsJump = 0.2
	// NullsJump is the change in a column's percentage of nulls that makes an event.
	NullsJump = 10
	// keptHashes is how many of a column's smallest hashes are kept to recognise it.
	keptHashes = 64
)

// baseline returns the part of a private profile that the next one is compared with.
func baseline(private *catalog.Table) *catalog.Table {
	kept := &catalog.Table{ID: private.ID, Rows: private.Rows, DoubtfulNames: share.DoubtfulNames(private), Partitions: private.Partitions}
	for _, column := range private.Columns {
		column.Comment, column.Terms, column.Forms, column.Splits, column.Codes = "", nil, nil, nil, nil
		if from := column.Provenance; from != nil && len(from.Fields) > 0 {
			column.Provenance = from.Merge(&catalog.Provenance{AnyField: true}) // keys may be cells, which no backup holds
		}
		column.Sample = column.Sample[:min(len(column.Sample), keptHashes)]
		kept.Columns = append(kept.Columns, column)
	}
	return kept
}

func tableSubject(table *catalog.Table) catalog.Subject {
	return catalog.Subject{Source: table.ID.Source, Table: table.ID.Table, DoubtfulNames: table.DoubtfulNames}
}

func columnSubject(table *catalog.Table, position int) catalog.Subject {
	subject, column := tableSubject(table), table.Columns[position]
	column.Sample, column.Content, column.Quantiles = nil, 0, nil
	column.Forms, column.Splits, column.Codes = nil, nil, nil
	subject.Column = &column
	return subject
}

func allColumns(table *catalog.Table) (columns []catalog.Column) {
	for position := range table.Columns {
		columns = append(columns, *columnSubject(table, position).Column)
	}
	return columns
}

// compare lists what happened between two readings of a table. Before is nil for a new one.
func compare(before, after *catalog.Table, time int64) (events []catalog.PrivateEvent) {
	add := func(kind catalog.EventKind, was, is catalog.Subject, from, to string) {
		events = append(events, catalog.PrivateEvent{
			Event: catalog.Event{Time: time, Kind: kind, Column: is.Name(), From: from, To: to}, Before: was, After: is,
		})
	}
	if before == nil {
		add(catalog.FirstSeen, tableSubject(after), tableSubject(after), "", "")
		return events
	}
	if was, is := tableSubject(before), tableSubject(after); was.Source != is.Source || was.Table != is.Table {
		was.Columns, is.Columns = allColumns(before), allColumns(after)
		add(catalog.TableRenamed, was, is, was.Source+"/"+was.Table, is.Source+"/"+is.Table)
	}
	if change := math.Abs(float64(after.Rows - before.Rows)); change > 0 && change >= RowsJump*float64(before.Rows) {
		add(catalog.RowsJumped, tableSubject(before), tableSubject(after), strconv.FormatInt(before.Rows, 10), strconv.FormatInt(after.Rows, 10))
	}
	origins, dropped := pairColumns(before, after)
	for _, position := range dropped {
		was := columnSubject(before, position)
		add(catalog.ColumnDropped, was, was, string(was.Column.Type), "")
	}
	for position, origin := range origins {
		is := columnSubject(after, position)
		if origin == unpaired {
			add(catalog.ColumnAdded, is, is, "", string(is.Column.Type))
			continue
		}
		was := columnSubject(before, origin)
		if was.Name() != is.Name() {
			add(catalog.ColumnRenamed, was, is, was.Name(), is.Name())
		}
		// Types are found from values, so an empty column has none to speak of.
		if was.Column.Type != is.Column.Type && was.Column.Values > 0 && is.Column.Values > 0 {
			add(catalog.ColumnRetyped, was, is, string(was.Column.Type), string(is.Column.Type))
		}
		from, to := nullPercent(before, origin), nullPercent(after, position)
		if before.Rows > 0 && after.Rows > 0 && max(from-to, to-from) >= NullsJump {
			add(catalog.NullsJumped, was, is, strconv.Itoa(from)+"%", strconv.Itoa(to)+"%")
		}
	}
	return events
}

func nullPercent(table *catalog.Table, position int) int {
	return int(math.Round(100 * float64(table.Columns[position].Nulls) / float64(max(table.Rows, 1))))
}
