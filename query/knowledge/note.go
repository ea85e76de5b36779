package knowledge

// Note is what a person says of a place, or of the edge between two columns.
type Note struct {
	On   Place
	Text string
}

func (n *Note) check() error { return nil }
