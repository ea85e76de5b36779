package metalog

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// tape is a state machine that joins its records.
type tape struct {
	mu   sync.Mutex
	text string
}

func (m *tape) Apply(record []byte) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.text += string(record)
	return []byte(m.text)
}

func (m *tape) Save() ([]byte, error) { return m.Apply(nil), nil }

func (m *tape) Restore(saved []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.text = string(saved)
	return nil
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline, tick := time.Now().Add(30*time.Second), time.Tick(2*time.Millisecond); !holds(); <-tick {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

func openLone(t *testing.T, dir string) (*Log, *tape) {
	t.Helper()
	machine := &tape{}
	log, err := Open(Options{Dir: dir, Node: "n", Changed: func() {}, Logger: slog.New(slog.DiscardHandler)}, machine)
	if err == nil && log.Empty() {
		err = log.Found()
	}
	if err != nil {
		t.Fatal(err)
	}
	return log, machine
}

func mustAppend(t *testing.T, log *Log, record string) (outcome string) {
	t.Helper()
	eventually(t, "a leader", func() bool {
		_, got, err := log.Append(t.Context(), []byte(record))
		if err != nil && !errors.Is(err, ErrNotLeader) {
			t.Fatal(err)
		}
		outcome = string(got)
		return err == nil
	})
	return outcome
}

func TestRecordsApplyOnceAcrossRestarts(t *testing.T) {
	dir := t.TempDir()
	log, _ := openLone(t, dir)
	mustAppend(t, log, "a")
	mustAppend(t, log, "b")
	log.Close()

	log, machine := openLone(t, dir)
	if saved, _ := machine.Save(); string(saved) != "ab" {
		t.Fatalf("before any election the state is %q", saved)
	}
	if got := mustAppend(t, log, "c"); got != "abc" {
		t.Fatalf("state %q", got)
	}
	log.Close()

	if err := os.WriteFile(filepath.Join(dir, "state"), []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	log, _ = openLone(t, dir)
	defer log.Close()
	if got := mustAppend(t, log, "d"); got != "abcd" {
		t.Fatalf("after damage the state is %q", got)
	}
}

func TestLogIsCompacted(t *testing.T) {
	log, _ := openLone(t, "")
	defer log.Close()
	for range 2 * compactEvery {
		mustAppend(t, log, "x")
	}
	eventually(t, "compaction", func() bool {
		first, _ := log.stores.logs.FirstIndex()
		return first > keptRecords
	})
}
