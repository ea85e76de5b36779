package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"aurum/agent/wire"
)

// JoinSQL writes each path's statement as a script, in which all else is a comment.
func JoinSQL(to io.Writer, result *wire.Result) error {
	for i, path := range result.Paths {
		var described strings.Builder
		if err := writePath(&described, i+1, path, result.ShortNames); err != nil {
			return err
		}
		comments := strings.Split(strings.Trim(described.String(), "\n"), "\n")
		script := label(i > 0, "\n")
		for _, comment := range append(comments, sqlComments(path.SQL)...) {
			script += "-- " + Escape(comment) + "\n"
		}
		if path.SQL != nil && path.SQL.Statement != "" {
			script += EscapeLines(path.SQL.Statement) + ";\n"
		}
		if _, err := io.WriteString(to, script); err != nil {
			return err
		}
	}
	return nil
}

func sqlComments(sql *wire.JoinSQL) (comments []string) {
	if sql == nil {
		return nil
	}
	if sql.Problem != "" {
		comments = append(comments, "No SQL: "+sql.Problem+".")
	}
	if len(sql.Instead) > 0 {
		comments = append(comments, "Use --sql "+strings.Join(sql.Instead, " or --sql ")+".")
	}
	for _, extract := range sql.Extracts {
		owner := cmp.Or(extract.Contact, "the owner of "+origin(extract.Table))
		comments = append(comments, fmt.Sprintf("Ask %s for %s:", owner, extract.File), "   "+extract.Statement)
	}
	return append(comments, sql.Notes...)
}

// JoinSQLCSV gives each path one row.
func JoinSQLCSV(to io.Writer, result *wire.Result) error {
	file := NewCSV(to, "path", "score", "statement", "notes")
	for i, path := range result.Paths {
		sql := cmp.Or(path.SQL, &wire.JoinSQL{})
		if err := file.Row(Exact(i+1), Exact(path.Score), sql.Statement, strings.Join(sqlComments(sql), "\n")); err != nil {
			return err
		}
	}
	return file.Flush()
}
