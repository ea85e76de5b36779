package names

import (
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Words yields the words of a name as they are written, split where Tokens splits them.
func Words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(norm.NFC.String(name), isSeparator) {
			letters, start := []rune(run), 0
			for end := 1; end <= len(letters); end++ {
				if end < len(letters) && !startsWord(letters, end) {
					continue
				}
				if !yield(string(letters[start:end])) {
					return
				}
				start = end
			}
		}
	}
}
