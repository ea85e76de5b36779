package csv

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"aurum/config"
)

// sniffBytes is the start of the file on which the dialect is chosen.
const sniffBytes = 64 << 10

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\r\n[:^ascii:]])"?[,;\t ]*[\r\n]`)

// sniff finds the dialect and the line break, and drops the lines that come before the grid.
func (r *reader) sniff(reading config.Reading) (trial, error) {
	if err := r.fillHead(); err != nil {
		return trial{}, err
	}
	head := r.batch.Data
	if isBinary(head) {
		return trial{}, errors.New("the file is not text; if it is, set `encoding`")
	}
	if 2*bytes.Count(head, []byte("\n")) <= bytes.Count(head, []byte("\r")) {
		r.lineBreak = '\r'
	}
	separator, skip := reading.Separator, reading.SkipLines
	if separator == "tab" {
		separator = "\t"
	}
	if named := separatorLine.FindSubmatch(head[:min(len(head), 1<<10)]); named != nil {
		separator, skip = string(named[1]), max(skip, 1)
	}
	if err := r.skipLines(skip); err != nil {
		return trial{}, err
	}
	comments, size := leadingComments(r.batch.Data)
	found := chooseDialect(r.batch.Data[size:], separator)
	if comments > 0 && found.isHeader(lastLine(r.batch.Data[:size])) {
		comments--
	}
	keeps := reading.Keeps(config.Comments)
	if keeps {
		comments = 0
	}
	for i := range comments {
		r.leftOut.Add(config.Comments, func() int { return r.line + i })
	}
	if err := r.skipLines(comments); err != nil {
		return trial{}, err
	}
	r.parser = parser{dialect: found.dialect, width: 1, comments: comments > 0, uncommented: keeps}
	r.maybeSpaced, r.padded = found.maybeSpaced, found.padded()
	if found.aligned {
		s := &squeezer{text: r.text}
		r.text, r.batch.Data = s, s.squeeze(r.batch.Data)
	}
	if found.lacksIndexName() {
		r.batch.Data = slices.Insert(r.batch.Data, 0, found.quote, found.quote, found.delimiter)
	}
	return found, nil
}

// fillHead reads as much as sniffing needs, even if the file is larger than its size said.
func (r *reader) fillHead() error {
	if err := r.fill(); err != nil {
		return err
	}
	r.window = sniffBytes
	return r.fill()
}

// isBinary looks for the marks of zip and Office files, and for more control characters than text has.
func isBinary(head []byte) bool {
	head = head[:min(len(head), 4<<10)]
	controls := 0
	for _, c := range head {
		if c > 1 && c < 0x1a && (c < '\t' || c > '\r') {
			controls++
		}
	}
	return 32*controls > len(head)+32 || bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("ÐÏ\x11à"))
}

// lineSize is the length of the first line with its line break, or zero if that is not all there.
func lineSize(text []byte) int {
	end := bytes.IndexAny(text, "\r\n")
	if end >= 0 && text[end] == '\r' {
		if end+1 == len(text) {
			return 0
		}
		if text[end+1] == '\n' {
			end++
		}
	}
	return end + 1
}

func (r *reader) skipLines(count int) error {
	for count > 0 && len(r.batch.Data) > 0 {
		data, used := r.batch.Data, 0
		for size := lineSize(data); count > 0 && size > 0; size = lineSize(data[used:]) {
			used, count, r.line = used+size, count-1, r.line+1
		}
		if used == 0 {
			used = max(1, len(data)-1)
		}
		r.batch.Data = slices.Delete(data, 0, used)
		if err := r.fill(); err != nil {
			return err
		}
	}
	return nil
}

// leadingComments measures the lines at the start that begin with "# " or "##". The last one may be the header.
func leadingComments(text []byte) (lines, size int) {
	for {
		line := text[size : size+lineSize(text[size:])]
		if len(line) < 2 || line[0] != '#' || !bytes.ContainsAny(line[1:2], " #\r\n") || isNumbered(line[:bytes.IndexAny(line, commonDelimiters+"\r\n")]) {
			return lines, size
		}
		lines, size = lines+1, size+len(line)
	}
}

func lastLine(text []byte) []byte {
	return text[bytes.LastIndexAny(bytes.TrimRight(text, "\r\n"), "\r\n")+1:]
}
