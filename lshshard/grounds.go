package lshshard

import "aurum/profile/names"

// Grounds say why a key has its weight: what the names say, and what counts most against it.
type Grounds uint8

// Names is how well the name of a key's child fits the key.
type Names uint8

// From worst to best.
const (
	NamesDiffer Names = iota
	NamesAlike
	NamesAgree
)

// The likeness of two names from which they agree, and from which they are alike.
const (
	agreeingNames = 0.9
	alikeNames    = 0.5
)

// NamesOf compares two columns' names by their spelling alone.
func NamesOf(child, key string) Names {
	switch likeness := names.Likeness(names.Tokens(child), names.Tokens(key)); {
	case likeness >= agreeingNames:
		return NamesAgree
	case likeness >= alikeNames:
		return NamesAlike
	}
	return NamesDiffer
}

// Doubt is a reason not to believe a key. Its number is stored in snapshots.
type Doubt uint8

// The doubts.
const (
	NoDoubt Doubt = iota
	ByChance
	Strays
	FewValues
	OtherName
	Measure
	OwnIdentifier
	WeakKey
	BetterKey
	Unlinked
	Onward
	CopiedAlong
	DerivedKey
	SameValues
	Overruled
	doubtCount
)

var doubtTexts = [doubtCount]string{
	ByChance:      "such values often match by chance",
	Strays:        "some values find no match",
	FewValues:     "there are too few values to tell",
	OtherName:     "the column is named for something else",
	Measure:       "the column looks like a count or a measure",
	OwnIdentifier: "the column looks like its own table's identifier",
	WeakKey:       "the key may be unique by accident",
	BetterKey:     "another key fits as well or better",
	Unlinked:      "little else links the two sources or folders",
	Onward:        "the key itself refers to another table",
	CopiedAlong:   "another column already joins the two tables",
	DerivedKey:    "the key's table is a copy or a summary",
	SameValues:    "a likelier table holds the same values",
	Overruled:     "a curator's tag prefers another table",
}

func (d Doubt) String() string {
	if d >= doubtCount {
		return ""
	}
	return doubtTexts[d]
}

// StandInShare is the weight of a key that gives way to another, as a share of that one's. It is never believed.
const StandInShare = 0.45

// StandsIn reports whether the key would serve as well as the believed one.
func (d Doubt) StandsIn() bool { return d == DerivedKey || d == SameValues }

const namesBits = 2

// GroundsOf packs the two into a byte.
func GroundsOf(names Names, doubt Doubt) Grounds { return Grounds(doubt)<<namesBits | Grounds(names) }

// Names is how well the child's name fits the key.
func (g Grounds) Names() Names { return Names(g & (1<<namesBits - 1)) }

// Doubt is what counts most against a key that is not nearly certain.
func (g Grounds) Doubt() Doubt { return Doubt(g >> namesBits) }
