package keyfit

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/lshshard/join"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// setting is a way in which agents meet a database.
type setting struct {
	name string
	// weight is its part in the fit.
	weight float64
	// opaque replaces every name by random letters, and worn gives keys the orphans and repeats of real data.
	opaque, worn bool
	// sources is how many sources its tables are dealt over, and neighbours how many other databases lie beside it.
	sources, neighbours int
}

var settings = []setting{
	{name: "one database at a time", weight: 1, sources: 1},
	{name: "with orphans and repeated keys", weight: 0.5, worn: true, sources: 1},
	{name: "random letters for all names", weight: 0.7, opaque: true, sources: 1},
	{name: "random letters, orphans and repeats", weight: 0.3, opaque: true, worn: true, sources: 1},
	{name: "each table a source of its own", weight: 0.3, sources: 1 << 20},
	{name: "each dealt over three sources", weight: 0.3, sources: 3},
	{name: "beside three other databases", weight: 0.5, sources: 1, neighbours: 3},
}

// scene is a database in a setting. The first of its databases is the one that is judged.
type scene struct {
	setting
	databases []*database
	cat       *catalog.Catalog
	origins   map[catalog.ColumnID]origin
	trial     *join.Trial
}

// origin is what a scene's column really is.
type origin struct {
	db *database
	id catalog.ColumnID
}

func newScene(ctx context.Context, how setting, databases ...*database) (*scene, error) {
	s := &scene{setting: how, databases: databases, origins: map[catalog.ColumnID]origin{}}
	rng := rand.New(rand.NewPCG(xxh3.HashString(databases[0].name), 1))
	var tables []*catalog.Table
	for d, db := range databases {
		for t, real := range db.tables {
			table := new(*real)
			table.Columns, table.PrimaryKey, table.ForeignKeys = slices.Clone(real.Columns), nil, nil
			table.ID.Source = fmt.Sprint("source", d*how.sources+t%how.sources)
			if how.opaque {
				table.ID.Table = randomName(rng)
			}
			for i := range table.Columns {
				c, id := &table.Columns[i], catalog.ColumnID{TableID: real.ID, Column: real.Columns[i].Name}
				if how.opaque {
					c.Name = randomName(rng)
				}
				if how.worn {
					db.wear(rng, columnOf(id), c)
				}
				s.origins[catalog.ColumnID{TableID: table.ID, Column: c.Name}] = origin{db, id}
			}
			tables = append(tables, table)
		}
	}
	s.cat = catalog.New(tables)
	var err error
	s.trial, err = join.NewTrial(ctx, s.cat, site, s)
	return s, err
}

func randomName(rng *rand.Rand) string {
	const consonants = "bcdfghjklmnpqrstvwxz"
	name := make([]byte, 8)
	for i := range name {
		name[i] = consonants[rng.IntN(len(consonants))]
	}
	return string(name)
}

// wear gives some children values that no key holds, and some keys a few repeats.
func (db *database) wear(rng *rand.Rand, c column, signature *catalog.Column) {
	var refers, referred bool
	for r, verdict := range db.known {
		refers, referred = refers || verdict == right && r.child == c, referred || verdict == right && r.key == c
	}
	luck, share := rng.Float64(), rng.Float64()
	switch {
	case referred && luck < 0.15:
		signature.Values += int64(0.05 * share * float64(signature.Values))
	case refers && !referred && luck < 0.6 && signature.Distinct > 2:
		strays := int64(1) // a placeholder
		if luck < 0.3 {
			strays += int64(0.4 * share * share * share * float64(signature.Distinct))
		}
		signature.Sample = slices.Clone(signature.Sample)
		for range strays {
			signature.Sample = append(signature.Sample, rng.Uint64())
		}
		slices.Sort(signature.Sample)
		signature.Sample = signature.Sample[:min(len(signature.Sample), catalog.SampleSize)]
		signature.Distinct, signature.Values, signature.Content = signature.Distinct+strays, signature.Values+strays, rng.Uint64()
	}
}

// Intersect implements join.KeyIndex.
func (s *scene) Intersect(ctx context.Context, id catalog.ColumnID, hashes []uint64, found func(int)) error {
	return s.origins[id].db.index.Intersect(ctx, s.origins[id].id, hashes, found)
}

func (s *scene) origin(column uint32) origin { return s.origins[s.cat.ColumnID(column)] }

// judge says what is known of a reference. Two columns with the same values may refer either way, and text that
// two databases share, such as names of countries, is a true join that nobody declared.
// In a keyless folder, tables that lie together may be related too.
func (s *scene) judge(child, key uint32) (r reference, v verdict, turned bool) {
	from, to := s.origin(child), s.origin(key)
	r = reference{columnOf(from.id), columnOf(to.id)}
	if from.db != to.db || from.db.keyless {
		r.key.table = to.db.name + "/" + r.key.table
		together := from.db == to.db && role.Folder(from.id.TableID) == role.Folder(to.id.TableID)
		if s.cat.Column(child).Type == catalog.Text || together && !s.cat.Column(key).Dense {
			return r, chained, false
		}
		return r, wrong, false
	}
	back := reference{r.key, r.child}
	if from.db.known[r] == wrong && from.db.known[back] != wrong && s.cat.Column(child).Content == s.cat.Column(key).Content {
		return back, from.db.known[back], true
	}
	return r, from.db.known[r], false
}

// isCopiedAlong reports text from a table that the child's table refers to by another column. It joins truly, and
// only the second round can see that it is not needed.
func (s *scene) isCopiedAlong(child, key uint32) bool {
	from, to := s.origin(child), s.origin(key)
	return from.db == to.db && s.cat.Column(key).Type == catalog.Text && from.db.joined[[2]string{columnOf(from.id).table, columnOf(to.id).table}]
}

// usualKeys is the number of keys of a database whose choices count once. Those of a larger one count less.
const usualKeys = 40

// examples labels the choices of the judged database's columns.
func (s *scene) examples(choices iter.Seq[join.Choice], firstRound bool) (examples []example) {
	db := s.databases[0]
	weight := s.weight * min(math.Sqrt(usualKeys/float64(max(db.keys, 1))), 1)
	for choice := range choices {
		if s.origin(choice.Child).db != db {
			continue
		}
		e, verdicts := example{weight: weight, chosen: -1, certain: db.madeUp}, make([]verdict, len(choice.Keys))
		for i, key := range choice.Keys {
			_, v, turned := s.judge(choice.Child, key)
			if verdicts[i] = v; turned || firstRound && v == wrong && s.isCopiedAlong(choice.Child, key) {
				verdicts[i] = partial
			}
		}
		hasParent := slices.Max(verdicts) >= broken
		for i, v := range verdicts {
			switch {
			case v >= broken && e.chosen < 0:
				e.chosen = len(e.options)
			// Text that truly matches one key is no accident in the others that hold it.
			case v == wrong && (slices.Max(verdicts) == wrong || s.cat.Column(choice.Child).Type != catalog.Text), v <= chained && hasParent:
			default:
				continue
			}
			e.options = append(e.options, sparseOf(choice.Signals[i]))
		}
		if len(e.options) > 0 {
			examples = append(examples, e)
		}
	}
	return examples
}
