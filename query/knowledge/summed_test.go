package knowledge

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestAGrowingSumOfNotesEqualsAReplay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func() Place { return notedPlace(fmt.Sprint("t", random.IntN(30)), "") }
	bases := []Base{{}}
	for i := range 600 {
		base := bases[max(0, len(bases)-1-random.IntN(20)/19*5)] // now and then an older one grows
		entry := Entry{ID: fmt.Sprint("e", i), Author: "ana", Site: "a", Note: &Note{On: place(), Text: fmt.Sprint(i), Tags: []string{fmt.Sprint(i % 5)}}}
		switch random.IntN(30) {
		case 0:
			entry.Note, entry.Rename = nil, &Rename{From: place(), To: place()}
		case 1:
			entry.Note = &Note{On: place(), DropAll: true}
		case 2:
			entry.Stamp = 1 + random.Int64N(base.Clock+1)
		}
		bases = append(bases, base.Merge([]Entry{entry}, "a"))
		for _, b := range []Base{bases[len(bases)-1], bases[random.IntN(len(bases))]} {
			target := Target{On: place()}
			if got, want := b.Annotations(), b.replay(b.inOrder(anyEntry)); !reflect.DeepEqual(got.All(), want.All()) || !reflect.DeepEqual(got.History(target), want.History(target)) {
				t.Fatalf("after %d writes, the sum of %d entries differs", i, len(b.Entries))
			}
		}
	}
	if entries := len(bases[len(bases)-1].Entries); entries < 300 {
		t.Errorf("only %d writes were taken", entries)
	}
}
