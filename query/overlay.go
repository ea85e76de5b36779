package query

import "aurum/query/knowledge"

// With returns the snapshot's engine with a book laid over it, so that what people wrote takes effect at once.
// A book only grows, so the result is kept until its length changes.
func (e *Engine) With(book knowledge.Book) *Engine {
	if len(book.Entries) == 0 {
		return e
	}
	if last := e.overlaid.Load(); last != nil && len(last.book.Entries) == len(book.Entries) {
		return last
	}
	next := *e
	next.book = book
	next.overlayNotes()
	next.overlayEdges()
	e.overlaid.Store(&next)
	return &next
}

// Book returns what lies over the snapshot.
func (e *Engine) Book() knowledge.Book { return e.book }
