package spelling

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOneEditApartAgreesWithTryingEveryEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (w string) {
		for range random.IntN(6) {
			w += string(rune('a' + random.IntN(2)))
		}
		return w
	}
	for range 5000 {
		a, b := word(), word()
		near := []string{a, a + "a", a + "b"}
		for i := range a {
			near = append(near, a[:i]+a[i+1:], a[:i]+"a"+a[i:], a[:i]+"b"+a[i:], a[:i]+"a"+a[i+1:], a[:i]+"b"+a[i+1:])
			if i > 0 {
				near = append(near, a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:])
			}
		}
		if got := oneEditApart([]rune(a), []rune(b)); got != slices.Contains(near, b) {
			t.Fatalf("%q and %q: got %t", a, b, got)
		}
	}
}
