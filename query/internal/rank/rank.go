// Package rank orders the tables that answer a question in plain words.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"aurum/profile/catalog"
	"aurum/query/internal/naming"
	"aurum/query/internal/search"
	"aurum/query/internal/snapshot"
	"aurum/query/sentence"
)

// Index holds the words of one catalog by table. Each part is built when first needed. It is safe for concurrent use.
type Index struct {
	catalog *catalog.Catalog
	names   *naming.Index
	// The notes have a lexicon of their own, so a new one does not cost indexing every name again.
	named, noted func() *lexicon
	notes        func() map[uint32][]text
	facts        func() *facts
	// homes numbers each table's folder or schema, and counts the tables of each.
	homes    func() (of []uint32, sizes []int)
	meanings *atomic.Pointer[Meanings]
}

// New returns the index of a snapshot.
func New(s *snapshot.Snapshot, names *naming.Index) *Index {
	x := &Index{catalog: s.Catalog, names: names}
	x.named = sync.OnceValue(func() *lexicon { return newLexicon(len(s.Catalog.Tables), x.namesOf) })
	x.homes = sync.OnceValues(x.numberHomes)
	return x.WithNotes(s)
}

// WithNotes returns the index of the same catalog under other notes.
func (x *Index) WithNotes(s *snapshot.Snapshot) *Index {
	next := *x
	next.notes, next.meanings = sync.OnceValue(func() map[uint32][]text { return noteTexts(s) }), &atomic.Pointer[Meanings]{}
	next.facts = sync.OnceValue(func() *facts { return factsOf(s) })
	next.noted = sync.OnceValue(func() *lexicon {
		return newLexicon(len(s.Catalog.Tables), func(table uint32) iter.Seq[text] { return slices.Values(next.notes()[table]) })
	})
	return &next
}

// Prepare builds what the first search would wait for.
func (x *Index) Prepare() {
	x.lexicons()
	x.homes()
	x.facts()
}

func (x *Index) lexicons() []*lexicon { return []*lexicon{x.named(), x.noted()} }

func (x *Index) numberHomes() (of []uint32, sizes []int) {
	numbers := map[catalog.TableID]uint32{}
	for table, t := range x.catalog.Tables {
		home := t.ID
		_, home.Table = ownName(x.names, uint32(table))
		if _, known := numbers[home]; !known {
			numbers[home], sizes = uint32(len(sizes)), append(sizes, 0)
		}
		of = append(of, numbers[home])
		sizes[numbers[home]]++
	}
	return of, sizes
}

// Request is a question, and which of its results are wanted.
type Request struct {
	Text string
	// Kind keeps the tables with a match of that kind, and shows no other match.
	Kind MatchKind
	snapshot.Filter
	// Fold gives a family once, as its best member.
	Fold          bool
	Offset, Limit int

	Glossary search.Glossary
	Model    *sentence.Vectors // nil without one
}

// Results is a page of the tables that match, best first.
type Results struct {
	Tables []Found
	Total  int
	Facets
	// Together lists the tables that join and answer more than the best alone. It is empty if there are none.
	Together []Contribution
	// Unmatched lists the words that no table has.
	Unmatched []string
	Warnings  []string
}

// searcher is the work on one question.
type searcher struct {
	*snapshot.Reader
	index    *Index
	lexicons []*lexicon
	facts    *facts
	request  *Request
	// wanted is the kinds of match that count, and allowed says by traits whether they pass the filter.
	wanted   kinds
	allowed  []bool
	question *question
	clues    []*clue
	// tables lists those that match. Their scores and kinds of match are by table number.
	tables   []uint32
	scores   []float64
	found    []kinds
	noScores []float32 // shared by the clues that no table meets
	warnings []string
}

func (s *searcher) warn(warning string) { s.warnings = append(s.warnings, warning) }

func (s *searcher) newScores() []float32 { return make([]float32, len(s.scores)) }

// Tables answers a question.
func (x *Index) Tables(ctx context.Context, r *snapshot.Reader, request Request) (*Results, error) {
	tables := len(x.catalog.Tables)
	s := &searcher{
		Reader: r, index: x, lexicons: x.lexicons(), facts: x.facts(), wanted: math.MaxUint16, request: &request, question: readQuestion(request.Text),
		scores: make([]float64, tables), found: make([]kinds, tables), noScores: make([]float32, tables),
	}
	if s.allowed = s.passing(request.Filter); request.Kind != "" {
		s.wanted = request.Kind.set()
	}
	if s.clues = cluesOf(s.question); s.question.cut {
		s.warn(fmt.Sprintf("only the first %d words of the question were sought, beside its small ones", MaxWords))
	}
	s.readAll(request.Glossary)
	var alike []near
	if request.Model != nil {
		alike = s.readMeanings(request.Model)
	}
	if err := s.seekCells(ctx); err != nil {
		return nil, err
	}
	s.score(alike)
	together, err := s.lift(ctx)
	if err != nil {
		return nil, err
	}
	results := &Results{Facets: s.facets(), Unmatched: s.lacks(func(c *clue) bool { return c.firstAsked().tables != nil }), Warnings: s.warnings}
	kept := s.kept()
	skipped := min(request.Offset, len(kept))
	results.Total = len(kept)
	for _, table := range s.best(kept, skipped+request.Limit)[skipped:] {
		results.Tables = append(results.Tables, s.explain(table))
	}
	for i, table := range together {
		results.Together = append(results.Together, s.contribution(table, together[:i], together[i+1:]))
	}
	return results, ctx.Err()
}

// score adds up each table's clues.
func (s *searcher) score(alike []near) {
	all := 0.0
	for _, c := range s.clues {
		s.weigh(c)
		for _, table := range c.tables {
			s.scores[table] += float64(c.scores[table])
		}
		if !c.isPair && c.term != "" {
			all += c.weight * c.weight
		}
	}
	if alike != nil {
		// The question as a whole is one more clue, worth more the longer it is.
		whole := &clue{scores: s.newScores()}
		for _, n := range alike {
			table, score := uint32(n.at), meaningWeight*math.Sqrt(all)*s.rarity(1)*(n.likeness-leastTableLikeness)
			whole.scores[table], whole.tables = float32(score), append(whole.tables, table)
			s.scores[table] += score
			s.found[table] |= InMeaning.set()
		}
		s.clues = append(s.clues, whole)
	}
	named := s.index.names.Tables(s.question.text)
	for _, table := range named {
		s.found[table] |= InTableName.set()
	}
	for table, found := range s.found {
		if found != 0 {
			s.tables = append(s.tables, uint32(table))
		}
	}
	s.liftNeighbours()
	for _, table := range named {
		s.scores[table] = namedAsShown*s.scores[table] + math.SmallestNonzeroFloat32
	}
}

// lift raises the tables that join the best ones, and returns those that answer together.
func (s *searcher) lift(ctx context.Context) ([]uint32, error) {
	best := s.best(s.kept(), bestJoined)
	var links []link
	if len(best) > 0 && s.question.asksSeveral() {
		var err error
		if links, err = s.linksOf(ctx, best); err != nil {
			return nil, err
		}
		s.liftJoined(links)
	}
	for _, table := range s.tables {
		s.scores[table] *= worthOf(s.facts.standings[table]) * (1 + mostUsed*s.facts.use[table])
	}
	if links == nil {
		return nil, nil
	}
	slices.SortFunc(best, s.better)
	set, between := s.together(best, links)
	for _, table := range between {
		if s.found[table] == 0 {
			s.tables = append(s.tables, table)
		}
		s.found[table] |= OnRoute.set()
	}
	for _, table := range slices.Concat(set, between) {
		s.scores[table] += togetherShare * (s.scores[set[0]] - s.scores[table])
	}
	if len(set) == 1 {
		return nil, nil
	}
	return set, nil
}

// better orders tables by score, then by standing, then with families last, then as in the catalog.
func (s *searcher) better(a, b uint32) int {
	if order := cmp.Compare(s.scores[b], s.scores[a]); order != 0 {
		return order
	}
	if order := cmp.Compare(s.facts.standings[b], s.facts.standings[a]); order != 0 {
		return order
	}
	if alone := s.facts.families[a] == nil; alone != (s.facts.families[b] == nil) {
		return int(when(alone, -1, 1))
	}
	return cmp.Compare(a, b)
}

// best returns the first tables in order: at least one, and up to count.
func (s *searcher) best(tables []uint32, count int) []uint32 {
	count = max(count, 1)
	best := make([]uint32, 0, min(len(tables), 2*count))
	cut := func() {
		slices.SortFunc(best, s.better)
		best = best[:min(len(best), count)]
	}
	for i, table := range tables {
		// After a cut, the last that was kept rules out most of the rest.
		if i < 2*count || s.better(table, best[count-1]) < 0 {
			if best = append(best, table); len(best) == 2*count {
				cut()
			}
		}
	}
	cut()
	return best
}
