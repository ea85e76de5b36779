package agent_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

var askedKey = regexp.MustCompile(`waits for approval.* --key ([a-z2-7-]+)`)

// waits returns the key that the site tells its operator to have approved.
func (s *site) waits() (key string) {
	s.t.Helper()
	eventually(s.t, func() error {
		status := must(s.Status(s.t.Context(), 1))
		found := askedKey.FindStringSubmatch(status.Waiting)
		if found == nil || status.Ready || strings.Contains(fmt.Sprint(status.Warnings), "recover") {
			return fmt.Errorf("%s does not wait: %+v", s.config.Site, status)
		}
		key = found[1]
		return nil
	})
	return key
}

func (s *site) approves(other *site) {
	s.t.Helper()
	key := other.waits()
	eventually(s.t, func() error {
		approved, err := s.ApproveMember(s.t.Context(), wire.Approval{Site: other.config.Site, Key: key})
		if err == nil && approved.Results[0].Key != key {
			s.t.Fatalf("%+v was approved in place of %s", approved.Results, key)
		}
		return err
	})
}

func (s *site) knowsItWasRemoved() {
	s.t.Helper()
	eventually(s.t, func() error {
		status := must(s.Status(s.t.Context(), 1))
		if !strings.Contains(status.Failure, "was removed") {
			return fmt.Errorf("its status is %+v", status)
		}
		return nil
	})
	if warnings := fmt.Sprint(must(s.Members(s.t.Context())).Warnings); strings.Contains(warnings, "recover") {
		s.t.Errorf("a removed site advises: %s", warnings)
	}
}

// stores reports whether a text is anywhere in the site's data folder.
func (s *site) stores(text string) (found bool) {
	_ = filepath.WalkDir(s.config.DataDir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		found = found || bytes.Contains(content, []byte(text))
		return nil
	})
	return found
}

func (s *site) memberNames() (names []string) {
	for _, member := range must(s.Members(s.t.Context())).Results {
		names = append(names, member.Site)
	}
	return names
}

// outsider is an agent with the secret and no sources.
func outsider(t *testing.T, network *memnet.Network, name string, number byte, joins *site) *site {
	return newSite(t, name, network.Host(number), []string{joins.config.Federation.Listen})
}

func TestASiteThatWaitsLearnsNoName(t *testing.T) {
	t.Parallel()
	sites, folders := federate(t, memnet.New(0), 2)
	founder, joiner := sites[0], sites[1]
	founder.config.Federation.Admit = config.AdmitApproved
	var mu sync.Mutex
	var sent bytes.Buffer
	founder.options.Tap = func(message []byte) {
		mu.Lock()
		defer mu.Unlock()
		sent.Write(message)
	}
	joiner.start() // so that it greets while the founder's log is still empty
	founder.start().ready(1)
	key := joiner.waits()
	eventually(t, func() error {
		if members := must(founder.Members(t.Context())); len(members.Waiting) != 1 || members.Waiting[0].Key != key || len(members.Results) != 1 {
			return fmt.Errorf("the founder lists %+v", members)
		}
		return nil
	})
	mu.Lock()
	if sent.Len() == 0 || strings.Contains(sent.String(), founder.config.Site) || strings.Contains(sent.String(), "itemb.csv") {
		t.Errorf("the founder sent %q", sent.String())
	}
	mu.Unlock()
	founder.approves(joiner)
	converge(t, sites, loneGraph(t, folders))
	if entered := must(joiner.Members(t.Context())).Results[0]; entered.Key != key || entered.ApprovedAt != founder.config.Site {
		t.Errorf("the log has %+v", entered)
	}
}

func TestOneSiteThatAsksForApprovalClosesEveryDoor(t *testing.T) {
	t.Parallel()
	network := memnet.New(0)
	sites, _ := federate(t, network, 3)
	sites[2].config.Federation.Admit = config.AdmitApproved
	sites[0].start()
	sites[1].start().ready(2)
	sites[2].start().ready(3)
	eventually(t, func() error { return sites[2].tag("after its settings") })
	allComeToHaveTags(t, sites, "after its settings")
	first, second := outsider(t, network, "late", 8, sites[0]).start(), outsider(t, network, "late", 9, sites[0]).start()
	if first.waits() == second.waits() {
		t.Fatal("two sites have one key")
	}
	// Neither greets this member, so it knows of them from another.
	eventually(t, func() error {
		if waiting := must(sites[1].Members(t.Context())).Waiting; len(waiting) != 2 {
			return fmt.Errorf("%+v wait", waiting)
		}
		return nil
	})
	for key, want := range map[string]string{"": "2 agents wait", "aaaa": "another key"} {
		if _, err := sites[1].ApproveMember(t.Context(), wire.Approval{Site: "late", Key: key}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with the key %q, approving gives %v", key, err)
		}
	}
	sites[1].approves(second)
	second.ready(4)
	if _, err := sites[1].ApproveMember(t.Context(), wire.Approval{Site: "late"}); err == nil || first.stores("itemb.csv") {
		t.Errorf("the other took the place of a site that is online: %v", err)
	}
}

func TestTheSecretTakesNoOfflineSitesName(t *testing.T) {
	t.Parallel()
	network, sites := startAll(t, 3)
	sites[2].stop()
	impostor := outsider(t, network, sites[2].config.Site, 9, sites[0]).start()
	impostor.waits()
	eventually(t, func() error { return sites[0].tag("meanwhile") })
	if waiting := must(sites[0].Members(t.Context())).Waiting; impostor.stores("itemb.csv") || len(waiting) != 1 || !waiting[0].Replaces {
		t.Errorf("it has learnt names, or is listed as %+v", waiting)
	}
	impostor.stop()
	sites[2].start().ready(3)
}

func TestARemovedSiteIsShutOutUntilItIsApproved(t *testing.T) {
	t.Parallel()
	for _, members := range []int{2, 3} {
		for _, leads := range []bool{false, true} {
			t.Run(fmt.Sprint(members, " members, the leader: ", leads), func(t *testing.T) {
				t.Parallel()
				_, sites := startAll(t, members)
				leader := sites[0].ready(members).Leader
				gone := sites[slices.IndexFunc(sites, func(s *site) bool { return s.config.Site == leader == leads })]
				left := slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return s == gone })
				must(left[0].RemoveMember(t.Context(), gone.config.Site))
				gone.knowsItWasRemoved()
				left[0].ready(members - 1)
				text := "written after the removal"
				own := strings.TrimSuffix(must(os.ReadDir(left[0].config.Sources[0].Path))[0].Name(), ".csv")
				eventually(t, func() error {
					_, err := left[0].ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: own}, Text: &text})
					return err
				})
				if _, err := gone.Recover(t.Context()); !client.HasCode(err, wire.CodeRefused) {
					t.Errorf("recover at a removed site gives %v", err)
				}
				gone.stop()
				check(t, os.RemoveAll(filepath.Join(gone.config.DataDir, "log")))
				gone.config.Federation.Bootstrap, gone.config.Federation.Join = false, []string{left[0].config.Federation.Listen}
				gone.start().waits()
				if gone.stores(text) {
					t.Error("it has a note that was written after its removal")
				}
				left[0].approves(gone)
				gone.ready(members)
				eventually(t, func() error { return map[bool]error{false: errors.New("it lacks the note")}[gone.stores(text)] })
			})
		}
	}
}

func TestASiteCanRemoveItself(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	must(sites[2].RemoveMember(t.Context(), sites[2].config.Site))
	sites[2].knowsItWasRemoved()
	sites[0].ready(2)
}

func TestNobodyFollowsTheRecoveryOfASiteThatWasRemoved(t *testing.T) {
	t.Parallel()
	network, sites := startAll(t, 3)
	gone := sites[2]
	network.Split(gone.host)
	eventually(t, func() error { _, err := sites[0].RemoveMember(t.Context(), gone.config.Site); return err })
	eventually(t, func() error { _, err := gone.Recover(t.Context()); return err })
	eventually(t, func() error { return sites[0].tag("kept from it") })
	allComeToHaveTags(t, sites[:2], "kept from it")
	network.Split()
	gone.knowsItWasRemoved()
	for _, s := range sites[:2] {
		if s.ready(2); len(s.memberNames()) != 2 || gone.stores("kept from it") {
			t.Errorf("%s lists %v", s.config.Site, s.memberNames())
		}
	}
}

func TestAMemberThatWasAwayLearnsOfApprovalsFromALeaderThatItNeverMet(t *testing.T) {
	t.Parallel()
	network := memnet.New(0)
	sites, _ := federate(t, network, 4)
	founder, away := sites[0], sites[1]
	founder.config.Federation.Admit = config.AdmitApproved
	founder.start().approves(away.start())
	away.ready(2)
	away.stop()
	founder.approves(sites[2].start())
	founder.approves(sites[3].start())
	eventually(t, func() error {
		voters := slices.DeleteFunc(must(founder.Members(t.Context())).Results, func(m wire.Member) bool { return !m.Voter })
		return map[bool]error{false: fmt.Errorf("%+v vote", voters)}[len(voters) == 3]
	})
	founder.stop()
	eventually(t, func() error { return sites[2].tag("led by a newcomer") })
	founder.start().ready(3)
	away.start().ready(4)
}

func TestWipedVotersAreApprovedWithoutAQuorum(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	check(t, sites[0].tag("kept"))
	for _, wiped := range sites[1:] {
		wiped.stop()
		check(t, os.RemoveAll(wiped.config.DataDir))
	}
	sites[0].approves(sites[1].start())
	// The other may get as far as gossip through the first, which knows nobody yet. It must still come to wait.
	sites[2].start()
	eventually(t, func() error { return sites[0].tag("kept") })
	sites[0].approves(sites[2])
	allComeToHaveTags(t, sites, "kept")
}

func TestAWipedMemberThatHasItsKeyBackNeedsNoApproval(t *testing.T) {
	t.Parallel()
	_, sites := startAll(t, 3)
	wiped := sites[2]
	wiped.stop()
	path := filepath.Join(wiped.config.DataDir, "key")
	key := must(os.ReadFile(path))
	check(t, errors.Join(os.RemoveAll(wiped.config.DataDir), os.Mkdir(wiped.config.DataDir, 0o700), os.WriteFile(path, key, 0o600)))
	wiped.start().ready(3)
}
