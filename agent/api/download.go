package api

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"

	"aurum/agent/rowfile"
	"aurum/agent/wire"
	"aurum/query/sql"
)

const (
	// MaxDownloadBytes is the size of all the cells of one download, which waits on the agent's disk.
	MaxDownloadBytes = 4 << 30
	// leastCellBytes is what a cell counts for, beside its text.
	leastCellBytes = 8
	// maxResultHeaderBytes keeps wire.ResultHeader within what proxies pass on.
	maxResultHeaderBytes = 3 << 10
)

// sendFile makes the whole file before it sends any, so that a failure is an error and never a shorter file.
func sendFile(out *stream, format rowfile.Format, run func(sql.Sink) (wire.SQLEnd, error)) error {
	file, err := os.CreateTemp(out.tempDir, "aurum-download-")
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }() // the next start removes what is left
	buffered := bufio.NewWriterSize(file, streamChunk)
	writer, err := format.NewWriter(buffered, out.tempDir)
	if err != nil {
		return err
	}
	defer writer.Close()
	sink := &fileSink{writer: writer, room: MaxDownloadBytes}
	end, err := run(sink)
	if sink.refusal != nil {
		return sink.refusal
	} else if err != nil {
		return err
	}
	if err := errors.Join(writer.Flush(), buffered.Flush()); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	name := "result"
	if !end.Complete || end.Truncated {
		name += "-incomplete"
	}
	header := out.to.Header()
	header.Set("Content-Type", format.MediaType())
	header.Set("Content-Length", strconv.FormatInt(size, 10))
	header.Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, name, format))
	header.Set(wire.ResultHeader, resultHeader(end))
	_, _ = io.Copy(out.to, io.NewSectionReader(file, 0, size)) // the length tells the reader of a break
	return nil
}

// resultHeader leaves the lists out if they are too long.
func resultHeader(end wire.SQLEnd) string {
	encode := func(end wire.SQLEnd) string {
		object, _ := json.Marshal(end) // strings and integers always encode
		return url.PathEscape(string(object))
	}
	end.Scans, end.ShortNames = nil, nil
	if text := encode(end); len(text) <= maxResultHeaderBytes {
		return text
	}
	brief := wire.SQLEnd{Answer: wire.Done(), Rows: end.Rows}
	brief.Complete, brief.Truncated = end.Complete, end.Truncated
	brief.Warnings = []string{"this result has more remarks than fit beside a file: run it to read them"}
	return encode(brief)
}

// fileSink is the sql.Sink that fills a file. It keeps a refusal, which an engine may report as a fault of its own.
type fileSink struct {
	writer  rowfile.Writer
	room    int64
	refusal error
}

func (s *fileSink) Columns(columns []sql.Column) error {
	return s.check(s.writer.Columns(sqlColumnsOf(columns)))
}

func (s *fileSink) Row(row []any) error {
	for _, cell := range row {
		s.room -= leastCellBytes
		switch value := cell.(type) {
		case string:
			s.room -= int64(len(value))
		case []byte:
			s.room -= int64(len(value))
		}
	}
	if s.room < 0 {
		return s.check(rowfile.LimitError("a download holds " + sizeText(MaxDownloadBytes) + " of cells: narrow the result, or use aurumctl with -o FILE"))
	}
	return s.check(s.writer.Row(row))
}

func (s *fileSink) check(err error) error {
	if limit, ok := errors.AsType[rowfile.LimitError](err); ok {
		s.refusal = refuse(wire.CodeRefused, "%v", limit)
		return s.refusal
	}
	return err
}
