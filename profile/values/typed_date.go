package values

import (
	"bytes"
	"strings"
	"time"
)

const (
	// FirstShortYear starts the century of two-digit years: records hold many more births than plans so far ahead.
	// It is fixed, so that no result depends on the day.
	FirstShortYear = 1940
	// Programs disagree on the century of the two-digit years between these.
	firstDisputedYear, lastDisputedYear = 30, 68
	// A year outside these is as likely part of a code.
	firstLikelyYear, lastLikelyYear = 1700, 2200
	// minNameLetters is the shortest abbreviation of a month or a weekday.
	minNameLetters = 3
)

// date reads text with the month first and with the day first. Most forms leave no choice.
func (r *Reader) date(text []byte) bool {
	first, rest := cutField(skipWeekday(text))
	gap, rest := cutGap(rest)
	second, rest := cutField(rest)
	otherGap, rest := cutGap(rest)
	year, clock := leadingDigits(rest)
	if len(first) == 0 || len(second) == 0 || len(year) == 0 {
		return false
	}
	named := !isDigit(first[0]) || !isDigit(second[0])
	if !named && (gap != otherGap || gap != '/' && gap != '.' && gap != '-') {
		return false
	}
	yearFirst := len(first) == 4 && decimal(first) >= 0
	month, day := first, second
	if yearFirst {
		year, month, day = first, second, year
	} else if !isDigit(second[0]) {
		month, day = second, first
	}
	under, full := &r.readings.Under, fullYear(year)
	r.readings.Disputed = len(year) == 2 && decimal(year) >= firstDisputedYear && decimal(year) <= lastDisputedYear
	under[MonthFirst] = r.under[MonthFirst].typedMoment(full, monthOf(month), dayOf(day, named), clock)
	if named || yearFirst {
		under[DayFirst] = under[MonthFirst]
	} else {
		under[DayFirst] = r.under[DayFirst].typedMoment(full, monthOf(day), dayOf(month, named), clock)
		r.readings.Slashes = gap == '/'
	}
	if !named && len(clock) == 0 {
		versionLike := gap != '/' && len(year) == 2 || gap == '.' && yearFirst
		r.readings.Weak = versionLike && len(month)+len(day) < 4 || full < firstLikelyYear || full > lastLikelyYear
	}
	return r.found()
}

// cutField splits text after its leading letters and digits.
func cutField(text []byte) (field, rest []byte) {
	i := 0
	for i < len(text) && (isDigit(text[i]) || text[i]-'a' < 26) {
		i++
	}
	return text[:i], text[i:]
}

// cutGap takes off what stands between two fields: a punctuation mark, spaces, or both.
func cutGap(text []byte) (gap byte, rest []byte) {
	if len(text) == 0 || strings.IndexByte("/.-, ", text[0]) < 0 {
		return 0, nil
	}
	return text[0], bytes.TrimLeft(text[1:], " ")
}

func abbreviates(field []byte, name string) bool {
	return len(field) >= minNameLetters && len(field) <= len(name) && strings.EqualFold(string(field), name[:len(field)])
}

func skipWeekday(text []byte) []byte {
	if len(text) == 0 || isDigit(text[0]) {
		return text
	}
	field, rest := cutField(text)
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(field, day.String()) {
			return bytes.TrimLeft(rest, "., ")
		}
	}
	return text
}

// monthOf, dayOf and fullYear return -1 for a field that is none.
func monthOf(field []byte) int {
	if len(field) <= 2 {
		return decimal(field)
	}
	for month := time.January; month <= time.December; month++ {
		if abbreviates(field, month.String()) {
			return int(month)
		}
	}
	return -1
}

func dayOf(field []byte, ordinal bool) int {
	digits, suffix := leadingDigits(field)
	switch string(suffix) {
	case "st", "nd", "rd", "th":
		if ordinal {
			field = digits
		}
	}
	if len(field) > 2 {
		return -1
	}
	return decimal(field)
}

func fullYear(digits []byte) int {
	switch len(digits) {
	case 2:
		return FirstShortYear + (decimal(digits)+100-FirstShortYear%100)%100
	case 4:
		return decimal(digits)
	}
	return -1
}

// typedMoment spells a date, and the time that may follow it, in ISO form and reads that.
func (n *Normalizer) typedMoment(year, month, day int, clock []byte) Value {
	if min(year, month, day) < 0 {
		return Value{}
	}
	out := append(n.folded[:0], byte('0'+year/1000), byte('0'+year/100%10), byte('0'+year/10%10), byte('0'+year%10))
	out, ok := appendClock(appendPair(appendPair(out, '-', month), '-', day), clock)
	if n.folded = out; !ok {
		return Value{}
	}
	value, _ := n.moment(out)
	return value
}

// appendClock respells a time such as ", 1:05 pm" on the 24-hour clock. There may be none.
func appendClock(out, clock []byte) ([]byte, bool) {
	if len(clock) == 0 {
		return out, true
	}
	clock = bytes.TrimPrefix(bytes.TrimPrefix(bytes.TrimLeft(clock, ", "), []byte("at ")), []byte("t"))
	digits, rest := leadingDigits(clock)
	if len(digits) == 0 || len(digits) > 2 {
		return out, false
	}
	hour := decimal(digits)
	for i, half := range [...]string{"am", "pm", "a.m.", "p.m."} {
		minutes, zone, found := bytes.Cut(rest, []byte(half))
		if !found {
			continue
		}
		if minutes = bytes.TrimRight(minutes, " "); len(minutes) == 0 {
			minutes = []byte(":00")
		}
		return append(append(appendPair(out, ' ', hour%12+i%2*12), minutes...), zone...), hour >= 1 && hour <= 12
	}
	return append(appendPair(out, ' ', hour), rest...), true
}
