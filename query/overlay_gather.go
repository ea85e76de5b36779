package query

import "aurum/query/knowledge"

// corrections gathers what the book corrects in this snapshot's edges. Of two for one edge the later wins,
// and people's decisions are laid over them all. One that names a column which is not in the catalog is ignored.
func (e *Engine) corrections() []knowledge.Correction {
	return e.exactCorrections()
}
