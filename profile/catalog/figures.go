package catalog

// Figures describe a column's rows exactly. They hold cells, so they never leave their site.
type Figures struct {
	// Min and Max are a number or an ISO time. They are empty for other types.
	Min string `msgpack:"Min,omitempty"`
	Max string `msgpack:"Max,omitempty"`
	// Quantiles has QuantileCount entries (Unix seconds for times), with the median in the middle, or none.
	Quantiles []float64 `msgpack:"Quantiles,omitempty"`
	Histogram []Bin     `msgpack:"Histogram,omitempty"`
	// Sampled says that the quantiles and the histogram come from a sample of the rows.
	Sampled bool `msgpack:"Sampled,omitempty"`
	// Patterns and Shapes are shares of the rows with a value.
	Patterns []Fraction `msgpack:"Patterns,omitempty"`
	Shapes   []Fraction `msgpack:"Shapes,omitempty"`
	// Top lists the commonest values as SQL gives them. It is kept only for a source with SQL.
	Top []Frequent `msgpack:"Top,omitempty"`
}

// Bin counts the rows from one value up to the next bin's. The last bin includes its end.
type Bin struct {
	From float64 `msgpack:"From"`
	To   float64 `msgpack:"To"`
	Rows int64   `msgpack:"Rows"`
}

// Frequent is a value, and the number of rows that hold it.
type Frequent struct {
	Value string `msgpack:"Value"`
	Rows  int64  `msgpack:"Rows"`
}
