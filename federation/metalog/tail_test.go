package metalog

import (
	"bytes"
	"os"
	"testing"

	"github.com/hashicorp/raft"
)

// joined is a state of all its records, end to end.
type joined struct {
	all   []byte
	saves int
}

func (j *joined) Apply(record []byte) []byte { j.all = append(j.all, record...); return nil }
func (j *joined) Save() ([]byte, error)      { j.saves++; return j.all, nil }
func (j *joined) Restore(saved []byte) error { j.all = bytes.Clone(saved); return nil }

func TestALargeStateSurvivesThroughItsTail(t *testing.T) {
	options := Options{Dir: t.TempDir(), Changed: func() {}}
	open := func() (*applier, *joined) {
		state := &joined{}
		a, err := newApplier(options, state)
		if err != nil {
			t.Fatal(err)
		}
		return a, state
	}
	a, live := open()
	add := func(record []byte) {
		a.Apply(&raft.Log{Index: a.index.Load() + 2, Data: record})
		if read, stored := open(); !bytes.Equal(stored.all, live.all) || read.index.Load() != a.index.Load() {
			t.Fatalf("at index %d the disk holds %d bytes, not %d", a.index.Load(), len(stored.all), len(live.all))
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

	whole := len(live.all)
	tail, _ := os.ReadFile(a.path + tailSuffix)
	if err := os.WriteFile(a.path+tailSuffix, tail[:len(tail)-1], 0o600); err != nil {
		t.Fatal(err)
	}
	if a, live = open(); len(live.all) != whole-recordBytes {
		t.Errorf("a torn tail gives %d bytes of %d", len(live.all), whole)
	}
	add([]byte("after the crash"))
}
