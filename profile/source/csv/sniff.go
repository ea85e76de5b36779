package csv

import (
	"bytes"
	"errors"
	"slices"

	"aurum/profile/source"
)

// The delimiter is chosen on the start of the file.
const (
	sniffBytes = 64 << 10
	sniffRows  = 50
)

// delimiters has the comma last, so that it loses a tie: it is the likeliest of them to be in a cell.
const delimiters = "\t;|,"

// sniff drops a byte order mark, and finds the delimiter and the line break.
func (r *reader) sniff() error {
	if err := r.fill(); err != nil {
		return err
	}
	head := r.batch.Data
	if mark := []byte("\uFEFF"); bytes.HasPrefix(head, mark) {
		head = slices.Delete(head, 0, len(mark))
		r.batch.Data = head
	}
	firstLine := head
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 {
		firstLine = head[:end]
		if head[end] == '\r' && !bytes.HasPrefix(head[end:], []byte("\r\n")) {
			r.lineBreak = '\r'
		}
	}
	if bytes.IndexByte(firstLine, 0) >= 0 {
		return errors.New("line 1: the file is binary or UTF-16, not UTF-8 text; save it as UTF-8")
	}
	r.parser.delimiter = chooseDelimiter(head)
	return nil
}

// chooseDelimiter takes, of those that split the header, the one that fits the rows best and then gives most columns.
func chooseDelimiter(head []byte) byte {
	if !bytes.ContainsAny(head, "\r\n") { // a header longer than the sample
		head = append(slices.Clip(head), '\n')
	}
	best, bestScore := byte(','), []int(nil)
	for _, delimiter := range []byte(delimiters) {
		if score := scoreDelimiter(head, delimiter); slices.Compare(score, bestScore) > 0 {
			best, bestScore = delimiter, score
		}
	}
	return best
}

// scoreDelimiter returns nil if the delimiter does not split the header, and otherwise criteria in falling importance.
func scoreDelimiter(head []byte, delimiter byte) []int {
	row := source.Batch{Data: head}
	columns, fitting := 0, 0
	for range sniffRows {
		p := parser{delimiter: delimiter}
		used := p.parse(&row, 1)
		if row.Rows == 0 {
			break
		}
		if columns == 0 {
			columns = row.Width
		}
		if columns == 1 {
			return nil
		}
		if row.Width == columns && p.stray >= used {
			fitting++
		}
		row.Data = row.Data[used:]
	}
	if columns == 0 {
		return nil
	}
	return []int{fitting, columns}
}
