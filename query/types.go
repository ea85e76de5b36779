package query

import (
	"aurum/config"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/eval"
	"aurum/query/internal/figure"
	"aurum/query/internal/guest"
	"aurum/query/internal/joins"
	"aurum/query/internal/naming"
	"aurum/query/internal/rank"
	"aurum/query/internal/related"
	"aurum/query/internal/route"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/topic"
	"aurum/query/internal/verify"
)

// What an agent gives an engine.
type (
	Snapshot     = snapshot.Snapshot
	Gap          = snapshot.Gap
	ValueHit     = snapshot.ValueHit
	OverlapHit   = snapshot.OverlapHit
	JoinQuestion = snapshot.JoinQuestion
	JoinCount    = snapshot.JoinCount
	Guest        = guest.Guest
)

// The questions and their answers. Each is described in the package that works it out.
type (
	NameError = naming.NameError

	Options     = eval.Options
	Vocabulary  = eval.Vocabulary
	Primitive   = eval.Primitive
	Ranking     = drs.Ranking
	Result      = eval.Result
	ResultType  = eval.ResultType
	Item        = eval.Item
	Path        = eval.Path
	Explanation = eval.Explanation

	SearchRequest = rank.Request
	MatchKind     = rank.MatchKind
	FoundTable    = rank.Found
	Contribution  = rank.Contribution
	Listing       = rank.Listing
	Filter        = snapshot.Filter
	Topic         = topic.Topic

	Hop        = joins.Hop
	Class      = joins.Class
	Scope      = joins.Scope
	EdgeFilter = joins.Filter

	Verification   = verify.Verification
	Breach         = verify.Breach
	Pair           = joins.Pair
	UncountedError = verify.UncountedError
)

// The constants that callers compare with.
const (
	TablesResult = eval.TablesResult
	PathsResult  = eval.PathsResult
	Guess        = joins.Guess
	Unverified   = verify.Unverified

	MaxHops     = eval.MaxHops
	MaxResults  = eval.MaxResults
	MaxRelated  = related.MaxResults
	MaxRoutes   = route.MaxRoutes
	MaxJoined   = route.MaxTables
	MaxDoubtful = joins.MaxDoubtful
)

// LoadVocabulary reads a configuration's glossary and its file of functions. Its error is a *config.Error.
func LoadVocabulary(settings *config.Config) (Vocabulary, error) {
	return eval.LoadVocabulary(settings)
}

// Primitives lists SRQL's built-in functions.
func Primitives() []Primitive { return eval.Primitives() }

// MatchKinds lists the parts of a table that a search looks in.
func MatchKinds() []MatchKind { return rank.MatchKinds }

// TableKinds lists the kinds of table that a filter can ask for.
func TableKinds() []string { return snapshot.TableKinds() }

// Percent writes a share to the nearest percent, but never as all or none when it is not.
func Percent(share float64) string { return figure.NearestPercent(share) }

// RouteProgram returns the SRQL that asks for the ways to join tables. Bounds that are zero are left out.
func RouteProgram(tables []catalog.TableID, hops, limit int) string {
	return route.Program(tables, hops, limit)
}

// Range is a column's least, greatest and median value, as they are shown.
type Range = figure.Range

// RangeOf writes a column's exact range if its figures have one, or else its rounded one. It reports false without either.
func RangeOf(column *catalog.Column, figures *catalog.Figures) (Range, bool) {
	switch {
	case figures != nil && figures.Min != "":
		return figure.ExactRange(column.Type, figures), true
	case len(column.Quantiles) > 0:
		return figure.RoundedRange(column.Type, column.Quantiles), true
	}
	return Range{}, false
}

// BinText says what one bar of a histogram counts.
func BinText(columnType catalog.Type, bin catalog.Bin, sampled bool) string {
	return figure.Bin(columnType, bin, sampled)
}

// List writes the first few names, and counts the rest.
func List(names []string) string { return figure.List(names) }

// SpellingOf says in words what the forms of a join's pairs do.
func SpellingOf(pairs []Pair) string { return joins.SpellingOf(pairs) }

// Only narrows a property of a Filter to one name. An empty name allows any.
func Only(name string) snapshot.Choice { return snapshot.Only(name) }
