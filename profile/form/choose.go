package form

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"aurum/profile/names"
)

const (
	// MinValues is the least number of distinct values that show a form.
	MinValues = 4
	// MaxFields is how many fields of a column of JSON are tried.
	MaxFields = 8
	// nearlyAll of a column's values must fit a form of ids, which leaves room for markers such as "unknown".
	nearlyAll = 0.95
	// most of them must be names of one build, or in a list, since people vary those more.
	most = 0.8
	// Hex ids have from 48 to 512 bits.
	minHexDigits, maxHexDigits = 12, 128
	// maxNameWords is the length of a name, without its remark.
	maxNameWords = 5
	// maxLists is how many lists a column of codes is said to be in.
	maxLists = 3
)

// Sample is distinct values of a column, trimmed and in small letters.
type Sample [][]byte

// share is how much of the sample passes a test. It gives up as soon as that cannot reach least.
func (s Sample) share(least float64, test func([]byte) bool) float64 {
	failed := 0
	for _, text := range s {
		if !test(text) {
			if failed++; float64(len(s)-failed) < least*float64(len(s)) {
				return 0
			}
		}
	}
	return 1 - float64(failed)/float64(len(s))
}

func (s Sample) fits(least float64, test func([]byte) bool) bool { return s.share(least, test) > 0 }

// Under returns the values that some steps leave.
func (s Sample) Under(steps ...Step) Sample {
	r := NewReducer(steps)
	size := 0
	for _, text := range s {
		size += len(text)
	}
	reduced, room := make(Sample, len(s)), make([]byte, 0, size)
	for i, text := range s {
		room = append(room, r.Reduce(text)...)
		reduced[i], room = room, room[len(room):]
	}
	return reduced
}

// Choose returns at most two forms for a column of text or integers, the plainest first.
func Choose(s Sample) []Form {
	if len(s) < MinValues {
		return nil
	}
	if steps, isID := s.idSteps(); isID {
		if steps == nil {
			return nil
		}
		return []Form{Of(steps...)}
	}
	if list := s.list(); list != "" {
		return []Form{Of(Step{Op: Code, Name: list})}
	}
	forms := s.withoutAffixes()
	if steps := s.nameSteps(); steps != nil && len(forms) < 2 {
		forms = append(forms, Of(steps...))
	}
	return forms
}

// ChooseForBytes returns the form of ids that are stored as bytes.
func ChooseForBytes(s Sample) []Form {
	if len(s) < MinValues {
		return nil
	}
	digits := 2 * len(s[0])
	switch {
	case digits < minHexDigits || digits > maxHexDigits || !s.fits(1, func(id []byte) bool { return len(id) == len(s[0]) }):
		return nil
	case digits == uuidDigits:
		return []Form{Of(Step{Op: Bytes}, Step{Op: UUID})}
	}
	return []Form{Of(Step{Op: Bytes})}
}

const uuidDigits = 32

// ChooseFields returns the forms to try on a column of JSON with these fields. Those named as keys come first.
func ChooseFields(paths []string) (forms []Form) {
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool { return !fieldPath.MatchString(path) })
	for _, keys := range []bool{true, false} {
		for _, path := range paths {
			if NamesKey(path) == keys && len(forms) < MaxFields {
				forms = append(forms, Of(Step{Op: Field, Name: path}))
			}
		}
	}
	return forms
}

// NamesKey reports a field whose last word says that it identifies something.
func NamesKey(path string) bool {
	words := names.Tokens(path)
	return len(words) > 0 && slices.Contains([]string{"id", "key", "code", "ref", "sku", "uuid", "guid", "no", "number"}, words[len(words)-1])
}

// idSteps reports numbers and hex ids, and what makes them plain if they are not.
func (s Sample) idSteps() (steps []Step, isID bool) {
	var room, dashed []byte
	stays := func(op Op) bool {
		r := NewReducer([]Step{{Op: op}})
		return s.fits(1, func(text []byte) bool {
			reduced := r.Reduce(text)
			return len(reduced) == 0 || bytes.Equal(reduced, text)
		})
	}
	var op Op
	switch length := len(hexDigits(&room, s[len(s)/2])); {
	case s.fits(nearlyAll, func(text []byte) bool { return isDate(wholeDigits(text)) }):
		op = Date
	case s.Whole():
		op = Integer
	case s.fits(nearlyAll, func(text []byte) bool { return grouped(&dashed, hexDigits(&room, text), UUIDGroups) != nil }):
		op = UUID
	case length >= minHexDigits && s.fits(nearlyAll, func(text []byte) bool { return len(hexDigits(&room, text)) == length }) &&
		s.fits(0.5, func(text []byte) bool { return bytes.ContainsAny(hexDigits(&room, text), "abcdef") }):
		op = Hex
	default:
		return nil, false
	}
	if stays(op) {
		return nil, true
	}
	return []Step{{Op: op}}, true
}

// Whole reports whole numbers, padded or not.
func (s Sample) Whole() bool {
	return s.fits(nearlyAll, func(text []byte) bool { return len(wholeDigits(text)) > 0 })
}

// isDate reports digits such as 20240131, in the centuries that business data has.
func isDate(digits []byte) bool {
	if len(digits) != len("20060102") || string(digits[:2]) < "18" || string(digits[:2]) > "21" {
		return false
	}
	_, err := time.Parse("20060102", string(digits))
	return err == nil
}

// listed counts, for each list, the values that it has and those of them that are its codes. It is nil if none has most.
func (s Sample) listed() (known, coded map[string]int) {
	const longestEntry = 64
	if !s.fits(most, func(text []byte) bool { return len(text) <= longestEntry && !bytes.ContainsAny(text, "0123456789") }) ||
		!s.fits(most, func(text []byte) bool { return listsHolding()[string(text)] != nil }) {
		return nil, nil
	}
	known, coded = map[string]int{}, map[string]int{}
	for _, text := range s {
		for _, name := range listsHolding()[string(text)] {
			if known[name]++; List(name)[string(text)] == string(text) {
				coded[name]++
			}
		}
	}
	return known, coded
}

// fullest names the lists that have most of the values, the fullest first.
func (s Sample) fullest(counts map[string]int) []string {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }),
		func(name string) bool { return float64(counts[name]) < most*float64(len(s)) })
}

// list names the list that has the values, unless they are all its codes already.
func (s Sample) list() string {
	known, coded := s.listed()
	if best := s.fullest(known); len(best) > 0 && known[best[0]] > coded[best[0]] {
		return best[0]
	}
	return ""
}

// CodesOf names the lists whose codes a column holds. Short codes of two lists often agree, so only such a column
// may meet a list's names.
func CodesOf(s Sample) []string {
	if len(s) < MinValues {
		return nil
	}
	_, coded := s.listed()
	best := s.fullest(coded)
	return best[:min(len(best), maxLists)]
}

// nameSteps brings names to the order and the length of "Ada Lovelace".
func (s Sample) nameSteps() (steps []Step) {
	if !s.fits(most, isName) {
		return nil
	}
	if slices.ContainsFunc(s, func(text []byte) bool { return bytes.Contains(text, []byte(" (")) }) {
		steps = []Step{{Op: NoRemark}}
		s = s.Under(steps...)
	}
	const some = 0.3 // turning leaves the others as they are
	switch {
	case s.fits(some, func(text []byte) bool { return bytes.Count(text, []byte(",")) == 1 }):
		return append(steps, Step{Op: Turn, Mark: ','})
	case steps == nil && s.fits(most, func(text []byte) bool { return bytes.Count(text, []byte(" ")) == 1 }):
		return []Step{{Op: Turn, Mark: ' '}}
	}
	return steps
}

// isName reports a few words of letters, with any remark after them.
func isName(text []byte) bool {
	text, _, _ = bytes.Cut(text, []byte(" ("))
	return utf8.Valid(text) && bytes.Count(text, []byte(" ")) < maxNameWords && !bytes.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !bytes.ContainsRune([]byte(" ,.'’-"), r)
	})
}
