package catalog

// TupleSampleSize is how many of its smallest hashes a Tuple keeps.
const TupleSampleSize = 1024

// Tuple is the signature of some columns of a table, taken together and in order.
type Tuple struct {
	Columns []string `msgpack:"Columns"`
	// Rows counts the rows in which none of the columns is null.
	Rows int64 `msgpack:"Rows"`
	// Distinct is exact for small tables, and an estimate for large ones.
	Distinct int64 `msgpack:"Distinct"`
	// Sample holds the smallest hashes of the combinations, ascending.
	Sample []uint64 `msgpack:"Sample"`
}
