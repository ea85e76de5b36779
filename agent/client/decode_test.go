package client

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aurum/agent/wire"
)

func TestDecoderAgreesWithTheLibrary(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`},"to":{`, `},"kind":`, `},`, `"`, `\`, "to", "é"})
	name := rapid.Map(rapid.SliceOfN(pieces, 0, 3), func(parts []string) string { return strings.Join(parts, "") })
	column := rapid.Custom(func(t *rapid.T) wire.Column {
		return wire.Column{Table: name.Draw(t, "table"), Column: name.Draw(t, "column")}
	})
	decoder := newEdgeDecoder()
	rapid.Check(t, func(t *rapid.T) {
		edge := wire.Edge{From: column.Draw(t, "from"), To: column.Draw(t, "to"), Kind: "name", Weight: 0.5, Declared: rapid.Bool().Draw(t, "declared")}
		if rapid.Bool().Draw(t, "composite") {
			edge.Also = []wire.ColumnPair{{From: column.Draw(t, "also from"), To: column.Draw(t, "also to")}}
		}
		line, _ := json.Marshal(edge)
		if item, err := decoder.decode(line); err != nil || !reflect.DeepEqual(item.Edge, edge) {
			t.Fatalf("%s: got %+v, %v", line, item, err)
		}
	})
}
