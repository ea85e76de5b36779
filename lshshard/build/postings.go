package build

import "slices"

// posting is a 32-bit sort key above the number of a class within its kind.
type posting uint64

func newPosting(key, class uint32) posting { return posting(key)<<32 | posting(class) }

func (p posting) key() uint32   { return uint32(p >> 32) }
func (p posting) class() uint32 { return uint32(p) }

// sortPostings sorts by key postings that are in order of class. It overwrites scratch, which is at least as long.
func sortPostings(postings, scratch []posting) {
	const worthRadix, digitBits = 256, 8
	if len(postings) < worthRadix {
		slices.Sort(postings)
		return
	}
	from, to := postings, scratch[:len(postings)]
	for shift := 32; shift < 64; shift += digitBits { // an even number of passes ends in postings
		var places [1 << digitBits]int
		for _, p := range from {
			places[uint8(p>>shift)]++
		}
		total := 0
		for digit, count := range places {
			places[digit] = total
			total += count
		}
		for _, p := range from {
			digit := uint8(p >> shift)
			to[places[digit]] = p
			places[digit]++
		}
		from, to = to, from
	}
}
