package json

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
	"aurum/profile/source/internal/spell"
)

// wrappers are the keys under which MongoDB's extended JSON holds a value.
var wrappers = []string{
	"$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal", "$binary", "$uuid", "$timestamp",
	"$regularExpression", "$symbol", "$code", "$undefined",
}

// isCompanion knows the key that follows $binary in the exports of old servers.
func isCompanion(key []byte) bool { return string(key) == "$type" }

// unwrap gives a builder the value under the current key, spelled as the reader of collections does, if that key is a wrapper.
func (p *parser) unwrap(t token, b *nested.Builder) bool {
	if len(p.key) == 0 || p.key[0] != '$' || t == '[' {
		return false
	}
	at := slices.Index(wrappers, string(p.key))
	if at < 0 {
		return false
	}
	p.wrappers |= 1 << at
	wrapper, text, parts := wrappers[at], string(p.text), map[string]string(nil)
	if t == '{' {
		text, parts = "", map[string]string{}
		p.members(func(t token) {
			if len(parts) < len(wrappers) && t.scalar() {
				parts[string(p.key)] = string(p.text)
			}
			p.skip(t)
		})
	}
	switch {
	case t == tokenNull || wrapper == "$undefined":
		b.Null()
	case strings.HasPrefix(wrapper, "$number"):
		b.Number([]byte(text))
	case wrapper == "$date":
		b.Text(p.spellTime(text+parts["$numberLong"], time.Millisecond))
	case wrapper == "$timestamp":
		b.Text(p.spellTime(parts["t"], time.Second))
	case wrapper == "$regularExpression":
		b.Text([]byte("/" + parts["pattern"] + "/" + parts["options"]))
	case wrapper == "$binary":
		const uuidSubtype, uuidBytes = "4", 16
		data, err := base64.StdEncoding.DecodeString(text + parts["base64"])
		if err != nil {
			b.Text([]byte(text + parts["base64"]))
		} else if len(data) == uuidBytes && strings.TrimPrefix(parts["subType"], "0") == uuidSubtype {
			b.Text(spell.UUID(nil, data))
		} else {
			b.Bytes(data)
		}
	default:
		b.Text([]byte(text))
	}
	return true
}

// spellTime takes ticks since 1970, or a time that is text already.
func (p *parser) spellTime(text string, unit time.Duration) []byte {
	if ticks, err := strconv.ParseInt(text, 10, 64); err == nil {
		p.scratch = spell.Timestamp(p.scratch[:0], ticks, unit)
	} else {
		p.scratch = append(p.scratch[:0], text...)
	}
	return p.scratch
}

// traceWrappers lets a share rule on a name such as ssn.$numberLong hold for the column.
func (p *parser) traceWrappers(column *source.Column) {
	for at, wrapper := range wrappers {
		if p.wrappers&(1<<at) != 0 {
			column.Trace(catalog.Provenance{Fields: []string{column.Name + "." + wrapper}})
		}
	}
}
