package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Notes returns the note on a target, if it has one. The zero target lists every note.
func (c *Client) Notes(ctx context.Context, target wire.NoteTarget) (*wire.Notes, error) {
	parameters := url.Values{}
	if target != (wire.NoteTarget{}) {
		parameters = naming(target)
	}
	return call[wire.Notes](ctx, c, "notes", parameters, nil)
}

// NoteHistory returns the note on a target with all its changes.
func (c *Client) NoteHistory(ctx context.Context, target wire.NoteTarget) (*wire.Notes, error) {
	parameters := naming(target)
	parameters.Set("history", "true")
	return call[wire.Notes](ctx, c, "notes", parameters, nil)
}

func naming(target wire.NoteTarget) url.Values {
	return url.Values{"target": {target.Target}, "to": {target.To}, "source": {strconv.FormatBool(target.Source)}}
}

// ChangeNote sets, changes or removes a note. It needs the role curator.
func (c *Client) ChangeNote(ctx context.Context, change wire.NoteChange) (*wire.Notes, error) {
	return write[wire.Notes](ctx, c, "notes/change", change)
}

// Stranded lists the notes on tables and columns that have gone, with the likely successors.
func (c *Client) Stranded(ctx context.Context) (*wire.Stranded, error) {
	return call[wire.Stranded](ctx, c, "notes/stranded", nil, nil)
}

// Move gives the notes of a table or a column that has gone to its successor. It needs the role curator.
func (c *Client) Move(ctx context.Context, move wire.Move) (*wire.Answer, error) {
	return write[wire.Answer](ctx, c, "notes/move", move)
}
