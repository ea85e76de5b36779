// Package rowfile writes rows as CSV, xlsx or Parquet, for the terminal and for downloads.
package rowfile

import (
	"fmt"
	"io"
	"mime"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Format is a kind of file, named by its ending.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	XLSX    Format = "xlsx"
	Parquet Format = "parquet"
)

// Formats lists them all.
var Formats = []Format{CSV, XLSX, Parquet}

var mediaTypes = map[Format]string{
	CSV:     "text/csv",
	XLSX:    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	Parquet: "application/vnd.apache.parquet",
}

// MediaType is the format's name in HTTP.
func (f Format) MediaType() string { return mediaTypes[f] }

// Accepted gives the format that an Accept header prefers, unless it prefers JSON or names none.
func Accepted(header string) (best Format, found bool) {
	most := 0.0
	for offer := range strings.SplitSeq(header, ",") {
		name, options, _ := mime.ParseMediaType(offer) // a garbled offer names nothing
		weight, err := strconv.ParseFloat(options["q"], 64)
		if err != nil {
			weight = 1
		}
		var format Format
		for known, mediaType := range mediaTypes {
			if name == mediaType {
				format = known
			}
		}
		if weight > most && (format != "" || name == "application/json") {
			best, most = format, weight
		}
	}
	return best, best != ""
}

// Writer takes the columns, then the rows. The file is whole only after Flush. The caller always closes it.
type Writer interface {
	Columns([]wire.SQLColumn) error
	// Row takes nil, int64, float64, bool, string or []byte for each column.
	Row([]any) error
	Flush() error
	Close() error
}

// NewWriter starts a file; give it a buffered writer. Rows may wait in tempDir, which is the system's if empty.
func (f Format) NewWriter(to io.Writer, tempDir string) (Writer, error) {
	switch f {
	case CSV:
		return &csvWriter{to: to}, nil
	case XLSX:
		return NewWorkbook(to, nil), nil
	case Parquet:
		return newParquet(to, tempDir)
	}
	return nil, fmt.Errorf("rows cannot be written as %s", f)
}

// LimitError says that the format cannot hold the rows. It quotes no cell.
type LimitError string

func (e LimitError) Error() string { return string(e) }
