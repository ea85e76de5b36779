package catalog

// Holds compares ascending hashes with the column's sample. Witnesses are those of them that the sample would show
// if the column held them.
func (c *Column) Holds(hashes []uint64) (held, witnesses int) {
	return included(hashes, c.Sample, c.Distinct)
}

// Holds is like a Column's.
func (t *Tuple) Holds(hashes []uint64) (held, witnesses int) {
	return included(hashes, t.Sample, t.Distinct)
}

func included(hashes, sample []uint64, distinct int64) (held, witnesses int) {
	at := 0
	for _, hash := range hashes {
		for at < len(sample) && sample[at] < hash {
			at++
		}
		if at == len(sample) && int64(len(sample)) < distinct {
			break
		}
		if witnesses++; at < len(sample) && sample[at] == hash {
			held++
		}
	}
	return held, witnesses
}
