package parquet

import (
	"bytes"
	"encoding/base64"
	"slices"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go/format"

	"aurum/profile/source/internal/spell"
)

// Parquet has no type for durations. Arrow stores them as integers, and notes their unit in a schema of its own.
// These are the places in that schema's tables, as Arrow's Message.fbs and Schema.fbs order them.
const (
	arrowSchemaKey = "ARROW:schema"

	messageHeader = 2
	schemaFields  = 1
	fieldTypeKind = 2
	fieldType     = 3
	fieldChildren = 5
	durationUnit  = 0

	durationKind = 18
)

var arrowUnits = [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

func markDurations(leaves []*node, properties []property) {
	at := slices.IndexFunc(properties, func(p property) bool { return p.Key == arrowSchemaKey })
	if at < 0 {
		return
	}
	ticks := arrowTicks(properties[at].Value, len(leaves))
	for i, tick := range ticks {
		if tick > 0 && len(ticks) == len(leaves) && leaves[i].Type.V == format.Int64 {
			leaves[i].kind = valueKind{width: 8, tick: tick, spell: func(dst, raw []byte) []byte { return spell.Duration(dst, signed(raw), tick) }}
		}
	}
}

// arrowTicks gives the unit of each leaf of a schema, which is zero if it is no duration. A damaged schema gives none.
func arrowTicks(encoded string, leaves int) (ticks []time.Duration) {
	defer func() {
		if recover() != nil { // the library checks no offset
			ticks = nil
		}
	}()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	data = bytes.TrimPrefix(data, []byte("\xff\xff\xff\xff"))[flatbuffers.SizeUint32:]
	slot := func(t flatbuffers.Table, place int) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(4 + 2*place)))
	}
	tableAt := func(offset flatbuffers.UOffsetT) flatbuffers.Table {
		return flatbuffers.Table{Bytes: data, Pos: offset + flatbuffers.GetUOffsetT(data[offset:])}
	}
	var walk func(parent flatbuffers.Table, place, depth int) int
	walk = func(parent flatbuffers.Table, place, depth int) int {
		list := slot(parent, place)
		if list == 0 || depth > MaxDepth {
			return 0
		}
		for i := 0; i < parent.VectorLen(list) && len(ticks) <= leaves; i++ {
			field := tableAt(parent.Vector(list) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
			if walk(field, fieldChildren, depth+1) > 0 {
				continue
			}
			var tick time.Duration
			if field.GetByteSlot(4+2*fieldTypeKind, 0) == durationKind {
				duration := tableAt(field.Pos + slot(field, fieldType))
				tick = arrowUnits[duration.GetInt16Slot(4+2*durationUnit, 1)]
			}
			ticks = append(ticks, tick)
		}
		return parent.VectorLen(list)
	}
	message := tableAt(0)
	walk(tableAt(message.Pos+slot(message, messageHeader)), schemaFields, 0)
	return ticks
}

// ticks gives the units of the columns of durations.
func (t *table) ticks() (units map[string]time.Duration) {
	for _, leaf := range t.leaves {
		if leaf.kind.tick == 0 {
			continue
		}
		if units == nil {
			units = map[string]time.Duration{}
		}
		for _, column := range leaf.columns {
			units[t.columns[column].Name] = leaf.kind.tick
		}
	}
	return units
}
