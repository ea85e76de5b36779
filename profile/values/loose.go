package values

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// looseMark sets a loose spelling apart from every word of a cell, so that a search for the word itself stays exact.
const looseMark = "\x00"

// unaccented has the letters that Unicode does not take apart.
var unaccented = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe")

// Bare takes the accents off text that is already in small letters.
func Bare(text string) string {
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // other scripts' marks are vowels
			return -1
		}
		return r
	}, norm.NFKD.String(unaccented.Replace(text))))
}

// Unspaced reports a letter of a script that puts no spaces between words, or none before their endings.
func Unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Pieces cuts a word where it is written without spaces: into each two neighbouring letters, and what stands between such runs.
// Any other word is its own piece.
func Pieces(word string) (pieces []string) {
	for word != "" {
		first, size := utf8.DecodeRuneInString(word)
		end := strings.IndexFunc(word, func(r rune) bool { return Unspaced(r) != Unspaced(first) })
		if end < 0 {
			end = len(word)
		}
		run := word[:end]
		for word = word[end:]; Unspaced(first) && utf8.RuneCountInString(run[:min(len(run), 3*utf8.UTFMax)]) > 2; _, size = utf8.DecodeRuneInString(run) {
			_, second := utf8.DecodeRuneInString(run[size:])
			pieces, run = append(pieces, run[:size+second]), run[size:]
		}
		pieces = append(pieces, run)
	}
	return pieces
}

// LooseHash is the hash under which a bare word or piece is kept, for a cell that does not spell it so.
func (k Key) LooseHash(piece string) uint64 { return k.Hash([]byte(looseMark + piece)) }

// EachLooseHash gives the loose hashes of a word of a cell. One without accents, in a script with spaces, has none.
func (k Key) EachLooseHash(word []byte, yield func(uint64)) {
	if utf8.RuneCount(word) == len(word) {
		return
	}
	for _, piece := range Pieces(Bare(string(word))) {
		if piece != string(word) {
			yield(k.LooseHash(piece))
		}
	}
}
