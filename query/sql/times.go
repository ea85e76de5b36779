package sql

import (
	"bytes"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/values"
)

// timeCollation orders dates and timestamps however they are spelt, and so that a date equals its midnight.
const timeCollation = "moment"

const dateBytes = len(time.DateOnly)

// timeReader spells times as cells are spelt. It serves one side of a comparison.
type timeReader struct {
	normalizer values.Normalizer
	reader     values.Reader
	fail       func(error) error
}

// read returns text that is no time as it is.
func (r *timeReader) read(text []byte) (spelt []byte, isTime bool) {
	if len(text) >= dateBytes && text[4] == '-' && text[7] == '-' &&
		(len(text) == dateBytes || len(text) == len(time.DateTime) && text[dateBytes] == ' ' && text[len(text)-3] == ':' && text[len(text)-6] == ':') {
		return text, true
	}
	value := r.normalizer.Normalize(text)
	if readings := r.reader.Read(text, value); readings != nil && readings.Temporal {
		first, second := readings.Under[values.MonthFirst], readings.Under[values.DayFirst]
		if value = first; first.Kind == values.Null {
			value = second
		} else if second.Kind != values.Null && !bytes.Equal(first.Text, second.Text) {
			_ = r.fail(statementErrorf("a date in the statement may have the day or the month first: write it as YYYY-MM-DD"))
		}
	}
	if value.Kind != values.Date && value.Kind != values.Timestamp {
		return text, false
	}
	return value.Text, true
}

func (e *engine) compareTimes() func(a, b []byte) int {
	left, right := timeReader{fail: e.fail}, timeReader{fail: e.fail}
	return func(a, b []byte) int {
		a, _ = left.read(a)
		b, _ = right.read(b)
		if len(a) < dateBytes || len(b) < dateBytes || !bytes.Equal(a[:dateBytes], b[:dateBytes]) {
			return bytes.Compare(a, b)
		}
		return bytes.Compare(clock(a[dateBytes:]), clock(b[dateBytes:]))
	}
}

// clock is the time that follows a date, without the zeros at its end.
func clock(rest []byte) []byte { return bytes.TrimRight(bytes.TrimLeft(rest, " "), "0:.") }

// dateTrunc is date_trunc(unit, time). It gives a date for a day or more, and null for what is no time.
func (e *engine) dateTrunc() sqlite3.ScalarFunction {
	times := timeReader{fail: e.fail}
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		text, isTime := times.read(arguments[1].RawText())
		whole := string(text[:min(len(text), len(time.DateTime))])
		at, err := time.Parse(time.DateTime[:len(whole)], whole)
		layout := time.DateOnly
		switch strings.ToLower(arguments[0].Text()) {
		case "year":
			at = at.AddDate(0, 0, 1-at.YearDay())
		case "quarter":
			at = time.Date(at.Year(), at.Month()-(at.Month()-1)%3, 1, 0, 0, 0, 0, time.UTC)
		case "month":
			at = at.AddDate(0, 0, 1-at.Day())
		case "week":
			at = at.AddDate(0, 0, -int(at.Weekday()+6)%7)
		case "day":
		case "hour":
			at, layout = at.Truncate(time.Hour), time.DateTime
		case "minute":
			at, layout = at.Truncate(time.Minute), time.DateTime
		case "second":
			layout = time.DateTime
		default:
			ctx.ResultError(e.fail(statementErrorf("date_trunc takes 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second', and then a time")))
			return
		}
		if isTime && err == nil {
			ctx.ResultText(at.Format(layout))
		}
	}
}
