package agent_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	raftboltdb "github.com/hashicorp/raft-boltdb/v2" //nolint:depguard // the test counts what the store really holds

	"aurum/agent/audit"
	"aurum/agent/wire"
	"aurum/federation/memnet"
	"aurum/profile/history"
)

// footprint is what an agent holds. Raft's store reuses its pages and never shrinks, so its records are counted instead.
// The audit log gains a line for each refresh that the test asks for, up to a bound that package audit tests.
type footprint struct{ heap, goroutines, files, bytes, records int64 }

func (s *site) footprint() (f footprint, err error) {
	err = filepath.WalkDir(s.config.DataDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if entry.Name() == audit.File {
			return nil
		}
		if entry.Name() == "raft.db" {
			f.records, err = countRecords(s.t, path)
			return err
		}
		info, err := entry.Info()
		if err == nil {
			f.files, f.bytes = f.files+1, f.bytes+info.Size()
		}
		return err
	})
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	f.heap, f.goroutines = int64(memory.HeapAlloc), int64(runtime.NumGoroutine())
	return f, err
}

// countRecords opens a copy, since the agent has the store locked.
func countRecords(t *testing.T, path string) (int64, error) {
	copied := filepath.Join(t.TempDir(), "copy")
	check(t, os.WriteFile(copied, must(os.ReadFile(path)), 0o600))
	store, err := raftboltdb.NewBoltStore(copied)
	if err != nil {
		return 0, err
	}
	count := must(store.LastIndex()) - must(store.FirstIndex()) + 1
	return int64(count), store.Close()
}

func TestAThousandEpochsLeaveNothingBehind(t *testing.T) {
	epochs := 1000
	if raced {
		epochs = 2 * history.MaxEvents
	}
	folder := filepath.Join(t.TempDir(), "stock")
	writeLink(t, folder, 0, 0)
	s := newSite(t, "lone", memnet.New(0).Host(1), nil, folder)
	s.config.Federation, s.options.Logger = nil, nil
	snapshot := s.start().ready(1).Snapshot
	// Each version has new values and a jump in rows, so nothing is stored twice and the history fills up.
	run := func(from, to int) {
		for version := from; version < to; version++ {
			var text strings.Builder
			text.WriteString("itemb_code,batch\n")
			for row := range 10 + 10*(version%2) {
				fmt.Fprintf(&text, "marker-1-%d,batch-%04d-%d\n", row, version, row)
			}
			check(t, os.WriteFile(filepath.Join(folder, "moves.csv"), []byte(text.String()), 0o600))
			next := must(s.Refresh(t.Context(), wire.RefreshRequest{})).Snapshot
			if next <= snapshot {
				t.Fatalf("version %d made no epoch", version)
			}
			snapshot = next
			must(s.Query(t.Context(), wire.Query{SRQL: `pkfkCandidate("moves") OR valueSearch("marker-1-3")`}))
		}
		// A snapshot that stands gets this index unasked, so both measurements have it.
		must(s.Query(t.Context(), wire.Query{SRQL: `unionable("moves")`}))
	}
	run(0, history.MaxEvents)
	var early, late footprint
	eventually(t, func() (err error) { early, err = s.footprint(); return err })
	run(history.MaxEvents, epochs)

	// The slack is for raft's checkpoints and the runtime. A leak of 100 bytes or of one file in each epoch exceeds it.
	limit := footprint{heap: early.heap + 64<<10, goroutines: early.goroutines + 2, files: early.files + 4, bytes: early.bytes + 8<<10, records: 400}
	eventually(t, func() (err error) {
		if late, err = s.footprint(); err != nil {
			return err
		}
		if late.heap > limit.heap || late.goroutines > limit.goroutines || late.files > limit.files || late.bytes > limit.bytes || late.records > limit.records {
			return fmt.Errorf("the agent grew from %+v to %+v, over %+v", early, late, limit)
		}
		return nil
	})
	t.Logf("from %+v to %+v at snapshot %d", early, late, snapshot)
}
