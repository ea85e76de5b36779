package figure

import (
	"fmt"
	"testing"
)

func TestNothingIsRoundedToAllOrToNone(t *testing.T) {
	for share, want := range map[float64]string{
		0:         "0% 0% 0.00",
		0.002:     "<1% <1% <0.01",
		0.007:     "<1% 1% 0.01",
		0.29:      "29% 29% 0.29",
		0.986:     "98% 99% 0.99",
		0.996:     "99% 99% 0.99",
		1 - 1e-12: "99% 99% 0.99",
		1:         "100% 100% 1.00",
	} {
		if got := fmt.Sprint(Percent(share), " ", NearestPercent(share), " ", Score(share)); got != want {
			t.Errorf("%v: got %s, want %s", share, got, want)
		}
	}
}

func TestPercentAgreesWithWholeNumbers(t *testing.T) {
	for weight := 100; weight <= 10_000; weight++ {
		if got, want := Percent(float64(weight)/10_000), fmt.Sprintf("%d%%", weight/100); got != want {
			t.Fatalf("%d: got %s, want %s", weight, got, want)
		}
	}
}
