package metalog

import (
	"bytes"
	"os"
	"testing"

	"github.com/hashicorp/raft"
)

func TestALargeStateSurvivesThroughItsTail(t *testing.T) {
	options := Options{Dir: t.TempDir(), Changed: func() {}}
	open := func() (*applier, *tape) {
		state := &tape{}
		a, err := newApplier(options, state)
		if err != nil {
			t.Fatal(err)
		}
		return a, state
	}
	a, live := open()
	add := func(record []byte) {
		a.Apply(&raft.Log{Index: a.index + 2, Data: record})
		if read, stored := open(); stored.text != live.text || read.index != a.index {
			t.Fatalf("at index %d the disk holds %d bytes, not %d", a.index, len(stored.text), len(live.text))
		}
	}
	add(make([]byte, tailFromBytes))
	const recordBytes = 4 << 10
	for n := range byte(20) {
		add(bytes.Repeat([]byte{n}, recordBytes))
	}
	if live.saves != 2 {
		t.Errorf("the state was written %d times, not at first and when its tail was full", live.saves)
	}

	whole := len(live.text)
	tail, _ := os.ReadFile(a.path + tailSuffix)
	if err := os.WriteFile(a.path+tailSuffix, tail[:len(tail)-1], 0o600); err != nil {
		t.Fatal(err)
	}
	if a, live = open(); len(live.text) != whole-recordBytes {
		t.Errorf("a torn tail gives %d bytes of %d", len(live.text), whole)
	}
	add([]byte("after the crash"))
}
