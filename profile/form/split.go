package form

import (
	"bytes"
	"slices"
)

// maxCodeBytes is the length of a compound code.
const maxCodeBytes = 40

// Split is two forms that part a value as another table may keep it: a name, or a compound code.
type Split [2]Form

// Splits returns the ways in which a column's values fall in two. A padded number is offered both with its zeros and without.
func Splits(s Sample) (splits []Split) {
	if len(s) < MinValues {
		return nil
	}
	parts := s.parts()
	if parts[0] == nil {
		return nil
	}
	plain := parts
	for i, steps := range parts {
		values := s.Under(steps...)
		if !slices.ContainsFunc(values, func(text []byte) bool { return len(text) > 0 && !bytes.Equal(text, values[0]) }) {
			return nil // that part is an affix
		}
		if unpadded, _ := values.idSteps(); len(unpadded) > 0 && unpadded[0].Op == Integer {
			plain[i] = append(slices.Clip(steps), unpadded...)
		}
	}
	return slices.Compact([]Split{{Of(plain[0]...), Of(plain[1]...)}, {Of(parts[0]...), Of(parts[1]...)}})
}

func (s Sample) parts() (parts [2][]Step) {
	once := func(mark byte) bool {
		return s.fits(most, func(text []byte) bool { return len(text) <= maxCodeBytes && bytes.Count(text, []byte{mark}) == 1 })
	}
	if s.fits(most, isName) {
		var steps []Step
		if named := s.nameSteps(); len(named) > 0 && named[0].Op == NoRemark {
			steps, s = named[:1:1], s.Under(named[0])
		}
		if once(',') {
			return [2][]Step{append(steps, Step{Op: Before, Mark: ','}), append(steps, Step{Op: After, Mark: ','})}
		} else if s.fits(most, func(text []byte) bool { return bytes.IndexByte(text, ' ') > 0 }) {
			return [2][]Step{append(steps, Step{Op: DropLastWord}), append(steps, Step{Op: LastWord})}
		}
	}
	for _, mark := range []byte(Marks) {
		if once(mark) {
			return [2][]Step{{{Op: Before, Mark: mark}}, {{Op: After, Mark: mark}}}
		}
	}
	letters := func(text []byte) int {
		digits := bytes.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz")
		if len(wholeDigits(digits)) == 0 {
			return 0
		}
		return len(text) - len(digits)
	}
	if count := letters(s[0]); count > 0 && s.fits(nearlyAll, func(text []byte) bool { return letters(text) == count }) {
		return [2][]Step{{{Op: First, Count: count}}, {{Op: Drop, Count: count}}}
	}
	return parts
}
