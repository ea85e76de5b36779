package score

const (
	// maxBins is the most bands times rows that minHashKeys can make.
	maxBins = 128
	// golden is 2^64 divided by the golden ratio: its multiples are evenly spread.
	golden = 0x9e3779b97f4a7c15
)

// Mix scrambles a number, one to one.
func Mix(x uint64) uint64 {
	x = (x ^ x>>32) * golden
	x = (x ^ x>>29) * golden
	return x ^ x>>32
}

// minHashKeys makes band keys of some rows each from an ascending set. Elements are thrown into bins, and each bin
// keeps its first; rounds with new hashes fill the bins that are left. Two sets agree in a bin with a probability
// equal to their Jaccard similarity, and the work hardly depends on their size.
func minHashKeys(set []uint64, rows int, keys []uint64) {
	clear(keys)
	if len(set) == 0 {
		return
	}
	var filled [maxBins]bool
	bins := uint64(rows * len(keys))
	for empty, salt := bins, bins; ; salt += golden {
		for _, element := range set {
			hash := Mix(element + salt)
			if bin := (hash >> 32) * bins >> 32; !filled[bin] {
				filled[bin] = true
				keys[uint32(bin)/uint32(rows)] += Mix(element ^ (bin+1)*golden)
				if empty--; empty == 0 {
					return
				}
			}
		}
	}
}
