package join

import (
	"math"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// Lean is the way that a signal may count. Fitting holds each weight to it, so that no accident of the data
// can make a better name or a better match count against a key.
type Lean int8

// The leans.
const (
	Against Lean = iota - 1
	Either
	For
)

// Signal is one fact that the model weighs.
type Signal struct {
	Name string
	Lean Lean
	// doubt is the reason to give when this is what counts most against a key.
	doubt lshshard.Doubt
}

// signal gives a Signal its value, mostly from 0 to 1.
type signal[T any] struct {
	Signal
	of func(T) float64
}

func pro[T any](name string, of func(T) float64) signal[T] {
	return signal[T]{Signal{name, For, 0}, of}
}

func con[T any](name string, doubt lshshard.Doubt, of func(T) float64) signal[T] {
	return signal[T]{Signal{name, Against, doubt}, of}
}

func either[T any](name string, doubt lshshard.Doubt, of func(T) float64) signal[T] {
	return signal[T]{Signal{name, Either, doubt}, of}
}

// Scales that bring a signal near the range from 0 to 1.
const (
	latePosition = 12
	usualWidth   = 6
	manyBits     = 12
	proseLength  = 13
	someCodes    = 10
)

// pairSignals depend on the two columns and their sources alone, so every site ranks a child's keys alike.
var pairSignals = []signal[*pair]{
	// What containment is worth before anything else is known.
	either("any key", 0, func(*pair) float64 { return 1 }),
	con("key of integers", lshshard.ByChance, func(p *pair) float64 { return is(p.key.Type == catalog.Integer) }),
	con("key is a run of integers", lshshard.ByChance, func(p *pair) float64 { return is(p.byChance) }),
	con("key counts from the start", lshshard.ByChance, func(p *pair) float64 { return is(p.key.domain == counter) }),
	con("key of dates", lshshard.ByChance, func(p *pair) float64 { return is(p.key.domain == calendar) }),
	con("key of dates is no calendar", lshshard.ByChance, func(p *pair) float64 {
		return is(p.key.domain == calendar && p.key.own.naming < inRole && p.key.tableLabel.phrase != "calendar")
	}),
	con("integers in a key of text", lshshard.ByChance, func(p *pair) float64 {
		return is(p.child.Type == catalog.Integer && p.key.domain == textual && (p.child.Dense || !p.named()))
	}),

	// Values.
	con("share of strays", lshshard.Strays, func(p *pair) float64 { return when(p.strays() > 1, math.Sqrt(1-p.contained)) }),
	con("many strays", lshshard.Strays, func(p *pair) float64 { return 4 * max(0.8-p.contained, 0) }),
	con("a stray", lshshard.Strays, func(p *pair) float64 { return is(p.contained < 1) }),
	con("strays, and no name", lshshard.Strays, func(p *pair) float64 { return when(!p.named(), math.Sqrt(1-p.contained)) }),
	con("a stray from a run, and no name", lshshard.Strays, func(p *pair) float64 { return is(p.contained < 1 && p.byChance && !p.named()) }),
	pro("rare values match", func(p *pair) float64 { return when(!p.byChance, saturate(p.matches, manyMatches)) }),
	con("few values", lshshard.FewValues, func(p *pair) float64 { return 1 / max(p.matches, 1) }),
	con("few values, and no name", lshshard.FewValues, func(p *pair) float64 { return when(!p.named(), 1/max(p.matches, 1)) }),
	pro("codes in an identifier", func(p *pair) float64 { return is(p.codes()) }),
	pro("codes in a long list", func(p *pair) float64 { return when(p.codes(), saturate(float64(p.key.Distinct), longRun)) }),
	pro("codes too long for chance", func(p *pair) float64 {
		return when(p.codes() && p.child.Values >= 3*p.child.Distinct, 2*saturate(p.surprise(), manyBits))
	}),
	pro("many codes match", func(p *pair) float64 {
		return is(p.key.domain == textual && p.child.Type == catalog.Text && p.matches >= someCodes && p.key.length() < proseLength)
	}),
	pro("share of the key used", func(p *pair) float64 { return p.covered }),
	pro("all of the key used", func(p *pair) float64 { return is(p.covered == 1 && p.contained == 1) }),
	pro("uses the key as a random draw would", (*pair).drawn),
	pro("spans a run", func(p *pair) float64 { return p.fit }),
	pro("spans a long run", func(p *pair) float64 { return p.fit * saturate(p.matches, longRun) }),
	pro("spans a run, and names say nothing", func(p *pair) float64 { return when(!p.child.hasMeaningfulName(), p.fit) }),
	pro("is all of a long run", func(p *pair) float64 {
		return when(p.byChance && p.covered == 1 && p.contained == 1 && !p.child.key, saturate(p.matches, longRun))
	}),
	pro("avoids the gaps of a run", func(p *pair) float64 { return when(p.byChance, p.gapsAvoided()) }),

	// The key.
	pro("key of text is primary", func(p *pair) float64 { return is(p.key.primary && p.key.domain == textual) }),
	pro("other key is primary", func(p *pair) float64 { return is(p.key.primary && p.key.domain != textual) }),
	pro("key is named for its table", func(p *pair) float64 { return is(p.key.own.naming >= headOfIt) }),
	pro("key's table names its rows", func(p *pair) float64 { return is(p.key.described) }),
	pro("key's table is wide", func(p *pair) float64 { return math.Log(float64(p.key.width)/usualWidth) / 2 }),
	con("key is no identifier", lshshard.WeakKey, func(p *pair) float64 { return is(p.key.secondary) }),
	con("key's table has a better one, and it is no code", lshshard.WeakKey, func(p *pair) float64 {
		return is(p.key.outranked && (p.key.domain != textual || !p.key.label.identifier))
	}),
	con("key is a number beside the primary one", lshshard.WeakKey, func(p *pair) float64 { return is(!p.key.primary && p.key.domain != textual) }),
	con("key is a run late in its table", lshshard.WeakKey, func(p *pair) float64 { return is(p.byChance && p.key.position > 0 && p.key.own.naming < inRole) }),
	con("key has repeats", lshshard.WeakKey, func(p *pair) float64 { return is(!p.key.Unique()) }),
	con("key has nulls", lshshard.WeakKey, func(p *pair) float64 { return is(p.key.Nulls > 0) }),
	con("key is a measure", lshshard.WeakKey, func(p *pair) float64 { return is(p.key.label.measure && p.key.own.naming < inRole) }),
	con("key is prose", lshshard.WeakKey, func(p *pair) float64 { return is(p.key.secondary && p.key.length() >= proseLength) }),
	con("key is a row number", lshshard.WeakKey, func(p *pair) float64 { return when(p.byChance && p.key.nameless && !p.named(), 3) }),
	con("key is named for another table", lshshard.Onward, func(p *pair) float64 { return is(p.key.namesTable) }),

	// The child.
	pro("child is named as a reference", func(p *pair) float64 { return is(p.child.label.refers() && !p.ownID()) }),
	con("child is unique", lshshard.OwnIdentifier, func(p *pair) float64 { return is(p.child.key) }),
	con("child is its table's identifier", lshshard.OwnIdentifier, func(p *pair) float64 { return is(p.ownID()) }),
	con("child is its table's counter", lshshard.OwnIdentifier, func(p *pair) float64 { return is(p.ownID() && p.child.Dense) }),
	con("child counts its rows", lshshard.OwnIdentifier, func(p *pair) float64 { return is(p.child.primary && p.child.Dense && p.naming < inRole) }),
	con("child is a measure", lshshard.Measure, func(p *pair) float64 { return is(p.child.label.measure && p.ofTable.naming < inRole) }),
	con("child is a number late in its table", lshshard.Measure, func(p *pair) float64 {
		return when(p.key.domain != textual && !p.named(), min(float64(p.child.position)/latePosition, 1))
	}),
	pro("child comes first, and repeats", func(p *pair) float64 { return is(p.child.position <= 1 && !p.child.key) }),

	// Within one table.
	either("same table", 0, func(p *pair) float64 { return is(p.sameTable()) }),
	con("same table, and no root", lshshard.ByChance, func(p *pair) float64 { return is(p.sameTable() && p.child.Nulls == 0) }),
	con("same table, and another name for the key", lshshard.OwnIdentifier, func(p *pair) float64 {
		return is(p.sameTable() && p.child.key && !p.child.label.kin && p.covered >= minKeyUniqueness)
	}),
	pro("a tree with one root", func(p *pair) float64 {
		return is(p.sameTable() && p.key.primary && p.child.Nulls == 1 && p.contained == 1 && !p.child.key && !p.child.label.measure)
	}),
	pro("a hierarchy", func(p *pair) float64 { return is(p.hierarchy() && (!p.child.label.role || p.key.tableLabel.people)) }),

	// Names. Each step of naming adds to those before it.
	pro("names share a word", func(p *pair) float64 { return is(p.naming >= aboutIt) }),
	pro("names part of it", func(p *pair) float64 { return is(p.naming >= partOfIt) }),
	pro("names the same kind", func(p *pair) float64 { return is(p.naming >= sameKind) }),
	pro("names its head", func(p *pair) float64 { return is(p.naming >= headOfIt) }),
	pro("names it in a role", func(p *pair) float64 { return is(p.naming >= inRole) }),
	pro("names all of it", func(p *pair) float64 { return is(p.naming >= allOfIt) }),
	pro("names the key's table", func(p *pair) float64 { return is(p.ofTable.naming >= inRole) }),
	pro("names both table and key", func(p *pair) float64 { return is(p.ofTable.naming >= headOfIt && p.ofKey.naming >= inRole) }),
	pro("named as a reference to it", func(p *pair) float64 { return is(p.named() && p.child.label.refers()) }),
	con("name is abbreviated", 0, func(p *pair) float64 { return is(p.named() && p.loose) }),
	either("own table completes the name", 0, func(p *pair) float64 { return is(p.naming >= inRole && p.helped) }),
	con("names only a key that is no identifier", lshshard.WeakKey, func(p *pair) float64 {
		return is(p.named() && p.key.secondary && p.ofTable.naming < inRole)
	}),
	con("few values, named for something else", lshshard.OtherName, func(p *pair) float64 { return is(p.misnamed() && p.matches < someCodes) }),
	con("a number named for something else", lshshard.OtherName, func(p *pair) float64 { return is(p.misnamed() && p.key.domain != textual) }),
	con("a number named as no reference", lshshard.Measure, func(p *pair) float64 {
		return is(p.byChance && p.child.hasMeaningfulName() && !p.child.label.refers() && p.naming < inRole)
	}),
	con("named for another table", lshshard.OtherName, func(p *pair) float64 { return is(p.child.namesTable && p.ofTable.naming < allOfIt) }),
	con("two tables' own identifiers", lshshard.OwnIdentifier, func(p *pair) float64 {
		return is(p.ownID() && p.key.own.naming >= headOfIt && !p.named())
	}),
	pro("the tables are named alike", func(p *pair) float64 {
		return is(!p.sameTable() && p.child.tableLabel.mentions(p.key.tableLabel, nil, nil).naming != unnamed)
	}),
	pro("same module", func(p *pair) float64 {
		return is(p.named() && p.key.tableLabel.module != "" && p.child.tableLabel.module == p.key.tableLabel.module)
	}),
	pro("names a table that its own folder lacks", func(p *pair) float64 {
		return is(p.child.folder != p.key.folder && p.ofTable.naming == allOfIt && p.child.label.refers() && !p.child.namesTable)
	}),
	con("another folder", lshshard.Unlinked, func(p *pair) float64 { return is(p.child.folder != p.key.folder) }),
	con("no text, in another folder", lshshard.Unlinked, func(p *pair) float64 { return is(p.child.folder != p.key.folder && p.key.domain != textual) }),
}
