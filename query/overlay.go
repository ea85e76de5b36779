package query

import "aurum/query/knowledge"

// With returns the snapshot's engine with a knowledge base laid over it, so that what people wrote takes effect at once.
// The result is kept until the base changes.
func (e *Engine) With(base knowledge.Base) *Engine {
	if len(base.Entries) == 0 {
		return e
	}
	if last := e.overlaid.Load(); last != nil && last.base.Same(base) {
		return last
	}
	next := *e
	next.base = base
	next.overlayNotes()
	next.overlayEdges()
	e.overlaid.Store(&next)
	return &next
}

// Knowledge returns what lies over the snapshot.
func (e *Engine) Knowledge() knowledge.Base { return e.base }
