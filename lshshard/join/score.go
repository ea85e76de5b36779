package join

import (
	"math"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// A pair's score is the log-odds that the child refers to the key: a sum of the terms below. They were set by hand,
// and checked on public databases with declared keys, with and without their names.
const (
	// What containment is worth before anything else is known, by the key's domain.
	textualPrior  = 0.8
	sparsePrior   = -0.5
	offsetPrior   = -1.8
	counterPrior  = -4.7
	calendarPrior = -7.0

	// Values.
	strayCost        = 9.0 // times the square root of the share of the child that the key lacks
	counterStrayCost = 1.5 // more for any stray from a run of integers, where near misses are the rule
	matchesBonus     = 1.5 // for manyMatches values that chance does not explain
	fewMatchesCost   = 3.2 // for one or two values; it falls with the square of their number
	coverageBonus    = 1.5 // times the share of the key that is used
	fitBonus         = 3.0 // for a child that spans a run of integers from end to end
	longFitBonus     = 3.5 // more if the run has longRun values
	exactBonus       = 1.5 // for a child that uses every value of a run, and no other
	gapsBonus        = 2.5 // for a child that avoids all the gaps of a run, manyMatches times
	mixedTypeCost    = 5.0 // integers in a key of text, which holds a few numbers by chance
	namedFitShare    = 0.4 // how much of the fit counts once the name points at the key
	manyMatches      = 30
	longRun          = 300

	// The key.
	primaryBonus     = 1.0
	ownNameBonus     = 0.7 // named after its table
	describedBonus   = 0.8 // its table names its rows, which a link table does not
	secondaryKeyCost = 1.0 // for a secondary key, again if it is outranked, and twice more if it is of integers or repeats
	lateKeyCost      = 1.5 // a run of integers that is not its table's first column
	repeatsCost      = 1.0 // some values repeat
	nullsCost        = 1.0 // some rows have none
	measureKeyCost   = 3.0 // numbers named as a measure, such as a rank
	proseKeyCost     = 2.0 // long text that is no identifier
	proseKeyLength   = 13
	rankKeyCost      = 4.0  // more for a counter named as a measure
	rowNumberCost    = 4.0  // a counter without a name, among columns that have names
	derivedKeyCost   = 1.5  // its table is named as a copy or an extension
	widthBonus       = 0.15 // times the logarithm of its table's width, less that of usualWidth: the origin of a key says most about it
	usualWidth       = 6

	// The child.
	ownIDCost      = 2.5 // named as its own table's identifier
	sequenceCost   = 7.0 // a counter of its own rows, unless its name points at the key
	measureCost    = 3.0
	lateChildCost  = 1.5 // references stand early in a table; reached at latePosition
	latePosition   = 12
	identifierGain = 1.0 // named as an identifier of something else

	// Within one table.
	sameTableCost = 2.0
	oneRootBonus  = 9.0 // every row but one has a value, as in a tree

	// Names.
	roleShare         = 0.6 // a role, such as manager, names a table of people
	superiorShare     = 0.4 // or its own table, if that has the shape of a hierarchy
	nameBonus         = 7.0
	sameNameShare     = 0.8  // naming the key says less than naming its table
	secondaryKeyShare = 0.3  // names say little of a key that is neither primary nor an identifier
	clearName         = 0.25 // from here on, the next costs are waived
	alikeTablesBonus  = 1.5  // the tables are named alike, as order and order_history are
	unnamedCost       = 4.5  // integers: the names have meaning, and the child's is not that of an identifier
	otherNameCost     = 3.0  // both are named as identifiers, of different things
	otherThingCost    = 2.0  // more for a run of integers, if the child's name says what else it holds
	sameDateShare     = 0.4  // two columns named date are seldom a reference, unless one is a calendar's
	wordListCost      = 2.0  // a few words of another name, in a long list of words
	longestCode       = 4    // values up to this length are codes, not words
	sameFolderBonus   = 0.3
)

// score is log-odds in hundredths. Whole numbers give every machine the same order.
type score int32

const scoreUnit = 100

func scoreOf(logOdds float64) score { return score(math.Round(logOdds * scoreUnit)) }

func (s score) logOdds() float64 { return float64(s) / scoreUnit }

// pair is a child whose values lie mostly in a key.
type pair struct {
	child, key *column
	contained  float64
}

func (all facts) pair(child, key uint32, contained lshshard.Weight) pair {
	return pair{&all[child], &all[key], contained.Float()}
}

// score depends on the two columns and their tables alone, so every site ranks a child's keys alike.
func (p pair) score() score {
	named := p.named()
	return scoreOf(p.valueTerms(named) + p.treeTerms() + p.keyTerms() + p.childTerms(named) + p.nameTerms(named))
}

// byChance reports whether the key would hold the child's values even if the two were unrelated.
func (p pair) byChance() bool { return p.key.domain == counter || p.key.domain == offset }

func (p pair) matches() float64 {
	return min(p.contained*float64(p.child.Distinct), float64(p.key.Distinct))
}

func (p pair) covered() float64 { return p.matches() / float64(p.key.Distinct) }

// named is how clearly the child's name points at the key, from 0 to 1.
func (p pair) named() float64 {
	named := sameNameShare * p.child.label.pointsAt(p.key.label)
	if p.key.domain == calendar && p.key.ownName == 0 && p.key.tableLabel.phrase != "calendar" {
		named *= sameDateShare
	}
	if p.child.table != p.key.table || !isKey(p.child.Column) && p.key.primary {
		named = max(named, p.child.label.pointsAt(p.key.tableLabel), when(p.child.label.role && p.key.tableLabel.people, roleShare))
	}
	if p.child.table == p.key.table && p.key.primary && p.child.label.parent {
		named = max(named, sameNameShare)
	}
	if p.child.label.superior && p.hierarchy() {
		named = max(named, superiorShare)
	}
	if p.key.secondary {
		named *= secondaryKeyShare
	}
	return named
}

// hierarchy reports a reference within one table that some rows lack, and whose values have two rows each or more.
func (p pair) hierarchy() bool {
	return p.child.table == p.key.table && p.key.primary && p.child.Nulls > 0 && p.child.Values >= 2*p.child.Distinct
}

func (p pair) valueTerms(named float64) float64 {
	sum := -strayCost * math.Sqrt(1-p.contained)
	if p.byChance() {
		length := saturate(p.matches(), longRun)
		fit := p.fit()*(fitBonus+longFitBonus*length) + when(p.covered() == 1, exactBonus*length) + gapsBonus*p.gapsAvoided()
		sum += fit*(1-(1-namedFitShare)*named) - when(p.contained < 1, counterStrayCost)
	} else {
		few := 2 / max(p.matches(), 2)
		sum += matchesBonus*saturate(p.matches(), manyMatches) - fewMatchesCost*few*few
	}
	sum -= when(p.child.Type == catalog.Integer && p.key.domain == textual, mixedTypeCost*(1-when(!p.child.Dense, named)))
	priors := [...]float64{textual: textualPrior, sparse: sparsePrior, offset: offsetPrior, counter: counterPrior, calendar: calendarPrior}
	return sum + priors[p.key.domain] + coverageBonus*p.covered()
}

// fit is 1 for a child whose values spread over the key as a random draw would, and falls fast as they bunch up.
func (p pair) fit() float64 {
	fit := p.covered()
	_, _, childKnown := rangeOf(p.child.Column)
	if low, high, keyKnown := rangeOf(p.key.Column); keyKnown && childKnown {
		gap := 0.0
		for i, quantile := range p.key.Quantiles {
			gap += math.Abs(quantile - p.child.Quantiles[i])
		}
		// Values bunched at one end are off by half the range on average.
		fit = max(fit, 1-2*gap/float64(len(p.key.Quantiles))/(high-low))
	}
	return fit * fit
}

// gapsAvoided grows from 0 to 1 with the number of the child's values that chance would have put in the key's gaps.
func (p pair) gapsAvoided() float64 {
	low, high, known := rangeOf(p.key.Column)
	if !known || p.contained < 1 {
		return 0
	}
	// Rounded bounds can overstate the range, so small gaps do not count.
	const roundingSlack = 0.2
	return saturate(p.matches()*(1-roundingSlack-float64(p.key.Distinct)/(high-low)), manyMatches)
}

// treeTerms weighs a reference from a table to itself.
func (p pair) treeTerms() float64 {
	if p.child.table != p.key.table {
		return 0
	}
	if p.key.primary && p.child.Nulls == 1 && p.contained == 1 && !isUnique(p.child.Column) && !p.child.label.measure {
		return oneRootBonus
	}
	return -when(p.child.Nulls == 0, sameTableCost)
}

func (p pair) keyTerms() float64 {
	key := p.key
	return -when(key.label.measure && key.domain != textual, measureKeyCost) +
		widthBonus*math.Log(float64(key.width)/usualWidth) - when(key.tableLabel.derived, derivedKeyCost) -
		when(key.label.measure && key.domain == counter && key.ownName == 0, rankKeyCost) +
		when(key.primary, primaryBonus) + ownNameBonus*key.ownName + when(key.described, describedBonus) -
		when(key.secondary, secondaryKeyCost*(1+when(key.outranked, 1)+when(key.domain != textual || !isUnique(key.Column), 2))) -
		when(p.byChance() && key.position > 0, lateKeyCost*(1-key.ownName)) -
		when(!isUnique(key.Column), repeatsCost) - when(key.Nulls > 0, nullsCost) -
		when(key.secondary && key.MeanLength >= proseKeyLength, proseKeyCost)
}

func (p pair) childTerms(named float64) float64 {
	child, sum := p.child, 0.0
	ownID := isKey(child.Column) && child.ownName > 0 && child.ownName >= named
	if ownID {
		sum -= ownIDCost
	} else if child.label.identifier {
		sum += identifierGain
	}
	if p.key.domain == textual {
		return sum
	}
	if child.primary && child.Dense {
		sum -= sequenceCost * (1 - when(!ownID, named) + when(ownID, 1))
	}
	late := min(float64(child.position)/latePosition, 1)
	return sum - when(child.label.measure && named < sameNameShare, measureCost) - (1-named)*lateChildCost*late
}

func (p pair) nameTerms(named float64) float64 {
	child, key := p.child, p.key
	sum := nameBonus*named + when(child.folder == key.folder, sameFolderBonus)
	if child.table != key.table {
		sum += alikeTablesBonus * named * child.tableLabel.mentions(key.tableLabel)
	}
	doubt := max(1-named/clearName, 0)
	switch {
	case key.domain == textual:
		words := child.hasMeaningfulName() && !child.label.identifier && !key.label.identifier && key.MeanLength > longestCode
		sum -= doubt * when(words, wordListCost) * (1 - p.covered()) * (1 - saturate(p.matches(), manyMatches))
	case key.label.identifier || child.hasMeaningfulName():
		refers := child.label.identifier && !child.label.numbered || child.label.role
		sum -= doubt * (when(refers, otherNameCost) + when(!refers, unnamedCost+when(child.hasMeaningfulName() && p.byChance(), otherThingCost)))
	}
	return sum - doubt*when(p.byChance() && key.nameless, rowNumberCost)
}

// saturate grows with the logarithm of count, from 0 at one to 1 at full.
func saturate(count, full float64) float64 { return min(math.Log(max(count, 1))/math.Log(full), 1) }

func when(condition bool, term float64) float64 {
	if condition {
		return term
	}
	return 0
}
