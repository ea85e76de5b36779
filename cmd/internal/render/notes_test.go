package render

import (
	"errors"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
)

func TestNotesStayText(t *testing.T) {
	const styled = "=\x1b[2J\u202e\nby forged"
	note := wire.Note{Text: styled, Owner: styled, Tags: []string{styled}, Metadata: map[string]string{styled: styled}, Author: "ann"}
	placed := []wire.PlacedNote{{Kind: "table", On: wire.Place{Table: styled}, Note: note}}
	table := wire.TableSummary{Note: &note}
	var out strings.Builder
	edges := NewEdgeTable(&out)
	err := errors.Join(
		Notes(&out, &wire.Notes{Results: placed}), NotesCSV(&out, &wire.Notes{Results: placed}),
		Tables(&out, &wire.Tables{Results: []wire.TableSummary{table}, SourceNotes: placed}, false),
		Description(&out, &wire.Description{Table: table, SourceNote: &note, Results: []wire.ColumnProfile{{Note: &note}}}),
		edges.Add(client.EdgeItem{Edge: wire.Edge{Note: &note}}), edges.Flush(),
	)
	text := out.String()
	if err != nil || strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, ",=") || !strings.Contains(text, `note: =\x1b[2J`) {
		t.Errorf("%q, %v", text, err)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "by forged") {
			t.Errorf("a text passes for an author: %q", line)
		}
	}
}
