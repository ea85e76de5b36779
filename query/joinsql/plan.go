package joinsql

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/internal/unique"
)

// plan is a join with its names resolved, for any dialect.
type plan struct {
	uses     []use
	selected []field
}

// use is one mention of a table in the FROM clause.
type use struct {
	Table
	alias    string
	on       [][2]field
	declared bool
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
		p.selectEnds()
	}
	return p, nil
}

// link joins the last use to an earlier one.
func (p *plan) link(from int, step Step) error {
	to := len(p.uses) - 1
	p.uses[to].declared = step.Declared
	for _, pair := range step.Pairs {
		left, leftErr := p.key(from, pair.From)
		right, rightErr := p.key(to, pair.To)
		if err := cmp.Or(leftErr, rightErr); err != nil {
			return err
		}
		if (left.Type == catalog.Binary) != (right.Type == catalog.Binary) {
			return fmt.Errorf("only one of %s and %s holds bytes, so no cast makes them equal", pair.From, pair.To)
		}
		p.uses[to].on = append(p.uses[to].on, [2]field{left, right})
	}
	return nil
}

func (p *plan) key(at int, id catalog.ColumnID) (field, error) {
	f, err := p.field(at, id.Column)
	if err == nil && f.Values+f.Nulls > p.uses[at].Rows {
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

func (p *plan) selectEnds() {
	keys := p.fields()
	for _, at := range []int{0, len(p.uses) - 1} {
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
		for _, pair := range u.on {
			all = append(all, pair[:]...)
		}
	}
	return all
}

// needed names the columns of a table that the statement reads, in the table's order.
func (p *plan) needed(table Table) (columns []string) {
	read := map[string]bool{}
	for _, f := range p.fields() {
		if p.uses[f.use].ID == table.ID {
			read[f.Name] = true
		}
	}
	for _, column := range table.Columns {
		if read[column.Name] {
			columns = append(columns, column.Name)
		}
	}
	return columns
}
