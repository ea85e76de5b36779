package rank

// field is how BM25F counts the words of one kind of text: their weight, and how far that falls as a table has more
// of them than is usual.
type field struct{ weight, byLength, usual float64 }

func fieldOf(kind MatchKind) field {
	switch kind {
	case InTableName:
		return field{4, 0.75, 2}
	case InTag, InOwner:
		return field{2, 0, 1}
	case InColumnName:
		return field{1, 0.4, 16}
	case InPlace:
		return field{0.5, 0, 1}
	}
	return field{0.7, 0.5, 40}
}

// saturation is the count at which a word is half met.
const saturation = 1.2

// What a part of a question weighs, beside 1 for a word.
const (
	askingWeight = 0.3 // one of askingWords
	markWeight   = 0.3 // a number or a single letter
	pairWeight   = 0.4 // two words that also stand together in a name
	// maxCellWords is the most that a cell of several words weighs.
	maxCellWords = 2
)

// How sure it is that a word stands for another.
const (
	byStem      = 0.8
	bySynonym   = 0.7
	partShare   = 0.7 // half of a run-together word
	byStart     = 0.5
	byTypo      = 0.5
	byShortForm = 0.4
	byInitials  = 0.3
	// byChance is for a start or a short form of a word that the catalog also has as it is.
	byChance = 0.2
)

// What a whole cell is worth, where a table's name is worth about 0.75. A word with a capital or a digit is likelier to
// be a value, and one that some name has is less so.
const (
	properCell, properNamedCell = 0.6, 0.4
	plainCell, namedCell        = 0.3, 0.2
	// fewWords is the length of a question in which any unknown word may well be a value.
	fewWords = 4
	// wordOfCell is the share of that for a word in a longer cell.
	wordOfCell = 0.6
	// keyCell is the share in a column without repeats, whose table is about the thing that others only mention.
	keyCell, minKeyValues = 1.1, 10
)

// With a model. A likeness is 0 for unrelated texts, and 1 for the same.
const (
	// A word is also read as its nearest few, from a least likeness up to that of a synonym.
	meantWords, leastWordLikeness, synonymLikeness = 6, 0.35, 0.65
	// byMeaning is how sure a synonym is, and byMeaningToo the same where the catalog has the word itself.
	byMeaning, byMeaningToo = 0.9, 0.6
	// The tables nearest to the whole question gain by their likeness above the least.
	meantTables, leastTableLikeness, meaningWeight = 50, 0.15, 0.7
)

// How tables lift each other.
const (
	// homeShare is of what the others in a table's folder add to it. It falls in a folder of more than smallHome.
	homeShare, smallHome = 0.4, 10
	// joinShare is of what a joined table adds, if one of the two is among the bestJoined.
	joinShare, bestJoined = 0.3, 20
	// A table answers together with the best if it adds leastGain of that one's score. Two hops away, it counts for detourShare.
	leastGain, detourShare = 0.12, 0.7
	// togetherShare is how far such a table rises towards the best.
	togetherShare = 0.8
)

const (
	// namedAsShown multiplies the score of a table whose name is the whole question.
	namedAsShown = 1.3
	// mostUsed is what the table that most known queries read gains. Others gain by the logarithm of their count.
	mostUsed = 0.3
	// lesserTable multiplies a score for each step by which the table's standing is low.
	lesserTable = 0.7
)
