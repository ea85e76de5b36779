package logs

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

const (
	quotedText = `(?:[^"\\]|\\.)*`
	program    = ` (?P<host>\S+) (?P<program>[^\s:\[]+)(?:\[(?P<pid>\d+)\])?:(?: |$)`
)

// knownFormats name the fields of the common and combined access logs, and of syslog as its two RFCs and rsyslog write it.
// A dash is no value.
var knownFormats = []*regexp.Regexp{
	regexp.MustCompile(`^(?:(?P<server>\S+) )?(?P<client>\S+) (?P<identity>\S+) (?P<user>\S+) \[(?P<time>[^\]]+)\] ` +
		`"(?:(?P<method>[A-Z]+) (?P<path>(?:[^ "\\]|\\.)+)(?: (?P<protocol>[^ "]+))?|(?P<request>` + quotedText + `))" (?P<status>\d{3}|-) (?P<bytes>\d+|-)` +
		`(?: "(?P<referer>` + quotedText + `)" "(?P<user_agent>` + quotedText + `)")?(?: |$)`),
	regexp.MustCompile(`^<(?P<priority>\d{1,3})>1 (?P<time>\S+) (?P<host>\S+) (?P<program>\S+) (?P<pid>\S+) (?P<message_id>\S+) (?:- ?)?`),
	regexp.MustCompile(`^(?:<(?P<priority>\d{1,3})>)?(?P<time>[A-Z][a-z]{2} +\d\d? ` + clock + `)` + program),
	regexp.MustCompile(`^(?P<time>\d{4}-\d\d-\d\dT` + clock + `[+-]\d\d:?\d\d)` + program),
}

// opener finds the fields of a record's first line. Rest is its free text.
type opener func(line []byte, fields []field) (_ []field, rest []byte, opens bool)

func byPattern(pattern *regexp.Regexp) opener {
	names := pattern.SubexpNames()
	return func(line []byte, fields []field) ([]field, []byte, bool) {
		places := pattern.FindSubmatchIndex(line)
		if places == nil {
			return fields, nil, false
		}
		for i := 1; i < len(names); i++ {
			if places[2*i] < 0 {
				continue
			}
			value := line[places[2*i]:places[2*i+1]]
			if names[i] == "host" && classOf(value) == level {
				return fields, nil, false // an application's own log
			}
			if names[i] == "time" {
				value = spellMoment(value)
			}
			if string(value) != "-" {
				fields = append(fields, field{names[i], value})
			}
		}
		return fields, line[places[1]:], true
	}
}

// logfmt opens a record with a line of two or more pairs. Words between them are its free text.
func logfmt(line []byte, fields []field) (_ []field, rest []byte, opens bool) {
	pairs := 0
	for len(line) > 0 {
		end := bytes.IndexAny(line, "= ")
		if end < 0 || line[end] == ' ' || !isKey(line[:end]) {
			if pairs == 0 {
				return fields, nil, false
			}
			text, after, _ := bytes.Cut(line, []byte(" "))
			rest, line = append(append(rest, text...), ' '), bytes.TrimLeft(after, " ")
			continue
		}
		key := string(line[:end])
		value, after, _ := bytes.Cut(line[end+1:], []byte(" "))
		if t := (tokenizer{line: line, at: end + 1}); len(value) > 0 && value[0] == '"' {
			if closing := t.closing('"'); closing > 0 {
				value, after = unquote(line[end+1:closing+1]), line[closing+1:]
			}
		}
		fields, line, pairs = append(fields, field{key, value}), bytes.TrimLeft(after, " "), pairs+1
	}
	return fields, bytes.TrimSpace(rest), pairs > 1
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') >= 0 {
		if text, err := strconv.Unquote(string(quoted)); err == nil {
			return []byte(strings.ToValidUTF8(text, "\uFFFD"))
		}
	}
	return quoted[1 : len(quoted)-1]
}
