package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
)

func FuzzRowsSurviveJSON(f *testing.F) {
	f.Add(int64(math.MinInt64), math.NaN(), "", []byte{})
	f.Add(int64(1<<53+1), 2.0, "a,\"b\"\\\n\u2028<é>", []byte{0, 255})
	f.Add(int64(0), math.Inf(-1), "\xff,", []byte(`["a",]`))
	f.Add(int64(-1), 1e21, `ends in \`, []byte(`[{"number":1},"]`))
	f.Fuzz(func(t *testing.T, integer int64, number float64, text string, raw []byte) {
		_, _ = ParseRow(nil, raw) // it must not panic
		row := []any{nil, integer, number, true, text, append([]byte{}, raw...), false}
		line := AppendRow(nil, row)
		back, err := ParseRow(nil, line)
		if err != nil || !json.Valid(line) || len(back) != len(row) {
			t.Fatalf("%s: %v, %v", line, back, err)
		}
		for i := range row {
			if got, want := fmt.Sprintf("%T %[1]v", back[i]), fmt.Sprintf("%T %[1]v", row[i]); got != want {
				t.Errorf("%s came back as %s", want, got)
			}
		}
	})
}
