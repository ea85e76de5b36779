package client

import (
	"bytes"
	"cmp"
	"encoding/json"

	"aurum/agent/wire"
)

// maxRemembered bounds each memo of an edgeDecoder.
const maxRemembered = 1 << 16

// edgeDecoder decodes each distinct part of a stream once, since millions of edges share far fewer columns and weights.
type edgeDecoder struct {
	columns memo[wire.Column]
	rests   memo[EdgeItem]
}

func newEdgeDecoder() *edgeDecoder { return &edgeDecoder{memo[wire.Column]{}, memo[EdgeItem]{}} }

func (d *edgeDecoder) decode(line []byte) (EdgeItem, error) {
	// These marks cannot occur inside a JSON string, where every quote is escaped.
	rest, hasFrom := bytes.CutPrefix(line, []byte(`{"from":{`))
	from, rest, hasTo := bytes.Cut(rest, []byte(`},"to":{`))
	to, rest, hasKind := bytes.Cut(rest, []byte(`},"kind":`))
	if !hasFrom || !hasTo || !hasKind {
		var item EdgeItem
		err := json.Unmarshal(line, &item)
		return item, err
	}
	item, err := d.rests.decode(`{"kind":`, rest, "")
	var fromErr, toErr error
	item.From, fromErr = d.columns.decode("{", from, "}")
	item.To, toErr = d.columns.decode("{", to, "}")
	return item, cmp.Or(err, fromErr, toErr)
}

type memo[Value any] map[string]Value

func (m memo[Value]) decode(before string, part []byte, after string) (Value, error) {
	if known, found := m[string(part)]; found {
		return known, nil
	}
	var value Value
	if err := json.Unmarshal([]byte(before+string(part)+after), &value); err != nil {
		return value, err
	}
	if len(m) == maxRemembered {
		clear(m)
	}
	m[string(part)] = value
	return value, nil
}
