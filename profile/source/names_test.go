package source

import "testing"

func FuzzNamesSplitAsTheyWereJoined(f *testing.F) {
	for _, seed := range [][2]string{{"a.b", "c"}, {"a", "b.c"}, {`"a`, `b"`}, {`"`, `"."`}, {"public", "Orders"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, schema, table string) {
		if gotSchema, gotTable := SplitName(JoinName(schema, table)); gotSchema != schema || gotTable != table {
			t.Errorf("got %q, %q", gotSchema, gotTable)
		}
	})
}
