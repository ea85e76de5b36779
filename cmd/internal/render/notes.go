package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"aurum/agent/wire"
)

// briefNoteWidth is how much of a note's text fits in a list of tables or edges.
const briefNoteWidth = 60

// Notes lists notes in full.
func Notes(to io.Writer, notes *wire.Notes) error {
	names := Names(notes.ShortNames)
	for i, note := range notes.Results {
		title := label(i > 0, "\n") + note.Kind + " " + Escape(names.place(note.On))
		if note.To != nil {
			title += " to " + Escape(names.place(*note.To))
		}
		title += label(note.InheritedFrom != nil, ", inherited from "+Escape(inheritedFrom(note, names)))
		if err := writeNote(to, title+label(note.Dormant, " (dormant)"), &note.Note); err != nil {
			return err
		}
	}
	return nil
}

// NoteHistory lists the changes of a note.
func NoteHistory(to io.Writer, notes *wire.Notes) error {
	for i, revision := range notes.History {
		removed := joinParts(label(revision.Removed, "the note"), label(revision.RemovedText, "the text"), label(revision.RemovedOwner, "the owner"),
			label(len(revision.Untag) > 0, "the tags "+strings.Join(revision.Untag, ", ")))
		if err := writeNote(to, label(i > 0, "\n")+"version "+revision.Version+label(removed != "", ", which removed "+Escape(removed)), &revision.Note); err != nil {
			return err
		}
	}
	return nil
}

// NoteHistoryCSV lists the changes of a note.
func NoteHistoryCSV(to io.Writer, notes *wire.Notes) error {
	return csvOf(to, notes.History, func(r wire.NoteRevision) []string {
		return []string{
			r.Version, r.Author, r.Site, r.Time.Format(time.RFC3339), r.Text, r.Owner, strings.Join(r.Tags, ", "), strings.Join(metadataOf(&r.Note), "; "),
			strconv.FormatBool(r.Removed), strconv.FormatBool(r.RemovedText), strconv.FormatBool(r.RemovedOwner), strings.Join(r.Untag, ", "),
		}
	}, "version", "author", "author_site", "time", "text", "owner", "tags", "metadata", "removed", "removed_text", "removed_owner", "untag")
}

// NotesCSV lists notes with full names.
func NotesCSV(to io.Writer, notes *wire.Notes) error {
	return csvOf(to, notes.Results, func(n wire.PlacedNote) []string {
		return slices.Concat([]string{n.Kind}, columnCells(wire.Column(n.On)), columnCells(wire.Column(*cmp.Or(n.To, &wire.Place{}))), []string{
			n.Text, n.Owner, strings.Join(n.Tags, ", "), strings.Join(metadataOf(&n.Note), "; "),
			n.Author, n.Site, n.Time.Format(time.RFC3339), strconv.FormatBool(n.Dormant), inheritedFrom(n, nil),
		})
	}, "kind", "site", "source", "table", "column", "to_site", "to_source", "to_table", "to_column",
		"text", "owner", "tags", "metadata", "author", "author_site", "time", "dormant", "inherited_from")
}

// sourceNotes ends a list of tables with a line for each source that has a note.
func sourceNotes(to io.Writer, notes []wire.PlacedNote) error {
	for i, note := range notes {
		line := "source " + note.On.Site + "/" + note.On.Source + ": " + briefNote(&note.Note)
		if _, err := fmt.Fprintln(to, label(i == 0, "\n")+Escape(line)); err != nil {
			return err
		}
	}
	return nil
}

// place gives a name that the command note accepts.
func (n Names) place(p wire.Place) string {
	if p.Table == "" {
		return p.Site + "/" + p.Source
	}
	return n.Table(wire.Column(p).Owner()) + label(p.Column != "", ":"+p.Column)
}

// writeNote writes a title that is already escaped, and a note below it. Without a note it writes nothing.
func writeNote(to io.Writer, title string, note *wire.Note) error {
	if note == nil {
		return nil
	}
	_, err := fmt.Fprintln(to, title+"\n"+gutter+listOf(noteLines(note), "\n"+gutter, Escape))
	return err
}

// noteLines labels every line, so that a text cannot pass for an owner or an author.
func noteLines(note *wire.Note) (lines []string) {
	if note == nil {
		return nil
	}
	lines = labelled("note", note.Text)
	if note.Owner != "" {
		lines = append(lines, "owner: "+note.Owner)
	}
	if len(note.Tags) > 0 {
		lines = append(lines, "tags: "+strings.Join(note.Tags, ", "))
	}
	for _, field := range metadataOf(note) {
		lines = append(lines, "meta: "+field)
	}
	return append(lines, fmt.Sprintf("by %s@%s at %s", note.Author, note.Site, note.Time.Format(time.RFC3339)))
}

func metadataOf(note *wire.Note) (fields []string) {
	for _, key := range slices.Sorted(maps.Keys(note.Metadata)) {
		fields = append(fields, key+"="+note.Metadata[key])
	}
	return fields
}

// briefNote fits a note in one cell. Its metadata shows only if it has no text.
func briefNote(note *wire.Note) string {
	if note == nil {
		return ""
	}
	text := strings.Join(strings.Fields(cmp.Or(note.Text, strings.Join(metadataOf(note), ", "))), " ")
	return joinParts(runewidth.Truncate(text, briefNoteWidth, "…"), label(note.Owner != "", "owner "+note.Owner),
		label(len(note.Tags) > 0, "tags "+strings.Join(note.Tags, ", ")))
}

// joinParts joins the parts that are not empty.
func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
