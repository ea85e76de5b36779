package logs

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"aurum/config"
	"aurum/profile/source"
)

// reader puts lines together into records.
type reader struct {
	structure *structure
	reading   config.Reading
	table     table
	line      int
	fields    []field
	err       error

	open    bool // a record has begun
	used    uint // a bit for each template of the body that it has
	details []byte
	// undecided is a line that belongs to the record if the next is indented, as the head of a stack trace does.
	undecided     []byte
	afterIndented bool

	leftOut source.LeftOut
}

func newReader(ctx context.Context, s *structure, reading config.Reading, emit source.Emit) *reader {
	r := &reader{structure: s, reading: reading, table: table{ctx: ctx, emit: emit, places: map[string]int{}}}
	for _, name := range s.names {
		r.table.place(name)
	}
	return r
}

func (r *reader) take(line []byte) {
	if r.line++; isRule(line) {
		r.settle(false)
		return
	}
	fields, rest, opens := r.structure.open(line, r.fields[:0])
	r.fields = fields
	r.settle(!opens && isIndented(line))
	switch {
	case opens:
		r.begin(fields, rest)
	case !r.open:
		r.unmatched(line, r.line)
	case r.follows(line):
	case isIndented(line) || r.afterIndented:
		r.addDetails(line)
	default:
		r.undecided = append(r.undecided, line...)
	}
	r.afterIndented = !opens && len(r.details) > 0 && isIndented(line)
}

func (r *reader) settle(belongs bool) {
	if len(r.undecided) > 0 && belongs {
		r.addDetails(r.undecided)
	} else if len(r.undecided) > 0 {
		r.unmatched(r.undecided, r.line-1)
	}
	r.undecided = r.undecided[:0]
}

func (r *reader) unmatched(line []byte, number int) {
	if r.reading.Keeps(config.Unmatched) {
		r.begin(nil, line)
		r.end()
	} else {
		r.leftOut.Add(config.Unmatched, func() int { return number })
	}
}

func (r *reader) begin(fields []field, message []byte) {
	r.end()
	r.open, r.used = true, 0
	for _, f := range fields {
		if !r.table.set(f.name, f.value) {
			message = fmt.Appendf(slices.Clip(message), " %s=%s", f.name, f.value)
		}
	}
	r.table.set(messageColumn, bytes.TrimSpace(message))
	if len(r.structure.labels) == 0 {
		return
	}
	eachLabelled(message, func(label []byte, value token, _ bool) {
		if name := r.structure.labels[string(bytes.ToLower(label))]; name != "" {
			r.table.set(name, value.text)
		}
	})
}

// follows reads a line by the first template of the body that fits it, and that the record has not had.
func (r *reader) follows(line []byte) bool {
	for i := range r.structure.body {
		t := &r.structure.body[i]
		if r.used&(1<<i) != 0 {
			continue
		}
		fields, steps, rest := t.match(line, r.fields[:0])
		if r.fields = fields; steps < len(t.steps) || t.tail == "" && len(rest) > 0 {
			continue
		}
		if classOf(rest) == moment {
			rest = spellMoment(rest)
		}
		for _, f := range append(fields, field{t.tail, rest}) {
			r.table.set(f.name, f.value)
		}
		r.used |= 1 << i
		return true
	}
	return false
}

func (r *reader) addDetails(line []byte) {
	if r.details = append(append(r.details, line...), '\n'); len(r.details) > MaxRecordBytes {
		r.err = cmp.Or(r.err, fmt.Errorf("line %d: the record is longer than %d MiB", r.line, MaxRecordBytes>>20))
	}
}

func (r *reader) end() {
	if r.open && r.err == nil {
		r.table.set(detailsColumn, bytes.TrimSpace(r.details))
		r.err = r.table.endRow()
	}
	r.open, r.details = false, r.details[:0]
}

func (r *reader) finish() (source.Schema, error) {
	r.settle(false)
	if r.end(); r.err == nil {
		r.err = r.table.flush()
	}
	if r.err != nil {
		return source.Schema{}, r.err
	}
	schema := source.Schema{Columns: r.table.columns(r.structure.labels), LeftOut: r.leftOut, DoubtfulNames: r.structure.guessed && r.reading.Header == nil}
	if len(r.leftOut) > 0 && r.leftOut[0].Rows > r.table.rows {
		schema.Warnings = []string{"most of its lines fit no record, as its start is unlike the rest; set `keep: [unmatched]` to read them as messages"}
	}
	return schema, nil
}
