package form

import (
	"bytes"
	"encoding/hex"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"aurum/profile/values"
)

// HexMarks are what decorates hex digits, beside a leading 0x or urn:uuid:.
const HexMarks = "-{}(): "

// The lengths of the groups of a UUID's digits, and of a date's.
var (
	UUIDGroups = []int{8, 4, 4, 4, 12}
	DateGroups = []int{4, 2, 2}
)

// Reducer applies one form. It is for one goroutine at a time.
type Reducer struct {
	steps      []Step
	normalizer values.Normalizer
	buffers    [MaxSteps][2][]byte
}

// NewReducer returns the reducer of some steps. Without any it only trims, and folds letter case.
func NewReducer(steps []Step) *Reducer { return &Reducer{steps: steps} }

// Reduce returns a cell's text under the form, which is empty if it has none. It is valid until the next call.
func (r *Reducer) Reduce(cell []byte) []byte {
	text := cell
	if len(r.steps) == 0 || r.steps[0].Op != Bytes && r.steps[0].Op != Field {
		text = r.normalizer.Fold(cell)
	}
	for i := 0; i < len(r.steps) && len(text) > 0; i++ {
		text = r.apply(&r.steps[i], text, &r.buffers[i])
	}
	return text
}

func (r *Reducer) apply(step *Step, text []byte, room *[2][]byte) []byte {
	switch step.Op {
	case Bytes:
		room[0] = hex.AppendEncode(room[0][:0], text)
		return room[0]
	case Field:
		return r.normalizer.Fold(field(text, step.Name))
	case Drop:
		return text[offset(text, step.Count):]
	case First:
		return text[:offset(text, step.Count)]
	case DropLast:
		return text[:offset(text, utf8.RuneCount(text)-step.Count)]
	case Before, After, Turn:
		before, after, _ := bytes.Cut(text, []byte{step.Mark})
		if before, after = trim(before), trim(after); step.Op == Before {
			return before
		} else if step.Op == After {
			return after
		}
		room[0] = append(append(append(room[0][:0], after...), ' '), before...)
		return trim(room[0])
	case LastWord:
		return text[bytes.LastIndexByte(text, ' ')+1:]
	case DropLastWord:
		return trim(text[:bytes.LastIndexByte(text, ' ')+1])
	case NoRemark:
		before, _, _ := bytes.Cut(text, []byte("("))
		return trim(before)
	case Integer:
		digits := wholeDigits(text)
		for len(digits) > 1 && digits[0] == '0' {
			digits = digits[1:]
		}
		return digits
	case Date:
		return grouped(&room[0], wholeDigits(text), DateGroups)
	case Hex:
		return hexDigits(&room[0], text)
	case UUID:
		return grouped(&room[1], hexDigits(&room[0], text), UUIDGroups)
	default:
		room[0] = append(room[0][:0], List(step.Name)[string(text)]...)
		return room[0]
	}
}

func trim(text []byte) []byte { return bytes.Trim(text, " ") }

// offset returns where text goes on after so many characters.
func offset(text []byte, characters int) (at int) {
	for ; characters > 0 && at < len(text); characters-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

// field gives nothing of a document that is not valid, as SQL engines do.
func field(document []byte, path string) []byte {
	if !gjson.ValidBytes(document) {
		return nil
	}
	switch found := gjson.GetBytes(document, path); found.Type {
	case gjson.String:
		return []byte(found.Str)
	case gjson.Number:
		return []byte(found.Raw)
	default:
		return nil
	}
}

// wholeDigits returns the digits of 0042 or 42.0, and nothing of any other text.
func wholeDigits(text []byte) []byte {
	if digits, fraction, _ := bytes.Cut(text, []byte(".")); values.AllDigits(digits) && len(bytes.Trim(fraction, "0")) == 0 {
		return digits
	}
	return nil
}

func hexDigits(room *[]byte, text []byte) []byte {
	text, cut := bytes.CutPrefix(text, []byte("0x"))
	if !cut {
		text = bytes.TrimPrefix(text, []byte("urn:uuid:"))
	}
	*room = (*room)[:0]
	for _, c := range text {
		if c-'0' < 10 || c-'a' < 6 {
			*room = append(*room, c)
		} else if bytes.IndexByte([]byte(HexMarks), c) < 0 {
			return nil
		}
	}
	return *room
}

// grouped puts dashes between groups of digits, if there are just so many.
func grouped(room *[]byte, digits []byte, groups []int) []byte {
	*room = (*room)[:0]
	for _, length := range groups {
		if len(digits) < length {
			return nil
		}
		*room, digits = append(append(*room, digits[:length]...), '-'), digits[length:]
	}
	if len(digits) > 0 {
		return nil
	}
	return (*room)[:len(*room)-1]
}
