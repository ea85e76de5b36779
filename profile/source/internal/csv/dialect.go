package csv

import (
	"bytes"
	"slices"
	"strings"

	"aurum/profile/source"
)

const (
	// sniffRows reaches past the longest run of titles.
	sniffRows = 120
	// commonDelimiters are in the order in which they win a tie: the comma is the likeliest to be in a cell.
	commonDelimiters = "\t;|,"
	// rareDelimiters are taken only if no common one fits, and they split every row alike.
	rareDelimiters = "\x01\x1f~^:"
	hiveDelimiter  = 1
	// noDelimiter reads each line as one cell. The text has no zero bytes.
	noDelimiter = 0
	// unusedDelimiter does the same in engines that need some delimiter.
	unusedDelimiter = 0x1e
)

// dialect is how a file marks its cells.
type dialect struct {
	delimiter byte
	quote     byte
	backslash bool // escapes a quote
}

// sampleRow is what a dialect makes of one row that is not empty.
type sampleRow struct {
	width, filled, numbers, words, quoted, spaced int
	stray, afterGap                               bool
	// padded and tight count the cells that follow a separator with a space, and without one.
	padded, tight int
}

// trial is the start of a file as one dialect reads it.
type trial struct {
	dialect
	rows        []sampleRow // from the first that is split, if any is
	titles      int         // rows above those
	width       int         // the commonest above one
	fitting     int         // rows of that width
	split       int
	strays      int
	aligned     bool // runs of spaces separate the cells
	maybeSpaced bool // one column, which spaces would split evenly
}

// chooseDialect takes the dialect that reads the start of a file as the most regular table.
func chooseDialect(head []byte, separator string) trial {
	if lineSize(head) == 0 { // a header longer than the sample
		head = append(slices.Clip(head), '\n')
	}
	if separator == " " {
		return trySpaces(head)
	}
	if separator != "" {
		return tryQuotings(head, separator[0])
	}
	var best trial
	for _, delimiter := range []byte(commonDelimiters) {
		if bytes.IndexByte(head, delimiter) < 0 {
			continue
		}
		if t := tryQuotings(head, delimiter); t.plausible() && t.beats(best) {
			best = t
		}
	}
	if best.width > 0 {
		return best
	}
	for _, delimiter := range []byte(rareDelimiters) {
		if t := tryQuotings(head, delimiter); t.even() && (delimiter != ':' || t.rows[0].numbers+t.rows[0].spaced == 0 && t.rows[0].words <= t.width) {
			return t
		}
	}
	spaced := trySpaces(head)
	if spaced.even() {
		last := spaced.rows[len(spaced.rows)-1]
		if last.numbers == last.filled && (last.filled > 2 || spaced.rows[0].numbers == 0) || last.quoted > 0 || (last.numbers > 0 && (spaced.width > 3 || bytes.Contains(head[:lineSize(head)], []byte("  ")))) {
			return spaced
		}
	}
	single := tryQuotings(head, noDelimiter)
	single.maybeSpaced = spaced.even() && spaced.width > 2
	return single
}

// trySpaces reads single spaces as separators, or else runs of them.
func trySpaces(head []byte) trial {
	single := tryQuotings(head, ' ')
	if single.even() && !bytes.Contains(head[:lineSize(head)], []byte("  ")) {
		return single
	}
	runs := tryQuotings(new(squeezer).squeeze(bytes.Clone(head)), ' ')
	runs.aligned = true
	return runs
}

// tryQuotings prefers standard double quotes. It takes backslashes or single quotes only if they clearly read better.
func tryQuotings(head []byte, delimiter byte) trial {
	best := try(head, dialect{delimiter: delimiter, quote: '"'})
	if bytes.Contains(head, []byte(`\"`)) {
		if t := try(head, dialect{delimiter, '"', true}); t.strays <= best.strays && t.fitting >= best.fitting && t.strays-t.fitting < best.strays-best.fitting {
			best = t
		}
	}
	isQuoted := func(r sampleRow) bool { return r.quoted > 0 }
	if bytes.Contains(head, []byte{delimiter, '\''}) || bytes.HasPrefix(head, []byte("'")) {
		t := try(head, dialect{delimiter: delimiter, quote: '\''})
		named := len(t.rows) > 0 && t.rows[0].quoted == t.rows[0].filled
		mends := t.fitting > best.fitting && t.fitting == len(t.rows)
		if t.strays == 0 && !slices.ContainsFunc(best.rows, isQuoted) && (mends || (named && t.fitting >= best.fitting)) {
			best = t
		}
	}
	return best
}

func try(head []byte, d dialect) trial {
	t, gap := trial{dialect: d}, false
	batch, p := source.Batch{Data: head}, parser{dialect: d, final: len(head) < sniffBytes/2}
	for len(t.rows) < sniffRows {
		p.width = 1
		used := p.parse(&batch, 1)
		if batch.Rows == 0 {
			break
		}
		r := describeRow(&batch, d.quote)
		if r.stray, r.afterGap = p.stray < used, gap; r.filled > 0 {
			t.rows = append(t.rows, r)
		}
		batch.Data, gap = batch.Data[used:], r.filled == 0
	}
	t.titles = max(0, slices.IndexFunc(t.rows, func(r sampleRow) bool { return r.width > 1 }))
	t.rows = t.rows[t.titles:]
	widths := map[int]int{}
	for _, r := range t.rows {
		if r.stray {
			t.strays++
		}
		if r.width == 1 {
			continue
		}
		if r.filled > 1 {
			t.split++
		}
		if widths[r.width]++; widths[r.width] >= t.fitting {
			t.width, t.fitting = r.width, widths[r.width]
		}
	}
	return t
}

func describeRow(batch *source.Batch, quote byte) sampleRow {
	r := sampleRow{width: batch.Width}
	for i, cell := range batch.Cells {
		text := bytes.TrimSpace(batch.Data[cell.Start:cell.End])
		if len(text) == 0 {
			continue
		}
		r.filled, r.words = r.filled+1, r.words+1+bytes.Count(text, []byte(" "))
		if !slices.ContainsFunc(text, func(c byte) bool { return c > '9' }) && strings.IndexByte("0123456789", text[len(text)-1]) >= 0 {
			r.numbers++
		}
		lead := cell.Start
		if cell.Start > 0 && batch.Data[cell.Start-1] == quote {
			r.quoted, lead = r.quoted+1, max(lead, 2)-2
		} else if batch.Data[cell.Start] == ' ' {
			r.spaced++
		}
		if i > 0 && batch.Data[lead] == ' ' {
			r.padded++
		} else if i > 0 {
			r.tight++
		}
	}
	return r
}

// plausible reports whether the delimiter splits a table below titles, and is not just text in a file of one column.
func (t trial) plausible() bool {
	if t.width == 0 || t.titles == 0 {
		return t.width > 0
	}
	first := t.rows[0]
	if t.width == 2 && !first.afterGap && t.delimiter != '\t' && (first.numbers > 0 || first.spaced > 0) {
		return false
	}
	if first.afterGap || (first.numbers == 0 && slices.ContainsFunc(t.rows, func(r sampleRow) bool { return r.numbers > 0 && r.width > 2 })) {
		return 2*t.split >= len(t.rows)
	}
	return 5*t.fitting >= 4*len(t.rows) && t.fitting > min(t.titles, 2)
}

func (t trial) beats(other trial) bool {
	score := func(t trial) int { return t.fitting + 2*t.split - t.strays }
	if other.width == 0 || score(t) != score(other) {
		return other.width == 0 || score(t) > score(other)
	}
	return other.delimiter == '|' && t.width > other.width
}

// padded reports whether a space follows every separator, and so belongs to it. The header may do without.
func (t trial) padded() bool {
	if t.delimiter == ' ' || len(t.rows) < 2 || slices.ContainsFunc(t.rows[1:], func(r sampleRow) bool { return r.tight > 0 }) {
		return false
	}
	return slices.ContainsFunc(t.rows[1:], func(r sampleRow) bool { return r.padded > 0 }) && (t.rows[0].tight == 0 || t.width > 2)
}

// even reports whether there are several rows, all split alike.
func (t trial) even() bool {
	return t.titles == 0 && t.fitting > 1 && t.fitting == len(t.rows) && t.split > 1 && t.strays == 0
}

// tabular reports whether a file that may be anything is a table: its rows are regular, and its first is no sentence.
func (t trial) tabular() bool {
	first := slices.IndexFunc(t.rows, func(r sampleRow) bool { return r.width == t.width && r.filled > 1 })
	if first < 0 || t.fitting < 2 || t.split < 2 || 3*t.fitting < 2*len(t.rows) || t.titles > 2*t.fitting {
		return false
	}
	r := t.rows[first]
	switch t.delimiter {
	case ',':
		return r.words <= 2*r.filled || (r.width > 3 && r.spaced == 0)
	case ' ', ':':
		return r.numbers == 0 || r.numbers == r.filled
	}
	return true
}

// lacksIndexName reports whether the header is R's: quoted, and without a cell above the quoted row names.
func (t trial) lacksIndexName() bool {
	if t.titles > 0 || len(t.rows) < 3 || t.fitting != len(t.rows)-1 {
		return false
	}
	header, next := t.rows[0], t.rows[1]
	return header.width == t.width-1 && header.quoted == header.width && next.filled == t.width && next.quoted > 0
}

// isHeader reports whether the comment line above the rows names their columns.
func (t trial) isHeader(comment []byte) bool {
	own := try(comment, t.dialect)
	if len(t.rows) == 0 || len(own.rows) == 0 {
		return len(t.rows) == 0
	}
	first := t.rows[0]
	if t.titles > 0 || first.afterGap || own.rows[0].width != first.width {
		return false
	}
	return first.numbers > 0 || (first.width > 2 && !slices.ContainsFunc(t.rows, func(r sampleRow) bool { return r.numbers > 0 }))
}
