package joinsql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source/quote"
)

const (
	readCSV     = "read_csv"
	readJSON    = "read_json"
	readParquet = "read_parquet"
	// everyRow keeps DuckDB from fixing a column's type by its first rows, and failing on a later one.
	everyRow = "sample_size = -1"
)

// readers gives DuckDB's function for each type of file that it reads.
var readers = map[filetype.Type]string{
	filetype.CSV: readCSV, filetype.Text: readCSV, filetype.JSON: readJSON, filetype.JSONLines: readJSON, filetype.Parquet: readParquet,
}

var globMarks = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func isFile(name string) bool { return filetype.Of(name) != filetype.Unknown }

// Ending returns the end of a data file's name, such as .csv.gz, or nothing for a file of another kind.
func Ending(name string) string {
	if !isFile(name) {
		return ""
	}
	plain, _ := filetype.CutCompression(name)
	stem, _ := filetype.Cut(plain)
	return name[len(stem):]
}

func inDuckDB(table Table, columns []string) (relation, note string, err error) {
	switch table.Kind {
	case InFiles:
	case OfAnotherSite:
		return "", "", fmt.Errorf("DuckDB reads this site's files, and %s is at another site", table.ID)
	default:
		return "", "", fmt.Errorf("DuckDB reads files, and %s is a database", table.Source())
	}
	pattern, name := globMarks.Replace(table.File), cmp.Or(table.PartEnding, table.File)
	plain, _ := filetype.CutCompression(name)
	reader, packing := readers[filetype.Of(name)], name[len(plain):]
	if reader == "" || table.Inside != "" || packing != "" && (reader == readParquet || packing != ".gz" && packing != ".zst") {
		return "", "", fmt.Errorf("DuckDB's own readers take CSV, JSON and Parquet files, the first two also as .gz or .zst, and %s is none of these", table.ID)
	}
	arguments := []string{quote.Text(pattern)}
	if table.PartEnding != "" {
		arguments = []string{quote.Text(pattern + "/**/*" + table.PartEnding), "union_by_name = true"}
	}
	switch reader {
	case readCSV:
		arguments = append(append(arguments, csvOptions(table.Reading)...), everyRow)
	case readJSON:
		arguments = append(arguments, everyRow)
	}
	relation = reader + "(" + strings.Join(arguments, ", ") + ")"
	if reader != readCSV && slices.ContainsFunc(columns, func(column string) bool { return strings.Contains(column, ".") }) {
		// This names a nested field as Aurum does, and leaves alone a name that has a dot of its own.
		relation = `(SELECT unnest("row", recursive := true, keep_parent_names := true) FROM ` + relation + ` AS "row")`
	}
	if strings.HasPrefix(table.File, "s3://") {
		note = "DuckDB needs its httpfs extension, and credentials for " + table.Source() + "."
	}
	return relation, note, nil
}

func csvOptions(reading config.Reading) (options []string) {
	if reading.Header != nil {
		options = append(options, fmt.Sprint("header = ", *reading.Header))
	}
	if reading.SkipLines > 0 {
		options = append(options, fmt.Sprint("skip = ", reading.SkipLines))
	}
	if reading.Separator != "" {
		options = append(options, "delim = "+quote.Text(strings.Replace(reading.Separator, "tab", `\t`, 1)))
	}
	if reading.Decimal == config.DecimalComma {
		options = append(options, "decimal_separator = ','")
	}
	return options
}
