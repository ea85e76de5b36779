package join

import (
	"math"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// Counts from which more matching values, or a longer run of integers, say no more.
const (
	manyMatches = 30
	longRun     = 300
)

// pair is a child whose values lie mostly in a key, with the facts that several signals read.
type pair struct {
	child, key *column
	contained  float64
	matches    float64 // how many distinct values they share
	covered    float64 // the share of the key's values that the child uses
	// ofTable and ofKey are what the child's name says of the key's table and of the key. The stronger is mention.
	ofTable, ofKey mention
	mention
	// byChance says that the key would hold the child's values even if the two were unrelated.
	byChance bool
	// fit is how evenly the child spreads over a key that holds it by chance.
	fit float64
}

func (all facts) pair(child, key uint32, contained lshshard.Weight) *pair {
	p := &pair{child: &all[child], key: &all[key], contained: contained.Float()}
	p.matches = min(p.contained*float64(p.child.Distinct), float64(p.key.Distinct))
	p.covered = p.matches / float64(p.key.Distinct)
	if p.byChance = p.key.domain == counter || p.key.domain == offset; p.byChance {
		p.fit = p.spread()
	}
	p.readNames()
	return p
}

func (p *pair) sameTable() bool { return p.child.table == p.key.table }

func (p *pair) readNames() {
	child, key := p.child, p.key
	p.ofKey = child.label.mentions(key.label, nil, key.tableLabel.subject)
	// TPC-C's s_w_id repeats w_id, though neither has a word.
	if len(key.Name) > len("id") && key.label.phrase == "" && key.label.identifier && !key.label.headFirst &&
		strings.HasSuffix(child.Name, "_"+key.Name) {
		p.ofKey = mention{naming: allOfIt, words: 1}
	}
	switch {
	case !p.sameTable():
		p.ofTable = child.label.mentions(key.tableLabel, child.tableLabel.subject, key.label.subject)
	case key.primary && child.label.kin:
		p.ofTable = mention{naming: inRole}
	case key.primary && !child.key:
		p.ofTable = child.label.mentions(key.tableLabel, nil, nil)
	}
	if child.label.role && !child.label.measure && key.tableLabel.people {
		p.ofTable = stronger(p.ofTable, mention{naming: inRole})
	} else if child.label.superior && p.hierarchy() {
		p.ofTable = stronger(p.ofTable, mention{naming: sameKind})
	}
	p.mention = stronger(p.ofTable, p.ofKey)
}

// names sums up for people how well the names fit.
func (p *pair) names() lshshard.Names {
	switch {
	case p.naming == allOfIt && !p.loose || p.child.Name == p.key.Name:
		return lshshard.NamesAgree
	case p.named():
		return lshshard.NamesAlike
	}
	return lshshard.NamesDiffer
}

// named reports whether the child's name may point at the key.
func (p *pair) named() bool { return p.naming >= sameKind }

// misnamed reports whether the child's name has a meaning, and that is not the key.
func (p *pair) misnamed() bool { return p.child.hasMeaningfulName() && !p.named() }

// ownID reports a child that identifies the rows of its own table, by a name that fits that table no worse than the key's.
func (p *pair) ownID() bool {
	return p.child.key && p.child.own.naming >= sameKind && p.child.own.naming >= p.ofTable.naming
}

// codes reports a child that repeats the text by which another table identifies its rows.
func (p *pair) codes() bool {
	return p.key.domain == textual && p.child.Type == catalog.Text && (p.key.primary || p.key.label.identifier) && p.key.Unique() && !p.child.key
}

// surprise is, in bits, how unlikely it is that the key would hold as many codes of their length by chance.
func (p *pair) surprise() float64 {
	const bitsPerCharacter = 4.5
	return (p.matches - 1) * max(bitsPerCharacter*p.key.length()-math.Log2(float64(p.key.Distinct)), 0)
}

// hierarchy reports a reference within one table that some rows lack, and whose values have two rows each or more.
func (p *pair) hierarchy() bool {
	return p.sameTable() && p.key.primary && p.child.Nulls > 0 && p.child.Values >= 2*p.child.Distinct
}

// spread is 1 for a child whose values lie over the key as a random draw would, and falls fast as they bunch up.
func (p *pair) spread() float64 {
	spread := p.covered
	_, _, childKnown := rangeOf(p.child.Column)
	if low, high, keyKnown := rangeOf(p.key.Column); keyKnown && childKnown {
		gap := 0.0
		for i, quantile := range p.key.Quantiles {
			gap += math.Abs(quantile - p.child.Quantiles[i])
		}
		// Values bunched at one end are off by half the range on average.
		spread = max(spread, 1-2*gap/catalog.QuantileCount/(high-low))
	}
	return spread * spread
}

// drawn compares the key's values that the child uses with how many as many rows would use, drawn at random.
func (p *pair) drawn() float64 {
	return min(p.covered/-math.Expm1(-float64(p.child.Values)/float64(p.key.Distinct)), 1)
}

// gapsAvoided grows from 0 to 1 with the number of the child's values that chance would have put in the key's gaps.
func (p *pair) gapsAvoided() float64 {
	low, high, known := rangeOf(p.key.Column)
	if !known || p.contained < 1 {
		return 0
	}
	// Rounded bounds can overstate the range, so small gaps do not count.
	const roundingSlack = 0.2
	return saturate(p.matches*(1-roundingSlack-float64(p.key.Distinct)/(high-low)), manyMatches)
}

// strays is how many of the child's distinct values the key lacks.
func (p *pair) strays() float64 { return math.Round((1 - p.contained) * float64(p.child.Distinct)) }

// saturate grows with the logarithm of count, from 0 at one to 1 at full.
func saturate(count, full float64) float64 { return min(math.Log(max(count, 1))/math.Log(full), 1) }

func when(condition bool, value float64) float64 {
	if condition {
		return value
	}
	return 0
}

func is(condition bool) float64 { return when(condition, 1) }
