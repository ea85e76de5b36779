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

// Group is the signature of one column's values in the rows that have one value in another. It stays at its site.
type Group struct {
	// By is the hash of that other value. If it has a namespace, as App\Post has, Tail is the hash of what follows
	// its first Skip characters.
	By   uint64 `msgpack:"By"`
	Tail uint64 `msgpack:"Tail"`
	Skip int    `msgpack:"Skip"`
	// Values has the hashes of single values, as a Column has.
	Values Tuple `msgpack:"Values"`
}
