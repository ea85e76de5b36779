package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Disclosure lists what leaves a site, column by column, and sums it up.
func Disclosure(to io.Writer, disclosure *wire.Disclosure) error {
	err := tableOf(to, disclosure.Results, func(c wire.DisclosedColumn) []string {
		return []string{
			c.Source + "/" + c.Table, c.Column.Column, c.Level, label(c.Guessable, "YES"), whatLeaves(c), c.Reason,
		}
	}, Left("TABLE"), Left("COLUMN"), Left("SHARE"), Left("GUESSABLE"), Left("WHAT LEAVES"), Left("REASON"))
	if err != nil {
		return err
	}
	text := label(len(disclosure.Results) > 0, "\n")
	for _, line := range disclosureSummary(disclosure) {
		text += Escape(line) + "\n"
	}
	_, err = io.WriteString(to, text)
	return err
}

// DisclosureCSV lists what leaves a site, with full names.
func DisclosureCSV(to io.Writer, disclosure *wire.Disclosure) error {
	return csvOf(to, disclosure.Results, func(c wire.DisclosedColumn) []string {
		return append(columnCells(c.Column), c.SharedAs, c.Level, c.Reason, whatLeaves(c), Exact(c.Hashes), Exact(c.TermHashes),
			strconv.FormatBool(c.Guessable), strings.Join(c.GuessableWhy, "; "))
	}, "site", "source", "table", "column", "shared_as", "share", "reason", "what_leaves", "hashes", "term_hashes", "guessable", "guessable_why")
}

func whatLeaves(c wire.DisclosedColumn) string {
	var parts []string
	add := func(leaves bool, part string) {
		if leaves {
			parts = append(parts, part)
		}
	}
	add(c.SharedAs != "", "name"+label(c.SharedAs != c.Column.Column, " as "+c.SharedAs))
	add(c.Type != "", "type")
	add(c.Comment != "", "comment")
	add(c.Counts != nil, "counts")
	add(len(c.Quantiles) > 0, "range")
	add(len(c.Shapes) > 0, "shapes")
	add(len(c.Patterns) > 0, "patterns")
	add(c.MeanLength > 0, "length")
	hashes := c.Hashes + c.TermHashes
	add(hashes > 0, Count(hashes)+" hash"+label(hashes != 1, "es"))
	add(len(c.Forms) > 0, Plural(len(c.Forms), "form"))
	add(c.ExactHashes > 0, "on request every value's hash ("+Count(c.ExactHashes)+")")
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func disclosureSummary(d *wire.Disclosure) []string {
	levels, guessable := map[string]int{}, 0
	for _, column := range d.Results {
		levels[column.Level]++
		if column.Guessable {
			guessable++
		}
	}
	verb, search := "would share", "Other sites cannot search its values."
	if d.Federated {
		verb = "shares"
	}
	if d.ValueSearch && levels["signatures"]+levels["exact"] > 0 {
		search = "Other sites can search the values of the columns with signatures."
	}
	lines := []string{
		fmt.Sprintf("Of %s, %s %s the signatures of %s, only the name and type of %s, and nothing of %s.",
			Plural(len(d.Results), "column"), d.Site, verb, Count(levels["signatures"]+levels["exact"]), Count(levels["schema"]), Count(levels["none"])),
		"Guessable: " + Plural(guessable, "column") + "." +
			label(guessable > 0, " A member could recover their values by testing guesses; `share: schema` prevents it."),
		search,
		fmt.Sprintf("It also %s the names of %s, %s and %s, with contacts, row counts and keys.",
			verb, Plural(len(d.Sources), "source"), Plural(len(d.Tables), "table"), Plural(len(d.Problems), "problem")),
	}
	if exact := levels["exact"]; exact > 0 {
		lines = append(lines, fmt.Sprintf("For `verify` it %s the hash of every value of %s, with any member that asks.", verb, Plural(exact, "column")))
	}
	if reduced := len(slices.DeleteFunc(slices.Clone(d.Results), func(c wire.DisclosedColumn) bool { return c.Forms == nil })); reduced > 0 {
		lines = append(lines, fmt.Sprintf("To find keys that are spelled otherwise it %s hashes of reduced forms of %s, which are easier to guess; `forms: false` prevents it.",
			verb, Plural(reduced, "column")))
	}
	tuples := 0
	for _, table := range d.Tables {
		tuples += len(table.Tuples)
	}
	if tuples > 0 {
		lines = append(lines, fmt.Sprintf("To find composite keys it %s hashes of %s of columns, which show what values share a row.",
			verb, Plural(tuples, "combination")))
	}
	for _, use := range d.Uses {
		lines = append(lines, fmt.Sprintf("Of %s it %s the lineage of %s, and how many queries read %s and make %s; never a statement.",
			use.Source, verb, Plural(len(use.Views), "view"), Plural(len(use.Reads), "name"), Plural(len(use.Joins), "join")))
	}
	kept := 0
	for _, entry := range d.Entries {
		if !entry.Shared {
			kept++
		}
	}
	if len(d.Entries) > 0 {
		lines = append(lines, fmt.Sprintf("Of the notes, decisions, requests, counts, renames and views' records, it %s %s, and keeps %s that name something withheld.",
			verb, Count(len(d.Entries)-kept), Count(kept)))
	}
	return append(lines, "--format json lists all of it, and why each column is guessable.")
}
