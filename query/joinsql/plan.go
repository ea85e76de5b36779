package joinsql

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/unique"
)

// plan is a join with its names resolved, for any dialect.
type plan struct {
	// uses holds the joined tables, and after them the lookups of conditions.
	uses     []use
	joined   int
	selected []field
}

// use is one mention of a table in the FROM clause.
type use struct {
	Table
	alias              string
	on                 []equality
	declared, reversed bool
	condition          *condition
}

// equality is one pair of a join.
type equality struct {
	child, key field
	folded     bool
	forms      form.Pair
}

// condition is a composite.Condition with its names resolved.
type condition struct {
	kind   field
	lookup *field
	tests  []test
}

type test struct {
	field
	composite.Test
}

// field is a column of one use.
type field struct {
	use int
	*catalog.Column
}

func newPlan(join Join) (*plan, error) {
	p, aliases, latest := &plan{}, unique.Names{}, map[catalog.TableID]int{}
	add := func(id catalog.TableID) error {
		table := join.Tables[id]
		if table.Table == nil {
			return fmt.Errorf("%s is not in the catalog", id)
		}
		latest[id] = len(p.uses)
		p.uses = append(p.uses, use{Table: table, alias: claim(aliases, plainWord(stem(id.Table)))})
		return nil
	}
	var err error
	switch {
	case len(join.Steps) > 0:
		err = add(join.Steps[0].Pairs[0].From.TableID)
	case len(join.Wanted) > 0:
		err = add(join.Wanted[0].TableID)
	default:
		err = errors.New("it has no join")
	}
	if err != nil {
		return nil, err
	}
	for i, step := range join.Steps {
		from, joined := latest[step.Pairs[0].From.TableID]
		if !joined {
			return nil, fmt.Errorf("hop %d starts at %s, which no earlier hop reaches", i+1, step.Pairs[0].From.TableID)
		}
		if err := add(step.Pairs[0].To.TableID); err != nil {
			return nil, err
		}
		if err := p.link(from, step); err != nil {
			return nil, err
		}
	}
	p.joined = len(p.uses)
	for i, step := range join.Steps {
		if step.Condition != nil {
			if err := p.resolve(&join, i+1, step.Condition, aliases); err != nil {
				return nil, err
			}
		}
	}
	for _, id := range join.Wanted {
		at, joined := latest[id.TableID]
		if !joined {
			return nil, fmt.Errorf("no hop reaches %s", id.TableID)
		}
		f, err := p.field(at, id.Column)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(p.selected, f) {
			p.selected = append(p.selected, f)
		}
	}
	if len(join.Wanted) == 0 {
		p.selectTables(join.Shown)
	}
	return p, nil
}

// link joins the last use to an earlier one.
func (p *plan) link(from int, step Step) error {
	to := len(p.uses) - 1
	p.uses[to].declared, p.uses[to].reversed = step.Declared, step.Reversed
	for _, pair := range step.Pairs {
		left, leftErr := p.key(from, pair.From)
		right, rightErr := p.key(to, pair.To)
		if err := cmp.Or(leftErr, rightErr); err != nil {
			return err
		}
		if (left.Type == catalog.Binary) != (right.Type == catalog.Binary) && !pair.Forms.Reduces() {
			return fmt.Errorf("only one of %s and %s holds bytes, so no cast makes them equal", pair.From, pair.To)
		}
		if step.Reversed {
			left, right = right, left
		}
		p.uses[to].on = append(p.uses[to].on, equality{left, right, pair.Folded, pair.Forms})
	}
	return nil
}

// resolve adds a condition to the join of a use.
func (p *plan) resolve(join *Join, at int, given *composite.Condition, aliases unique.Names) (err error) {
	c, tested := &condition{}, p.uses[at].on[0].child.use
	if c.kind, err = p.field(tested, given.Type); err != nil {
		return err
	}
	if id := p.uses[tested].ID; given.Lookup != "" {
		if id.Table = given.Lookup; join.Tables[id].Table == nil {
			return fmt.Errorf("%s is not in the catalog", id)
		}
		tested, p.uses = len(p.uses), append(p.uses, use{Table: join.Tables[id], alias: claim(aliases, plainWord(stem(id.Table)))})
		key, err := p.field(tested, given.LookupKey)
		if err != nil {
			return err
		}
		c.lookup = &key
	}
	for _, t := range given.Tests {
		f, err := p.field(tested, t.Column)
		if err != nil {
			return err
		}
		c.tests = append(c.tests, test{f, t})
	}
	p.uses[at].condition = c
	return nil
}

func (p *plan) key(at int, id catalog.ColumnID) (field, error) {
	f, err := p.field(at, id.Column)
	if err == nil && p.uses[at].holdsLists(f.Column) {
		err = fmt.Errorf("%s holds lists, which must be unnested by hand before they join", id)
	}
	return f, err
}

func (p *plan) field(at int, name string) (field, error) {
	table := p.uses[at]
	i := slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == name })
	if i < 0 {
		return field{}, fmt.Errorf("%s has no column %q", table.ID, name)
	}
	return field{at, &table.Columns[i]}, nil
}

// selectTables selects all that is not withheld of some tables, or else of the first and the last.
func (p *plan) selectTables(shown []catalog.TableID) {
	keys := p.fields()
	for at, u := range p.uses[:p.joined] {
		if !slices.Contains(shown, u.ID) && (shown != nil || at > 0 && at < p.joined-1) {
			continue
		}
		for i := range p.uses[at].Columns {
			if f := (field{at, &p.uses[at].Columns[i]}); !f.Withheld || slices.Contains(keys, f) {
				p.selected = append(p.selected, f)
			}
		}
	}
}

// fields lists what the statement reads, with repeats.
func (p *plan) fields() []field {
	all := slices.Clone(p.selected)
	for _, u := range p.uses {
		for _, e := range u.on {
			all = append(all, e.child, e.key)
		}
		if c := u.condition; c != nil {
			if all = append(all, c.kind); c.lookup != nil {
				all = append(all, *c.lookup)
			}
			for _, t := range c.tests {
				all = append(all, t.field)
			}
		}
	}
	return all
}

// needed lists the columns of a table that the statement reads, in the table's order.
func (p *plan) needed(table Table) (columns []*catalog.Column) {
	read := map[string]bool{}
	for _, f := range p.fields() {
		if p.uses[f.use].ID == table.ID {
			read[f.Name] = true
		}
	}
	for i := range table.Columns {
		if read[table.Columns[i].Name] {
			columns = append(columns, &table.Columns[i])
		}
	}
	return columns
}
