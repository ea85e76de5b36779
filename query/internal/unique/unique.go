// Package unique makes up names for other engines, which often ignore letter case.
package unique

import (
	"strconv"
	"strings"
)

// MaxBytes leaves room for a number within the 63 bytes at which PostgreSQL cuts a name.
const MaxBytes = 56

// Names holds the names that are taken, in lower case, each with the last number that was put after it.
type Names map[string]int

// Claim returns the wish, or else the first of wish_2, wish_3 and so on that is free.
func (n Names) Claim(wish string) string {
	name, key := wish, strings.ToLower(wish)
	for n[strings.ToLower(name)] > 0 {
		n[key]++
		name = wish + "_" + strconv.Itoa(n[key])
	}
	n[strings.ToLower(name)] = 1
	return name
}
