package config

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Reading settles how a source's files and values are read, where the data leaves a doubt. Empty fields are detected.
type Reading struct {
	Header *bool `mapstructure:"header"`
	// HeaderRows is how many rows name the columns together.
	HeaderRows int    `mapstructure:"header_rows"`
	SkipLines  int    `mapstructure:"skip_lines"` // above the header
	Separator  string `mapstructure:"separator"`
	Encoding   string `mapstructure:"encoding"`
	// Records names the JSON key or XML element that holds the rows.
	Records   string `mapstructure:"records"`
	Decimal   string `mapstructure:"decimal"`
	DateOrder string `mapstructure:"date_order"`
	// Keep lists the kinds of rows that are read as data, though they seem not to be.
	Keep []string `mapstructure:"keep"`
}

// MaxHeaderRows bounds header_rows.
const MaxHeaderRows = 10

// The kinds of rows that are left out of a table, as the setting keep names them.
const (
	Titles    = "titles"
	Comments  = "comments"
	Headers   = "headers" // a repeat of the header, or a line of units or dashes below it
	Totals    = "totals"
	Notes     = "notes"
	Unmatched = "unmatched" // lines of a log that fit no record
)

// Keeps reports whether rows of a kind are read as data.
func (r Reading) Keeps(kind string) bool { return slices.Contains(r.Keep, kind) }

// The values of decimal and date_order.
const (
	DecimalPoint = "point"
	DecimalComma = "comma"
	DayFirst     = "day_first"
	MonthFirst   = "month_first"
)

// The limits on a database, unless its source sets others.
const (
	DefaultMaxConnections   = 2
	DefaultStatementTimeout = 30 * time.Minute
)

// Limits bound the load that reading puts on a source.
type Limits struct {
	MaxConnections   int           `mapstructure:"max_connections"`
	RowsPerSecond    int           `mapstructure:"rows_per_second"` // zero: no limit
	StatementTimeout time.Duration `mapstructure:"statement_timeout"`
	// Hours is the part of the agent's day in which the source may be read, such as 22:00-06:00. Empty is all day.
	Hours string `mapstructure:"hours"`
}

// Connections is how many connections may be open at once.
func (l Limits) Connections() int { return cmp.Or(l.MaxConnections, DefaultMaxConnections) }

// Timeout is how long one statement may run.
func (l Limits) Timeout() time.Duration { return cmp.Or(l.StatementTimeout, DefaultStatementTimeout) }

// OpenAt reports whether the source may be read at a time.
func (l Limits) OpenAt(now time.Time) bool {
	from, until, err := parseHours(l.Hours)
	if err != nil {
		return l.Hours == ""
	}
	minute := now.Hour()*60 + now.Minute()
	if from < until {
		return from <= minute && minute < until
	}
	return from <= minute || minute < until
}

// parseHours returns the two ends as minutes of the day.
func parseHours(hours string) (from, until int, err error) {
	first, second, _ := strings.Cut(hours, "-")
	var minutes [2]int
	for i, text := range []string{first, second} {
		at, err := time.Parse("15:04", strings.Replace(strings.TrimSpace(text), "24:00", "00:00", 1))
		if err != nil {
			return 0, 0, err
		}
		minutes[i] = at.Hour()*60 + at.Minute()
	}
	return minutes[0], minutes[1], nil
}

func (l Limits) validate(key string) error {
	if _, _, err := parseHours(l.Hours); l.Hours != "" && err != nil {
		return keyError(key+".hours", "expected two times of day, such as 22:00-06:00")
	}
	return nil
}

func (r Reading) validate(key string) error {
	if r.Separator != "" && r.Separator != "tab" && (utf8.RuneCountInString(r.Separator) != 1 || r.Separator[0] >= utf8.RuneSelf || strings.ContainsAny(r.Separator, "\"\r\n")) {
		return keyError(key+".separator", "expected one ASCII character other than a quote or a line end, or the word tab")
	}
	if r.HeaderRows > MaxHeaderRows || r.HeaderRows > 0 && r.Header != nil && !*r.Header {
		return keyError(key+".header_rows", "expected a number from 1 to %d, and not `header: false` beside it", MaxHeaderRows)
	}
	for i, kind := range r.Keep {
		if err := cmp.Or(checkGiven(itemKey(key+".keep", i), kind), checkChoice(itemKey(key+".keep", i), kind, Titles, Comments, Headers, Totals, Notes, Unmatched)); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkChoice(key+".decimal", r.Decimal, DecimalPoint, DecimalComma),
		checkChoice(key+".date_order", r.DateOrder, DayFirst, MonthFirst),
	)
}

func checkChoice(key, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return keyError(key, "unknown value; %s", suggest(value, choices))
	}
	return nil
}
