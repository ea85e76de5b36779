package parquet

import (
	"bytes"
	"encoding/base64"
	"os"
	"testing"
)

// durations was written by pyarrow, with durations in seconds, in a nested list of nanoseconds, and in milliseconds.
func durations(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/durations.parquet")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestDurationsAreAlikeInEveryUnit(t *testing.T) {
	expect(t, durations(t), map[string]string{
		"n": "1|2|3", "s": "00:01:30|-36:00:00|", "trip.id": "1|1|1", "trip.legs": "00:01:30|-36:00:00|", "ms": "00:00:01.5|00:00:00|",
	})
}

func FuzzArrowSchema(f *testing.F) {
	file := durations(f)
	meta, _ := readFooter(bytes.NewReader(file), int64(len(file)))
	schema, _ := base64.StdEncoding.DecodeString(meta.Properties[0].Value)
	f.Add(schema)
	f.Fuzz(func(t *testing.T, schema []byte) {
		if ticks := arrowTicks(base64.StdEncoding.EncodeToString(schema), 5); len(ticks) > 5+MaxDepth+1 {
			t.Errorf("%d leaves", len(ticks))
		}
	})
}
