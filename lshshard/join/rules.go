package join

import "aurum/profile/catalog"

// MinContained is the least share of a child that a key must hold for any join.
const MinContained = minContained

// MayOverlap reports whether two columns have an overlap edge once the key holds enough of the child.
func MayOverlap(child, key *catalog.Column) bool {
	return canJoin(child) && isKey(key) && !child.Dense && !key.Dense
}

// PrimaryColumn returns the position of the column that identifies a table's rows, or -1.
func PrimaryColumn(table *catalog.Table) int { return primaryColumn(table) }
