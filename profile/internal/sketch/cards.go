package sketch

import "aurum/profile/shapes"

// cardNumbers reports whether most sampled values pass as payment card numbers.
func (s *sample) cardNumbers() bool {
	cards := 0
	for i := range s.values {
		if shapes.IsCardNumber(s.textOf(&s.values[i])) {
			cards++
		}
	}
	return cards > 0 && 100*cards >= shapes.MinCardPercent*len(s.values)
}
