package route

import (
	"context"

	"aurum/profile/catalog"
)

// columnSet holds the columns of some tables. It tells where an edge leads faster than finding its table would.
type columnSet struct {
	catalog *catalog.Catalog
	bits    []uint64
}

func newColumnSet(c *catalog.Catalog) columnSet {
	return columnSet{c, make([]uint64, c.ColumnCount()/64+1)}
}

func (s columnSet) add(table uint32) {
	for column, end := s.catalog.ColumnsOf(table); column < end; column++ {
		s.bits[column/64] |= 1 << (column % 64)
	}
}

func (s columnSet) has(column uint32) bool { return s.bits[column/64]&(1<<(column%64)) != 0 }

// ball is the tables within some hops of one. Its outermost tables are listed only when it or its partner grows again,
// as they can be most of a dense graph. Until then it has a rim, whose keys lead to them.
type ball struct {
	depth         map[uint32]int
	columns       columnSet
	frontier, rim []uint32
	radius        int
}

func (g *graph) newBall(table uint32) *ball {
	b := &ball{depth: map[uint32]int{table: 0}, columns: newColumnSet(g.Catalog), frontier: []uint32{table}}
	b.columns.add(table)
	return b
}

func (g *graph) list(b *ball) {
	for _, table := range b.rim {
		for _, edge := range g.edges[table] {
			if !b.columns.has(edge.To) {
				to := g.Catalog.TableOf(edge.To)
				b.columns.add(to)
				b.depth[to], b.frontier = b.radius, append(b.frontier, to)
			}
		}
	}
	b.rim = nil
}

// span grows balls around two tables. Every path between them of up to as many hops as their radii add up to is then known.
type span struct {
	from, to *ball
	shortest int // zero until they meet
}

func (s *span) reach() int { return s.from.radius + s.to.radius }

// nextKeys estimates how many keys growing a span would read.
func (g *graph) nextKeys(s *span) int {
	tables := func(b *ball) int { return len(b.frontier) + g.expected(len(b.rim)) }
	return g.expected(min(tables(s.from), tables(s.to)))
}

// grow widens the ball with the smaller frontier. It reports false if either has ended, as all paths are then known.
func (g *graph) grow(ctx context.Context, s *span) (bool, error) {
	near, far := s.from, s.to
	g.list(near)
	g.list(far)
	if len(near.frontier) == 0 || len(far.frontier) == 0 {
		return false, nil
	}
	if len(far.frontier) < len(near.frontier) {
		near, far = far, near
	}
	if err := g.read(ctx, near.frontier); err != nil {
		return false, err
	}
	near.radius, near.rim, near.frontier = near.radius+1, near.frontier, nil
	for _, table := range near.rim {
		for _, edge := range g.edges[table] {
			if s.shortest == 0 && far.columns.has(edge.To) {
				s.shortest = near.radius + far.depth[g.Catalog.TableOf(edge.To)]
			}
		}
	}
	return true, nil
}
