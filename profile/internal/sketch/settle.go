package sketch

import (
	"fmt"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
)

// tableEvidence is what a table's columns show of how its numbers, or its dates, are written.
type tableEvidence struct {
	setting outcomes
	proven  outcomes // each convention that is the only one to fit some column
	typed   bool     // some column that people typed may be read under the second convention, and differently
}

// Settle decides how each column is read, once all rows are in. It returns a warning for each that it had to guess.
func (t *Table) Settle(schema []source.Column, reading config.Reading) (warnings []string) {
	numbers := tableEvidence{setting: chosen(reading.Decimal, config.DecimalPoint, config.DecimalComma)}
	dates := tableEvidence{setting: chosen(reading.DateOrder, config.MonthFirst, config.DayFirst)}
	habitsOf := func(c *Column) *tableEvidence {
		if c.evidence.dates {
			return &dates
		}
		return &numbers
	}
	columns := t.Columns(len(schema))
	for i, c := range columns {
		if hint := schema[i].Hint; hint == source.HintNone || hint == source.HintText && !c.keepsText(hint) {
			habitsOf(c).note(&c.evidence)
		}
	}
	for i, c := range columns {
		table := *habitsOf(c)
		if schema[i].Hint == source.HintNumber && !c.evidence.dates {
			table.setting = underFirst
		}
		if c.keepsText(schema[i].Hint) || c.keepsMarks(schema[i].Hint) {
			continue
		}
		var guessed bool
		if c.outcome, guessed = table.decide(&c.evidence); guessed {
			warnings = append(warnings, c.doubt(schema[i].Name))
		}
	}
	return warnings
}

func chosen(setting, first, second string) outcomes {
	switch setting {
	case first:
		return underFirst
	case second:
		return underSecond
	}
	return 0
}

func (h *tableEvidence) note(e *evidence) {
	fitting := e.conventions()
	if fitting != underEither {
		h.proven |= fitting
	}
	h.typed = h.typed || e.typed && e.differs && fitting&underSecond != 0
}

func (h *tableEvidence) decide(e *evidence) (outcome outcomes, guessed bool) {
	fitting := e.conventions()
	switch {
	case fitting&h.setting != 0:
		return h.setting, false
	case fitting == 0 || h.setting != 0 && e.typed: // machine-written numbers stay numbers under any setting
		return asWritten, false
	case fitting != underEither:
		return fitting, false
	case !e.differs:
		return underFirst, false
	case h.proven == underFirst || h.proven == underSecond:
		return h.proven, false
	case e.dates && !e.slashes:
		return underSecond, true
	}
	return underFirst, e.typed || h.typed
}

// doubt words the warning for a column whose outcome is a guess.
func (c *Column) doubt(name string) string {
	const form = "column %q fits %s, and was read with %s; set the source's %s to %s or %s"
	if !c.evidence.dates {
		return fmt.Sprintf(form, name, "both a decimal point and a decimal comma", "a point", "decimal", config.DecimalPoint, config.DecimalComma)
	}
	order := "the month first"
	if c.outcome == underSecond {
		order = "the day first"
	}
	return fmt.Sprintf(form, name, "both day-first and month-first dates", order, "date_order", config.DayFirst, config.MonthFirst)
}

// A column of text was meant to hold numbers or dates if this share of its values are, and it has enough to tell.
const (
	mostlyTyped   = 0.95
	minDoubtedSet = 20
)

// doubtOfType words the warning for a column whose cells left its type or its century open. It quotes no cell.
func (c *Column) doubtOfType(schema source.Column, found catalog.Type) string {
	if found.Temporal() && c.evidence.disputed {
		return fmt.Sprintf("column %q has two-digit years, which were read as %d to %d; write them in full if they are not", schema.Name, values.FirstShortYear, values.FirstShortYear+99)
	}
	if found != catalog.Text || schema.Hint != source.HintNone || !c.evidence.worded || len(c.sample.values) < minDoubtedSet {
		return ""
	}
	var s scratch
	counts := map[string]float64{}
	for _, text := range c.sample.texts() {
		value := s.cell.Normalize(text)
		if readings := s.reader.Read(text, value); readings != nil && !readings.Weak && readings.Mark == values.NoMark {
			value = readings.Under[0]
			if value.Kind == values.Null {
				value = readings.Under[1]
			}
		}
		switch value.Kind {
		case values.Integer, values.Number:
			counts["numbers"]++
		case values.Date, values.Timestamp:
			counts["dates"]++
		default:
		}
	}
	for kind, count := range counts {
		if count >= mostlyTyped*float64(len(c.sample.values)) {
			return fmt.Sprintf("column %q holds %s, but is read as text, because a few of its cells are something else or written another way", schema.Name, kind)
		}
	}
	return ""
}
