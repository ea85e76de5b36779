package metalog

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/raft"

	"aurum/config/datadir"
)

// tape is a state machine that joins its records.
type tape struct {
	mu    sync.Mutex
	text  string
	saves int
}

func (m *tape) Apply(record []byte) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if string(record) == "unknown" {
		return nil, datadir.ErrNewer
	}
	m.text += string(record)
	return []byte(m.text), nil
}

func (m *tape) String() string        { text, _ := m.Apply(nil); return string(text) }
func (m *tape) Save() ([]byte, error) { m.saves++; return m.Apply(nil) }
func (m *tape) Digest() uint64        { return uint64(len(m.String())) }
func (m *tape) Discard([]byte) error  { return nil }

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

func loneOptions(dir string) Options {
	options := Options{Dir: dir, Node: "n", Found: true, Changed: func() {}, Logger: slog.New(slog.DiscardHandler)}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		options.Stage = Started
	}
	return options
}

func openLone(t *testing.T, dir string) (*Log, *tape) {
	t.Helper()
	machine := &tape{}
	log, err := Open(loneOptions(dir), machine)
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

// holding names a file under dir with a text in it, or is empty.
func holding(dir, text string) (found string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) && !strings.HasPrefix(filepath.Base(path), "state") {
			found = path
		}
		return nil
	})
	return found
}

func compacted(t *testing.T, log *Log) {
	t.Helper()
	if err := log.Compact(t.Context()); err != nil {
		t.Fatal(err)
	}
	eventually(t, "compaction", func() bool {
		first, _ := log.store.FirstIndex()
		return first > keptRecords
	})
}

func TestCompactionLeavesNoByteOfARecord(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	log, _ := openLone(t, dir)
	defer log.Close()
	mustAppend(t, log, "a secret")
	if holding(dir, "a secret") == "" {
		t.Fatal("the record was never in the log")
	}
	compacted(t, log)
	eventually(t, "the record to go", func() bool { return holding(dir, "a secret") == "" })
}

func TestAMemberThatMissedACompactionDropsItsRecordsToo(t *testing.T) {
	t.Parallel()
	_, toFollower := raft.NewInmemTransport("n")
	_, toLeader := raft.NewInmemTransport("f")
	toFollower.Connect("f", toLeader)
	leading, following := loneOptions(t.TempDir()), loneOptions(t.TempDir())
	leading.Transport, leading.Timeout = toFollower, 50*time.Millisecond
	following.Transport, following.Node, following.Found = toLeader, "f", false
	leader, follower := must(Open(leading, &tape{})), must(Open(following, &tape{}))
	defer leader.Close()
	mustAppend(t, leader, "a secret")
	if err := leader.Make(t.Context(), Change{Add, "f"}); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the record", func() bool { return follower.Applied() == leader.Applied() })
	toFollower.Disconnect("f")
	mustAppend(t, leader, "b")
	compacted(t, leader)
	toFollower.Connect("f", toLeader)
	eventually(t, "the record to go", func() bool {
		return follower.Applied() == leader.Applied() && holding(filepath.Join(following.Dir, storeFile), "a secret") == ""
	})
	want := mustAppend(t, leader, "c")
	eventually(t, "the next record", func() bool { return follower.Applied() == leader.Applied() })
	follower.Close()
	following.Stage = Started
	machine := &tape{}
	defer must(Open(following, machine)).Close()
	if machine.String() != want {
		t.Errorf("after a restart the state is %q", machine)
	}
}

// Whichever byte changes, a log either opens with all that it had, or says that it has forgotten.
func TestNoChangedByteIsBelieved(t *testing.T) {
	t.Parallel()
	whole := t.TempDir()
	log, _ := openLone(t, whole)
	mustAppend(t, log, "a")
	compacted(t, log)
	want := mustAppend(t, log, "the limit is 1000")
	servers := log.Servers()
	log.Close()
	files := append(must(filepath.Glob(filepath.Join(whole, "snapshots", "*", "*"))), filepath.Join(whole, "state"))
	rng, refused := rand.New(rand.NewPCG(1, 2)), 0
	for turn := range 150 {
		file := filepath.Join(whole, storeFile)
		if turn%3 == 0 {
			file = files[rng.IntN(len(files))]
		}
		data := must(os.ReadFile(file))
		at := rng.IntN(len(data))
		for data[at] == 0 && turn%5 != 0 { // most of a database is padding
			at = rng.IntN(len(data))
		}
		if turn == 1 {
			at = bytes.LastIndex(data, []byte("1000"))
		}
		data[at] ^= 1 << rng.IntN(8)
		dir := t.TempDir()
		if err := errors.Join(os.CopyFS(dir, os.DirFS(whole)), os.WriteFile(filepath.Join(dir, must(filepath.Rel(whole, file))), data, 0o600)); err != nil {
			t.Fatal(err)
		}
		salvaged := &tape{}
		if _, err := Salvage(loneOptions(dir), salvaged); err != nil || salvaged.String() != want {
			t.Fatalf("byte %d of %s: salvaged %q, %v", at, file, salvaged, err)
		}
		log, err := Open(loneOptions(dir), &tape{})
		if errors.Is(err, ErrForgot) {
			refused++
			continue
		} else if err != nil {
			t.Fatalf("byte %d of %s: %v", at, file, err)
		}
		if got := mustAppend(t, log, "!"); got != want+"!" || !slices.Equal(log.Servers(), servers) {
			t.Fatalf("byte %d of %s gives %q and %v", at, file, got, log.Servers())
		}
		log.Close()
	}
	if refused == 0 {
		t.Error("no change was noticed")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestALogThatIsBehindItsStateHasForgotten(t *testing.T) {
	dir := t.TempDir()
	log, _ := openLone(t, dir)
	mustAppend(t, log, "a")
	path := filepath.Join(dir, storeFile)
	older := must(os.ReadFile(path))
	mustAppend(t, log, "b")
	log.Close()
	for name, data := range map[string][]byte{"older": older, "cut short": older[:9000], "empty": {}, "gone": nil} {
		err := os.WriteFile(path, data, 0o600)
		if data == nil {
			err = os.Remove(path)
		}
		if _, opening := Open(loneOptions(dir), &tape{}); err != nil || !errors.Is(opening, ErrForgot) {
			t.Errorf("%s: %v, %v", name, err, opening)
		}
	}
}

func TestAnUnknownRecordEndsAllApplying(t *testing.T) {
	log, machine := openLone(t, t.TempDir())
	defer log.Close()
	mustAppend(t, log, "a")
	for _, record := range []string{"unknown", "b"} {
		if _, _, err := log.Append(t.Context(), []byte(record)); !errors.Is(err, datadir.ErrNewer) {
			t.Errorf("%s: %v", record, err)
		}
	}
	if machine.String() != "a" || !errors.Is(log.Mend(), datadir.ErrNewer) {
		t.Errorf("the state is %q, and the failure %v", machine, log.Failure())
	}
}

func TestAFullDiskAcknowledgesNothingUntilItIsMended(t *testing.T) {
	var full atomic.Bool
	options := loneOptions(t.TempDir())
	options.DiskFault = func() error { return map[bool]error{true: syscall.ENOSPC}[full.Load()] }
	log := must(Open(options, &tape{}))
	defer log.Close()
	mustAppend(t, log, "a")
	full.Store(true)
	if _, _, err := log.Append(t.Context(), []byte("b")); err == nil || !errors.Is(log.Mend(), syscall.ENOSPC) {
		t.Fatalf("the append gives %v, and the failure is %v", err, log.Failure())
	}
	full.Store(false)
	if err := log.Mend(); err != nil || mustAppend(t, log, "c") != "ac" {
		t.Fatal("after mending:", err)
	}
}
