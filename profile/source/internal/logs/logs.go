// Package logs reads a log as a table, whose records may span lines.
//
// Access logs, syslog and logfmt are known. For any other, a template of constant text and fields is learned from the
// file's start, after DATAMARAN (Gao, Huang and Parameswaran, 2018), and must cover most of its records.
package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/charset"
)

// Limits on one log.
const (
	MaxRecordBytes = 64 << 20
	// MaxColumns bounds the keys of logfmt. Further pairs go in the message.
	MaxColumns = 1000
	// The structure is learned from so many lines, or bytes.
	SampleLines = 2000
	SampleBytes = 1 << 20
)

// logName matches a log, also once it is rotated.
var logName = regexp.MustCompile(`(?i)(\.log|[_-]log|^syslog|^messages|^secure|^maillog)([.-]\d[\d_-]*)?$`)

// Format returns the format of logs. One whose lines are JSON objects is read by that format.
func Format(reading config.Reading, json files.Format) files.Format {
	read := func(ctx context.Context, file *files.File, selection *source.Selection, emit source.Emit) (source.Schema, error) {
		// A log may grow meanwhile. What it held when it was opened is read.
		content := io.NewSectionReader(file, 0, file.Size)
		if !holdsJSON(content) {
			return scan(ctx, content, reading, selection, emit)
		}
		if selection != nil {
			return source.Schema{}, source.ErrNoSelect
		}
		lines := &files.File{Entry: files.Entry{Name: file.Name + ".jsonl", Size: file.Size}, Reader: section{content}}
		return json.Scan(ctx, lines, "", files.ScanOptions{}, emit)
	}
	return files.Format{
		Named: func(name string) bool { return logName.MatchString(path.Base(name)) }, Isolated: true,
		Scan: func(ctx context.Context, file *files.File, _ string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return read(ctx, file, nil, emit)
		},
		Select: func(ctx context.Context, file *files.File, _ string, selection source.Selection, emit source.Emit) error {
			_, err := read(ctx, file, &selection, emit)
			return err
		},
	}
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

func holdsJSON(content io.ReaderAt) bool {
	head := make([]byte, 4<<10)
	n, _ := content.ReadAt(head, 0) // the scan reports a failure
	for line := range bytes.Lines(bytes.TrimPrefix(head[:n], []byte("\uFEFF"))) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '{' {
			return false
		}
	}
	return bytes.Contains(head, []byte(`":`))
}

func scan(ctx context.Context, content io.Reader, reading config.Reading, selection *source.Selection, emit source.Emit) (source.Schema, error) {
	text, err := charset.Decode(files.Cancellable(ctx, content), reading.Encoding)
	if err != nil {
		return source.Schema{}, err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 0, 64<<10), MaxRecordBytes)
	var sample [][]byte
	for size := 0; len(sample) < SampleLines && size < SampleBytes && lines.Scan(); size += len(lines.Bytes()) {
		sample = append(sample, bytes.Clone(plain(lines.Bytes())))
	}
	if len(sample) == 0 && lines.Err() == nil && selection == nil {
		return source.Schema{}, nil
	}
	if isBinary(sample) {
		return source.Schema{}, errors.New("the log is not text; exclude it, or set `encoding`")
	}
	r := newReader(ctx, learn(sample), reading, emit)
	if err := r.table.choose(selection, r.structure.openEnded); err != nil {
		return source.Schema{}, err
	}
	for i := 0; i < len(sample) && r.err == nil; i++ {
		r.take(sample[i])
	}
	for r.err == nil && lines.Scan() {
		r.take(plain(lines.Bytes()))
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return source.Schema{}, fmt.Errorf("line %d is longer than %d MiB", r.line+1, MaxRecordBytes>>20)
	} else if err != nil {
		return source.Schema{}, err
	}
	schema, err := r.finish()
	schema.Warnings, schema.Layout.Peculiar = append(schema.Warnings, text.Warnings()...), "it is a log"
	return schema, err
}

var colours = regexp.MustCompile(`\x1b\[[\d;]*m`)

// plain drops a terminal's colours, the zero bytes that a rotation leaves, and the spaces that end a line.
func plain(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = colours.ReplaceAll(line, nil)
	}
	return bytes.TrimRight(bytes.TrimLeft(line, "\x00"), " \t\r\x1a")
}

func isBinary(sample [][]byte) bool {
	controls, size := 0, 0
	for _, line := range sample {
		size += len(line)
		for _, c := range line {
			if c < '\t' {
				controls++
			}
		}
	}
	return 20*controls > size+20
}
