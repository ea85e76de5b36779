// Package verify replaces the estimates behind edges by exact counts, and finds where the data breaks a key.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/join"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// MaxVerified is how many edges one verification takes on.
const MaxVerified = 1_000_000

// UncountedError is why a site gave no figure. Away means that it will give none at all for now.
type UncountedError struct {
	Site, Reason string
	Away         bool
}

func (u *UncountedError) Error() string { return u.Reason }

// Outcome is what verifying did to an edge.
type Outcome string

// The outcomes.
const (
	Confirmed  Outcome = "confirmed"
	Corrected  Outcome = "corrected"
	Dropped    Outcome = "dropped"
	Found      Outcome = "found"
	Unverified Outcome = "unverified"
)

// Check is one verified edge. Its figures are Jaccard, or for a join the share of From's values that To holds.
type Check struct {
	From, To        catalog.ColumnID
	Kind            lshshard.Kind
	Outcome         Outcome
	Estimate, Exact lshshard.Weight
	Shared          int64
	Reason          string // why it is unverified
}

// Breach is where the data falls short of a key: Count of the column's Of distinct values are not in Key or,
// without a Key, Count of its Of values repeat an earlier one.
type Breach struct {
	Column    catalog.ColumnID
	Key       *catalog.ColumnID
	Count, Of int64
	// Forms are those under which the two were compared.
	Forms form.Pair
	// Header and Examples are rows, which only the column's own site fills in.
	Header   []string
	Examples []profile.Example
}

// Verification is what Run learned.
type Verification struct {
	// Confirmed counts the edges whose estimate was right. Checks lists the others.
	Confirmed int
	Checks    []Check
	Breaches  []Breach
	// Entries hold the figures that the knowledge base lacks. Equal figures have equal ids.
	Entries   []knowledge.Entry
	Gaps      []snapshot.Gap
	Warnings  []string
	Truncated bool
}

// verifier is the state of one Run.
type verifier struct {
	*snapshot.Reader
	Verification
	counts   map[[2]catalog.ColumnID]int64
	refusals map[catalog.ColumnID]*UncountedError // of columns whose hashes were asked for
	away     map[string]*UncountedError
	keys     map[lshshard.Node]bool // that a believed foreign key refers to
	decided  decidedJoins
	changed  []counted
}

var errEnoughEdges = errors.New("enough edges")

// Run counts the values behind the snapshot's jaccard, overlap and pkfk edges: all of them, or those of the
// table with this number, for which it also looks for missed ones. The snapshot must have no overlay.
func Run(ctx context.Context, s *snapshot.Snapshot, table *uint32) (*Verification, error) {
	v := &verifier{
		Reader: s.NewReader(), counts: map[[2]catalog.ColumnID]int64{}, keys: map[lshshard.Node]bool{},
		refusals: map[catalog.ColumnID]*UncountedError{}, away: map[string]*UncountedError{}, decided: decidedIn(s),
	}
	first, end := uint32(0), s.Catalog.ColumnCount()
	if table != nil {
		first, end = s.Catalog.ColumnsOf(*table)
	}
	edges, err := v.estimates(ctx, first, end)
	if err != nil {
		return nil, err
	}
	for _, edge := range edges {
		if err := v.check(ctx, edge, true); err != nil {
			return nil, err
		}
	}
	if table != nil && !v.Truncated {
		if err := v.findMissed(ctx, first, end, edges); err != nil {
			return nil, err
		}
	}
	v.findDuplicates(first, end)
	v.Entries, v.Verification.Gaps = entriesFor(s, v.changed), v.Reader.Gaps()
	return &v.Verification, nil
}

// estimates lists once each edge that touches a range of columns. Equal sets of values need no check.
func (v *verifier) estimates(ctx context.Context, first, end lshshard.Node) (edges []lshshard.Edge, err error) {
	relation := snapshot.Relation(new(0.0), lshshard.Jaccard, lshshard.Overlap, lshshard.PKFK)
	c := v.Catalog
	whole := first == 0 && end == c.ColumnCount()
	err = v.ExpandRange(ctx, first, end, relation, func(edge lshshard.Edge) error {
		if edge.Flags&lshshard.Reversed != 0 || (edge.Kind.JoinsClasses() && edge.From > edge.To) {
			if edge.To >= first && edge.To < end {
				return nil
			}
			edge = edge.Reverse()
		}
		// For one table they stay in the list, so that findMissed does not take them for missed edges.
		if whole && edge.Kind == lshshard.Jaccard && exactAlready(c.Column(edge.From), c.Column(edge.To)) {
			v.Confirmed++
			return nil
		}
		if len(edges) == MaxVerified {
			return errEnoughEdges
		}
		edges = append(edges, edge)
		return nil
	})
	if v.Truncated = errors.Is(err, errEnoughEdges); v.Truncated {
		v.Warnings, err = append(v.Warnings, fmt.Sprintf("only the first %d edges were verified: name a table", MaxVerified)), nil
	}
	edges = append(edges, v.decided.missingFrom(edges, first, end)...)
	slices.SortStableFunc(edges, func(a, b lshshard.Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind))
	})
	return edges, err
}

// exactAlready reports whether two signatures give their Jaccard without an estimate.
func exactAlready(a, b *catalog.Column) bool {
	return a.Content == b.Content || max(a.Distinct, b.Distinct) <= catalog.SampleSize
}

// check measures an edge that the snapshot has, or else one that it may have missed.
func (v *verifier) check(ctx context.Context, edge lshshard.Edge, known bool) error {
	if v.decided.removes(edge) {
		return nil
	}
	c := v.Catalog
	from, to := c.Column(edge.From), c.Column(edge.To)
	check := Check{From: c.ColumnID(edge.From), To: c.ColumnID(edge.To), Kind: edge.Kind, Estimate: edge.Contained}
	if edge.Kind == lshshard.Jaccard {
		if check.Estimate = edge.Weight; known && exactAlready(from, to) {
			v.Confirmed++
			return nil
		}
	}
	forms := v.formsOf(edge)
	shared, err := v.shared(ctx, edge, forms)
	if refusal, ok := errors.AsType[*UncountedError](err); ok {
		check.Outcome, check.Reason = Unverified, refusal.Reason
		v.Checks = append(v.Checks, check)
		return nil
	} else if err != nil {
		return err
	}
	count := counted{edge.From, edge.To, edge.Kind, shared, forms}
	fix := correctionOf(c, count)
	check.Shared, check.Exact = shared, fix.Weight
	if edge.Kind == lshshard.PKFK {
		linked := v.decided.confirms(edge)
		check.Exact, fix.Drop = fix.Contained, fix.Drop && !linked && edge.Flags&lshshard.Declared == 0
		if linked || (edge.Weight >= lshshard.BelievedKey && !fix.Drop) {
			v.noteForeignKey(edge, shared, forms)
		}
	}
	switch {
	case !known && fix.Drop:
		return nil
	case !known:
		check.Outcome = Found
	case fix.Drop:
		check.Outcome = Dropped
	case check.Exact == check.Estimate:
		v.Confirmed++
		return nil
	default:
		check.Outcome = Corrected
	}
	v.Checks, v.changed = append(v.Checks, check), append(v.changed, count)
	return nil
}

func (v *verifier) noteForeignKey(edge lshshard.Edge, shared int64, forms form.Pair) {
	c := v.Catalog
	v.keys[edge.To] = true
	if distinct := c.Column(edge.From).Under(forms.Child).Distinct; shared < distinct {
		key := c.ColumnID(edge.To)
		v.Breaches = append(v.Breaches, Breach{Column: c.ColumnID(edge.From), Key: &key, Count: distinct - shared, Of: distinct, Forms: forms})
	}
}

// findDuplicates needs no value index: a signature's counts are exact.
func (v *verifier) findDuplicates(first, end lshshard.Node) {
	c := v.Catalog
	for column := first; column < end; column++ {
		if start, _ := c.ColumnsOf(c.TableOf(column)); start == column {
			if table := c.Tables[c.TableOf(column)]; len(table.PrimaryKey) < 2 {
				if at := join.PrimaryColumn(table); at >= 0 {
					v.keys[start+uint32(at)] = true
				}
			}
		}
		if key := c.Column(column); v.keys[column] && key.Values > key.Distinct {
			v.Breaches = append(v.Breaches, Breach{Column: c.ColumnID(column), Count: key.Values - key.Distinct, Of: key.Values})
		}
	}
}
