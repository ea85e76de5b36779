package values

import (
	"bytes"
	"time"
)

const (
	dateLength    = len("2006-01-02")
	secondsPerDay = 24 * 60 * 60
	maxYear       = 9999
)

// moment spells an ISO date or timestamp in UTC. Midnight is the bare date.
func (n *Normalizer) moment(text []byte) (Value, bool) {
	if len(text) < dateLength || text[4] != '-' || text[7] != '-' {
		return Value{}, false
	}
	year, month, day := decimal(text[:4]), decimal(text[5:7]), decimal(text[8:10])
	if year < 0 || month < 1 || month > 12 || day < 1 {
		return Value{}, false
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if day > 28 && date.Day() != day {
		return Value{}, false
	}
	if len(text) == dateLength {
		return Value{Date, text, float64(date.Unix())}, true
	}
	if text[dateLength] != 't' && text[dateLength] != ' ' {
		return Value{}, false
	}
	seconds, fraction, ok := parseClock(text[dateLength+1:])
	if !ok {
		return Value{}, false
	}
	at := date.Add(time.Duration(seconds) * time.Second)
	out := append(n.spelled[:0], text[:dateLength]...)
	if seconds < 0 || seconds >= secondsPerDay {
		if at.Year() < 0 || at.Year() > maxYear {
			return Value{}, false
		}
		out = at.AppendFormat(out[:0], time.DateOnly)
	}
	kind := Date
	if at.Unix()%secondsPerDay != 0 || len(fraction) > 0 {
		kind = Timestamp
		hour, minute, second := at.Clock()
		out = appendPair(appendPair(appendPair(out, ' ', hour), ':', minute), ':', second)
	}
	if len(fraction) > 0 {
		out = append(append(out, '.'), fraction...)
	}
	n.spelled = out
	return Value{kind, out, float64(at.Unix())}, true
}

func appendPair(out []byte, separator byte, value int) []byte {
	return append(out, separator, byte('0'+value/10), byte('0'+value%10))
}

// parseClock reads hh:mm[:ss[.fraction]][zone] as seconds from midnight in UTC.
func parseClock(text []byte) (seconds int, fraction []byte, ok bool) {
	if len(text) < 5 || text[2] != ':' {
		return 0, nil, false
	}
	hour, minute, second, rest := decimal(text[:2]), decimal(text[3:5]), 0, text[5:]
	if len(rest) >= 3 && rest[0] == ':' {
		second, rest = decimal(rest[1:3]), rest[3:]
		if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
			fraction, rest = leadingDigits(rest[1:])
		}
	}
	offset, ok := parseZone(bytes.TrimPrefix(rest, []byte(" ")))
	if !ok || min(hour, minute, second) < 0 || hour > 23 || minute > 59 || second > 59 {
		return 0, nil, false
	}
	return hour*3600 + minute*60 + second - offset, trimZeros(fraction), true
}

// parseZone reads nothing, a name of UTC, or ±hh[[:]mm[[:]ss]], as seconds east.
func parseZone(text []byte) (offset int, ok bool) {
	switch string(text) {
	case "", "z", "utc", "gmt":
		return 0, true
	}
	sign, rest := text[0], text[1:]
	if sign != '+' && sign != '-' {
		return 0, false
	}
	for unit := 3600; unit > 0 && len(rest) >= 2; unit /= 60 {
		part := decimal(rest[:2])
		if part < 0 || part > 59 {
			return 0, false
		}
		offset += part * unit
		if rest = rest[2:]; len(rest) > 1 && rest[0] == ':' {
			rest = rest[1:]
		}
	}
	ok = len(text) > 1 && len(rest) == 0 && offset < secondsPerDay
	if sign == '-' {
		return -offset, ok
	}
	return offset, ok
}
