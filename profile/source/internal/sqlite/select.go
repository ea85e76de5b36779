package sqlite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/quote"
)

func selectRows(ctx context.Context, file *files.File, table string, selection source.Selection, emit source.Emit) error {
	return read(ctx, file, func(db *database) error {
		names, err := db.column(`SELECT name FROM pragma_table_xinfo(?)`, table)
		if err != nil {
			return err
		}
		for _, name := range selection.Columns {
			if !slices.Contains(names, name) {
				if slices.Contains(names, "") { // it goes by a made-up name
					return source.ErrNoSelect
				}
				return source.ErrNoColumn
			}
		}
		where, arguments := conditions(names, selection.Filters)
		columns := cmp.Or(quote.List(selection.Columns, quote.Name), "1")
		stmt, err := db.prepare("SELECT "+columns+" FROM main."+quote.Name(table)+" WHERE "+where, arguments...)
		if err != nil {
			return err
		}
		defer stmt.Close()
		r := newRowReader(stmt, len(selection.Columns), emit)
		r.selecting = true
		return r.readAll()
	})
}

// conditions lets cells of another storage class than a filter's value pass, since they may match once they are converted.
// Numbers sort before text and text before blobs, so that ranges say this in a way that an index can serve.
func conditions(names []string, filters []source.Filter) (where string, arguments []any) {
	all := []string{"1"}
	for _, filter := range filters {
		if !slices.Contains(names, filter.Column) {
			continue
		}
		name := quote.Name(filter.Column) + " COLLATE BINARY"
		var bounds []string
		for _, bound := range filter.Numbers() {
			bounds, arguments = append(bounds, fmt.Sprintf("%s %s ?", name, bound.Op)), append(arguments, bound.Value)
		}
		if len(bounds) > 0 {
			all = append(all, fmt.Sprintf("(%s OR %s >= '')", strings.Join(bounds, " AND "), name))
		}
		// Only equality, because a database in UTF-16 orders text differently.
		if text, isText := filter.Text(); isText && filter.Op == source.Equal {
			all, arguments = append(all, fmt.Sprintf("(%[1]s = ? OR %[1]s < '' OR %[1]s >= x'')", name)), append(arguments, text)
		}
	}
	return strings.Join(all, " AND "), arguments
}
