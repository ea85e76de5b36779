package spell

import (
	"encoding/binary"
	"strconv"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Date appends the day that lies days after 1970-01-01.
func Date(dst []byte, days int64) []byte {
	at := time.Unix(days*secondsPerDay, 0).UTC()
	year, month, day := at.Date()
	if year < 0 || year > 9999 {
		return at.AppendFormat(dst, time.DateOnly)
	}
	dst = pair(pair(dst, year/100), year%100)
	return pair(append(pair(append(dst, '-'), int(month)), '-'), day)
}

// Timestamp appends the moment that lies ticks of a unit after the start of 1970.
func Timestamp(dst []byte, ticks int64, unit time.Duration) []byte {
	return DayAndTime(dst, 0, ticks, unit)
}

// DayAndTime is Timestamp for ticks that count from the start of a day.
func DayAndTime(dst []byte, days, ticks int64, unit time.Duration) []byte {
	perDay := int64(24 * time.Hour / unit)
	days, ticks = days+ticks/perDay, ticks%perDay
	if ticks < 0 {
		days, ticks = days-1, ticks+perDay
	}
	return Clock(append(Date(dst, days), ' '), ticks, unit)
}

// Clock appends a time of day. Ticks outside the day are appended as a number.
func Clock(dst []byte, ticks int64, unit time.Duration) []byte {
	if ticks < 0 || ticks > int64(24*time.Hour/unit) {
		return strconv.AppendInt(dst, ticks, 10)
	}
	return Duration(dst, ticks, unit)
}

// Duration appends a length of time as a sheet shows it, such as 36:00:00. The unit is at most a second.
func Duration(dst []byte, ticks int64, unit time.Duration) []byte {
	size, perSecond := uint64(ticks), uint64(time.Second/unit)
	if ticks < 0 {
		dst, size = append(dst, '-'), -size
	}
	seconds, nanos := size/perSecond, int64(size%perSecond)*int64(unit)
	if seconds < 10*3600 {
		dst = append(dst, '0')
	}
	dst = strconv.AppendUint(dst, seconds/3600, 10)
	dst = pair(append(pair(append(dst, ':'), int(seconds/60%60)), ':'), int(seconds%60))
	if nanos == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendInt(dst, int64(time.Second)+nanos, 10)
	dst[point] = '.'
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// Interval appends 12 bytes of little-endian months, days and milliseconds as an ISO duration.
func Interval(dst, raw []byte) []byte {
	part := func(i int) int64 { return int64(binary.LittleEndian.Uint32(raw[4*i:])) }
	dst = append(strconv.AppendInt(append(dst, 'P'), part(0), 10), 'M')
	dst = append(strconv.AppendInt(dst, part(1), 10), "DT"...)
	return append(Decimal(dst, part(2), 3), 'S')
}

func pair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }
