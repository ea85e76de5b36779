package sketch

import "aurum/profile/values"

// Reading is how a column's cells were read in the end.
type Reading struct {
	// Typed says that numbers or dates were read as people type them, under Convention.
	Typed      bool              `msgpack:"Typed,omitempty"`
	Convention values.Convention `msgpack:"Convention,omitempty"`
	// ByHand says that some of them are not written as machines write them.
	ByHand bool `msgpack:"ByHand,omitempty"`
	// KeepsNA says that NA is a code, and not a null marker.
	KeepsNA bool `msgpack:"KeepsNA,omitempty"`
	// Wide says that some integer is beyond 64 bits.
	Wide bool `msgpack:"Wide,omitempty"`
	// List says that some row has several values.
	List bool `msgpack:"List,omitempty"`
}

// Reading is valid after Finish.
func (c *Column) Reading() Reading {
	reading := Reading{Typed: c.outcome != asWritten, KeepsNA: c.keepsNA, Wide: c.evidence.wide, List: c.items != tally{}}
	reading.ByHand = reading.Typed && (c.evidence.typed || c.outcome == underSecond)
	if c.outcome == underSecond {
		reading.Convention = values.Comma
	}
	return reading
}
