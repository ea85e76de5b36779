package hashset

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"testing"
)

func TestASpilledTapeReadsBackAndShowsNoCell(t *testing.T) {
	space := NewSpace(NewBudget(0), t.TempDir())
	defer space.Close()
	tape := NewTape(space)
	var want []byte
	for i := range 5000 {
		cell := fmt.Appendf(nil, "secret-%d", i)
		tape.Append(cell)
		want = append(want, cell...)
	}
	for range 2 {
		reader, err := tape.Read()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("read %d of %d bytes: %v", len(got), len(want), err)
		}
	}
	if stored, err := os.ReadFile(space.file.Name()); err != nil || len(stored) < len(want)/2 || bytes.Contains(stored, []byte("secret")) {
		t.Errorf("the file has %d bytes, or a cell in clear: %v", len(stored), err)
	}
}
