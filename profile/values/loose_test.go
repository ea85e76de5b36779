package values

import (
	"strings"
	"testing"
)

func TestLooseSpellings(t *testing.T) {
	for word, want := range map[string]string{
		"zürich": "zurich", "łódź": "lodz", "straße": "strasse", "ग्राहक": "ग्राहक", "ａｂ": "ab", "서울시": "서울 울시",
		"北京市": "北京 京市", "京": "京", "a1栋东门x": "a1 栋东 东门 x", "データ": "デー ータ",
	} {
		if got := strings.Join(Pieces(Bare(word)), " "); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
