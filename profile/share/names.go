package share

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
)

var (
	emailAddress = regexp.MustCompile(`[\pL\pN_+-]@[\pL\pN-]+\.[\pL\pN]`)
	// longNumber finds seven digits, perhaps grouped as in a phone number or a date, or the start of a UUID.
	longNumber = regexp.MustCompile(`\d(?:[ ./()-]{0,2}\d){6}|(?i:[\da-f]{8}(?:-[\da-f]{4}){3})`)
	anyDigit   = regexp.MustCompile(`\d`)
	anyLetter  = regexp.MustCompile(`\pL`)
)

// looksLikeValue reports whether a column's name may itself be data.
func looksLikeValue(name string) bool {
	return emailAddress.MatchString(name) || longNumber.MatchString(name)
}

// headerIsRow reports whether a column is named like the values below it. All the names are then probably cells.
func headerIsRow(table *catalog.Table) bool {
	return slices.ContainsFunc(table.Columns, func(column catalog.Column) bool {
		if !looksLikeValue(column.Name) {
			return false
		}
		form := anyDigit.ReplaceAllString(anyLetter.ReplaceAllString(column.Name, "A"), "9")
		return slices.ContainsFunc(column.Patterns, func(pattern catalog.Fraction) bool {
			return pattern.Label == form || strings.Contains(form, "@") && emailAddress.MatchString(pattern.Label)
		})
	})
}

// nameByPosition names the shared columns that have no name yet. Columns at the level none are not counted.
func nameByPosition(decisions []Decision) {
	taken := make(map[string]bool, len(decisions))
	for _, d := range decisions {
		taken[d.SharedAs] = true
	}
	position := 0
	for i := range decisions {
		d := &decisions[i]
		if d.Level == config.ShareNone {
			continue
		}
		if position++; d.SharedAs != "" {
			continue
		}
		base := "column_" + strconv.Itoa(position)
		d.SharedAs = base
		for repeat := 2; taken[d.SharedAs]; repeat++ {
			d.SharedAs = base + "_" + strconv.Itoa(repeat)
		}
		taken[d.SharedAs] = true
	}
}
