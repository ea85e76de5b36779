package agent_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func startAll(t *testing.T, count int) (*memnet.Network, []*site) {
	network := memnet.New(0)
	sites, _ := federate(t, network, count)
	for _, s := range sites {
		s.start()
	}
	for _, s := range sites {
		s.ready(count)
	}
	return network, sites
}

func (s *site) logFile(name string) string {
	return must(filepath.Glob(filepath.Join(s.config.DataDir, "log", "*", "*", name)))[0]
}

func (s *site) tag(tag string) error {
	_, err := s.ChangeNote(s.t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "itemb"}, Tags: []string{tag}})
	return err
}

func allComeToHaveTags(t *testing.T, sites []*site, want ...string) {
	t.Helper()
	for _, s := range sites {
		eventually(t, func() error {
			notes, err := s.Notes(client.Latest(t.Context()), wire.NoteTarget{})
			if err == nil && (len(notes.Results) != 1 || !slices.Equal(notes.Results[0].Tags, want)) {
				err = fmt.Errorf("%s has %+v", s.config.Site, notes.Results)
			}
			return err
		})
	}
}

func TestALoneAgentOutlivesTheLossOfItsLogsFiles(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	s, tags := sites[0], []string{}
	s.config.Federation = nil
	for _, name := range []string{"raft.db", "seat", "seat*", "state"} {
		for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 20) }} {
			s.start().ready(1)
			tags = append(tags, fmt.Sprint(len(tags)))
			check(t, s.tag(tags[len(tags)-1]))
			s.stop()
			for _, path := range must(filepath.Glob(filepath.Join(s.config.DataDir, "log", "*", "*", name))) {
				check(t, damage(path))
			}
		}
	}
	allComeToHaveTags(t, []*site{s.start()}, tags...)
}

func TestAFederationOfOneOutlivesItsWholeLog(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	s := sites[0].start()
	s.ready(1)
	s.stop()
	check(t, errors.Join(os.Remove(s.logFile("raft.db")), os.Remove(s.logFile("state"))))
	s.start().ready(1)
	check(t, s.tag("new"))
}

func TestAVoterWithoutItsLogHelpsNobodyToLead(t *testing.T) {
	t.Parallel()
	network, sites := startAll(t, 3)
	knows, forgets, lags := sites[0], sites[1], sites[2]
	lags.stop()
	eventually(t, func() error { return knows.tag("early") })
	network.Split(knows.host)
	forgets.stop()
	check(t, os.Remove(forgets.logFile("raft.db")))
	forgets.start()
	lags.start()
	eventually(t, func() error { _, err := lags.Tables(t.Context()); return err })
	if refusal, _ := errors.AsType[*wire.Error](lags.tag("refused")); refusal == nil || refusal.Code != wire.CodeNoQuorum || refusal.InDoubt {
		t.Errorf("a write without a quorum gives %+v", refusal)
	}
	if tables := must(forgets.Tables(t.Context())); tables.Complete || len(tables.Results) != 3 {
		t.Errorf("the member that forgot answers %+v", tables)
	}
	network.Split()
	allComeToHaveTags(t, sites, "early")
}

func TestBothSidesKeepTheirWritesAfterAFolderIsPutBack(t *testing.T) {
	t.Parallel()
	network, sites := startAll(t, 3)
	knows, putBack, lags := sites[0], sites[1], sites[2]
	lags.stop()
	putBack.stop()
	older := t.TempDir()
	check(t, os.CopyFS(older, os.DirFS(putBack.config.DataDir)))
	putBack.start()
	eventually(t, func() error { return knows.tag("early") })
	network.Split(knows.host)
	putBack.stop()
	putBack.config.DataDir = older
	putBack.start()
	lags.start()
	eventually(t, func() error { return lags.tag("later") })
	network.Split()
	allComeToHaveTags(t, sites, "early", "later")
}

func TestAWipedFounderOfTwoReturnsAndIsNeverCompleteAlone(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 2)
	check(t, sites[1].tag("kept"))
	sites[0].stop()
	check(t, os.RemoveAll(sites[0].config.DataDir))
	sites[0].start().waits()
	sites[1].approves(sites[0])
	eventually(t, func() error {
		tables, err := sites[0].Tables(t.Context())
		if err == nil && !tables.Complete {
			return errors.New("it is incomplete")
		} else if err == nil && len(tables.Results) != 2 {
			t.Fatalf("it answers %+v", tables)
		}
		return err
	})
	eventually(t, func() error { return sites[0].tag("new") })
	allComeToHaveTags(t, sites, "kept", "new")
}

func TestRecoverNeedsOnlyTheRaftLog(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	check(t, sites[0].tag("kept"))
	for _, s := range sites {
		s.stop()
	}
	check(t, os.Remove(sites[0].logFile("state")))
	must(sites[0].start().Recover(t.Context()))
	allComeToHaveTags(t, sites[:1], "kept")
	if tables := must(sites[0].Tables(t.Context())).Results; len(tables) != 3 {
		t.Errorf("it knows %+v", tables)
	}
}

func TestAMemberWithAFullDiskSaysSoAndReturns(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 3)
	var full atomic.Bool
	s := sites[0]
	s.options.DiskFault = func() error { return map[bool]error{true: syscall.ENOSPC}[full.Load()] }
	for _, member := range sites {
		member.start()
	}
	s.ready(3)
	full.Store(true)
	eventually(t, func() error { return sites[1].tag("elsewhere") })
	eventually(t, func() error {
		if failure := must(s.Status(t.Context(), 1)).Failure; !strings.Contains(failure, syscall.ENOSPC.Error()) {
			return fmt.Errorf("its failure is %q", failure)
		}
		return nil
	})
	if refusal, _ := errors.AsType[*wire.Error](s.tag("refused")); refusal == nil || refusal.Code != wire.CodeFailing || refusal.InDoubt {
		t.Errorf("a write gives %+v", refusal)
	}
	if tables := must(s.Tables(t.Context())); tables.Complete || !strings.Contains(fmt.Sprint(tables.Warnings), "behind") {
		t.Errorf("it answers %+v", tables.Answer)
	}
	full.Store(false)
	allComeToHaveTags(t, sites, "elsewhere")
}

func TestALeaderThatCannotStoreItsStateHoldsUpNoSnapshot(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	leader := must(sites[0].Status(t.Context(), 3)).Leader
	at := slices.IndexFunc(sites, func(s *site) bool { return s.config.Site == leader })
	// As on a full disk, raft.db still has room, and no new file can take the place of the state.
	state, other := sites[at].logFile("state"), sites[(at+1)%3]
	eventually(t, func() error { return errors.Join(os.RemoveAll(state), os.Mkdir(state, 0o700)) })
	check(t, os.WriteFile(filepath.Join(other.config.Sources[0].Path, "added.csv"), []byte("a,b\n1,2\n"), 0o600))
	eventually(t, func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 100*tick)
		defer cancel()
		_, err := other.Refresh(ctx, wire.RefreshRequest{})
		return err
	})
	check(t, os.Remove(state))
	sites[at].ready(3)
}

func TestRecoveringAgainAtOnceKeepsTheOtherSites(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	sites[0].stop()
	sites[1].stop()
	survivor := sites[2]
	survivor.stop()
	survivor.start()
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() {
			// Calls that are given up at once fall into every stage of the first.
			for range 50 {
				ctx, cancel := context.WithTimeout(t.Context(), tick/10)
				_, _ = survivor.Recover(ctx)
				cancel()
			}
		})
	}
	if _, err := survivor.Recover(t.Context()); err != nil && !client.HasCode(err, wire.CodeRefused) {
		t.Error(err)
	}
	calls.Wait()
	eventually(t, func() error { return survivor.tag("after") })
	if members := must(survivor.Members(t.Context())).Results; len(members) != 3 {
		t.Errorf("the members are %+v", members)
	}
}

func TestARemovedSiteSaysSoWhenItIsWrittenTo(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	must(sites[0].RemoveMember(t.Context(), sites[2].config.Site))
	eventually(t, func() error {
		if err := sites[2].tag("late"); !client.HasCode(err, wire.CodeRefused) || !strings.Contains(err.Error(), "was removed") {
			return fmt.Errorf("a write gives %w", err)
		}
		return nil
	})
}

func TestAViewThatIsSavedButNotYetInTheLogIsInDoubt(t *testing.T) {
	t.Parallel()
	s, _ := ownerAndOther(t)
	s.config.Federation = nil
	var freed atomic.Bool
	// The disk is full from the moment that the view's definition is on it.
	s.options.DiskFault = func() error {
		if saved, _ := os.ReadFile(filepath.Join(s.config.DataDir, "views")); !freed.Load() && strings.Contains(string(saved), "sums") {
			return syscall.ENOSPC
		}
		return nil
	}
	s.start().ready(1)
	_, err := s.CreateView(t.Context(), wire.ViewRequest{Name: "sums", SQL: "SELECT amount FROM closures"})
	if refusal, _ := errors.AsType[*wire.Error](err); refusal == nil || !refusal.InDoubt {
		t.Errorf("the write gives %v", err)
	}
	freed.Store(true)
	eventually(t, func() error { _, err := s.Views(t.Context(), "sums"); return err })
}
