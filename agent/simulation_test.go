package agent_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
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

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
	"aurum/query/gindex"
)

var (
	seedCount = flag.Uint64("seeds", 6, "how many seeds the simulation runs")
	firstSeed = flag.Uint64("first-seed", 0, "the first of them")
	showTally = flag.Bool("tally", false, "print what the simulation did")
)

// The data of the first two sites has two versions. Their graphs are the same for every seed.
type dataVersions struct{ members, first, second int }

var loneGraphs sync.Map // dataVersions → func() []string

func graphOf(t *testing.T, v dataVersions) []string {
	graph, _ := loneGraphs.LoadOrStore(v, sync.OnceValue(func() []string {
		_, folders := federate(t, memnet.New(0), v.members)
		writeLink(t, folders[0], 0, v.first)
		writeLink(t, folders[1], 1, v.second)
		return loneGraph(t, folders)
	}))
	return graph.(func() []string)()
}

// simulation is one seed's federation, and what its users were told.
type simulation struct {
	t       *testing.T
	rng     *rand.Rand
	network *memnet.Network
	sites   []*site
	folders []string
	full    map[*site]*atomic.Bool

	data  dataVersions
	right []dataVersions // what a complete answer may show now
	// copies holds a data folder of each site, and backup a backup, from when the federation was whole.
	copies map[*site]string
	backup []byte

	// Each write sets the note's text and adds a key. outcomes says, by key, whether it must or must not take effect.
	writes   []string
	outcomes map[string]bool
	tally    map[string]int
}

// TestSimulation puts federations of two to seven members through seeded faults of networks and disks, with recover and
// restore. All along, an answer is a right graph or says what it lacks. After each round, every member has the lone
// agent's graph, every acknowledged write, and no refused one.
func TestSimulation(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	total := map[string]int{}
	t.Cleanup(func() {
		for _, what := range slices.Sorted(maps.Keys(total)) {
			if *showTally {
				fmt.Printf("%7d %s\n", total[what], what)
			}
		}
	})
	for seed := *firstSeed; seed < *firstSeed+map[bool]uint64{false: *seedCount, true: 1}[raced]; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, seed)
			for range 2 {
				s.round()
			}
			mu.Lock()
			defer mu.Unlock()
			for what, count := range s.tally {
				total[what] += count
			}
		})
	}
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		t: t, rng: rand.New(rand.NewPCG(seed, 7)), network: memnet.New(seed),
		full: map[*site]*atomic.Bool{}, copies: map[*site]string{}, outcomes: map[string]bool{}, tally: map[string]int{},
	}
	s.data.members = []int{3, 2, 3, 7, 3, 4, 3, 2, 3, 5, 3, 3}[seed%12]
	s.sites, s.folders = federate(t, s.network, s.data.members)
	for _, n := range s.rng.Perm(len(s.sites)) {
		full := new(atomic.Bool)
		s.full[s.sites[n]], s.sites[n].options.DiskFault = full, func() error { return map[bool]error{true: syscall.ENOSPC}[full.Load()] }
		s.sites[n].start()
	}
	s.heal()
	return s
}

func (s *simulation) note(what string, sites ...*site) {
	s.tally[what]++
	for _, member := range sites {
		what += " " + member.config.Site
	}
	s.t.Log("simulation:", what)
}

// round leaves some members behind, harms another, and then may cut off those that know the most.
func (s *simulation) round() {
	order := s.rng.Perm(len(s.sites))
	victim, others := s.sites[order[0]], make([]*site, 0, len(order))
	for _, n := range order[1:] {
		others = append(others, s.sites[n])
	}
	s.backup = must(victim.Backup(s.t.Context())).File
	if s.copies[victim] == "" {
		victim.stop()
		s.copies[victim] = s.t.TempDir()
		check(s.t, os.CopyFS(s.copies[victim], os.DirFS(victim.config.DataDir)))
		victim.start().ready(len(s.sites))
	}
	s.changeData()
	s.network.Degrade(time.Duration(s.rng.IntN(5))*time.Millisecond, s.rng.Float64()/10)
	// Of two members only one votes, so a write that the other has missed has no second copy.
	behind := others[:len(others)/2]
	s.cutOff(behind)
	s.use(6)
	if len(behind) == 0 {
		s.settle()
	}
	canFound := s.harm(victim)
	if s.network.Split(); s.rng.IntN(3) > 0 && (len(behind) > 0 || !canFound) {
		s.cutOff(others[len(behind):])
	}
	s.startAll(append(behind[:len(behind):len(behind)], victim))
	s.use(5)
	s.approveWaiting()
	s.use(5)
	s.intervene(victim)
	s.use(6)
	s.heal()
}

func (s *simulation) changeData() {
	n, version := 0, &s.data.first
	if s.rng.IntN(2) == 0 {
		n, version = 1, &s.data.second
	}
	*version = 1 - *version
	s.right = append(s.right, s.data)
	s.sites[n].stop()
	writeLink(s.t, s.folders[n], n, *version)
	s.sites[n].start()
}

func (s *simulation) cutOff(sites []*site) {
	var hosts []memnet.Host
	for _, member := range sites {
		hosts = append(hosts, member.host)
	}
	s.network.Split(hosts...)
	if len(sites) == 0 {
		return
	}
	if s.rng.IntN(2) == 0 {
		s.note("partitions", sites...)
		return
	}
	s.note("crashes", sites...) // the cut keeps them from saying goodbye
	for _, member := range sites {
		member.stop()
	}
}

// harm stops a member and does something to its disk. It reports whether the member may now take itself for a new founder,
// which it can only find out from another member.
func (s *simulation) harm(victim *site) (canFound bool) {
	t, dir := s.t, victim.config.DataDir
	fault := s.rng.IntN(12)
	if fault == 0 {
		s.note("full disks", victim)
		s.full[victim].Store(true)
		return false
	}
	s.network.Split(victim.host)
	victim.stop()
	files := func(pattern string) []string {
		return must(filepath.Glob(filepath.Join(dir, "log", "*", "*", pattern)))
	}
	change := func(paths []string, edit func([]byte) []byte) {
		path := paths[s.rng.IntN(len(paths))]
		check(t, os.WriteFile(path, edit(must(os.ReadFile(path))), 0o600))
	}
	switch fault {
	case 1:
		s.note("new addresses", victim)
		victim.config.Federation.Listen = victim.host.Address(uint16(8000 + s.rng.IntN(1000)))
	case 2, 3:
		s.note("wiped data folders", victim)
		check(t, os.RemoveAll(dir))
		return victim.config.Federation.Bootstrap
	case 4, 5, 6:
		s.note("data folders put back", victim)
		check(t, errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(s.copies[victim]))))
		// It cannot know that it is behind, and may lead with each site's data of any time.
		for first := range 2 {
			s.right = append(s.right, dataVersions{s.data.members, first, 0}, dataVersions{s.data.members, first, 1})
		}
	case 7, 8:
		name := []string{"raft.db", "raft.db", "seat", "state"}[s.rng.IntN(4)]
		s.note("lost "+name, victim)
		for _, path := range files(name) {
			check(t, os.Remove(path))
		}
	case 9:
		s.note("files cut short", victim)
		change(files("raft.db"), func(data []byte) []byte { return data[:s.rng.IntN(len(data))] })
	default:
		s.note("changed bytes", victim)
		change(slices.Concat(files("raft.db"), files("raft.db"), files("seat"), files("state")), func(data []byte) []byte {
			at := s.rng.IntN(len(data))
			if write := strings.LastIndex(string(data), "write "); write >= 0 && s.rng.IntN(2) == 0 {
				at = write + len("write ")
			}
			data[at] ^= 1 << s.rng.IntN(3)
			return data
		})
	}
	return false
}

// intervene does what an operator might, wisely or not.
func (s *simulation) intervene(victim *site) {
	member := s.sites[s.rng.IntN(len(s.sites))]
	if member.agent == nil {
		member = victim
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), 4*tick)
	defer cancel()
	switch s.rng.IntN(3) {
	case 0:
		if _, err := member.Restore(ctx, wire.Restoration{File: s.backup}); err == nil {
			s.note("restores", member)
		}
	default:
		if _, err := member.Recover(ctx); !client.HasCode(err, wire.CodeRefused) {
			s.note("recoveries", member)
		}
	}
}

func (s *simulation) startAll(sites []*site) {
	for _, member := range sites {
		if member.agent == nil {
			member.start()
		}
	}
}

// use asks and writes at random members for some ticks.
func (s *simulation) use(ticks time.Duration) {
	for end, pace := time.Now().Add(ticks*tick), time.Tick(tick/2); time.Now().Before(end); <-pace {
		if member := s.sites[s.rng.IntN(len(s.sites))]; member.agent != nil {
			s.ask(member)
			s.write(member)
		}
	}
}

func (s *simulation) ask(member *site) {
	got, answer, err := member.graph()
	switch {
	case client.HasCode(err, wire.CodeNoSnapshot), err != nil && strings.Contains(err.Error(), gindex.ErrExpired.Error()):
	case err != nil:
		s.t.Fatalf("%s: %v", member.config.Site, err)
	case !answer.Complete && len(answer.Missing) == 0:
		s.t.Fatalf("%s does not name what it lacks", member.config.Site)
	case !answer.Complete:
		s.tally["answers that said what they lacked"]++
	case slices.ContainsFunc(s.right, func(v dataVersions) bool { return slices.Equal(graphOf(s.t, v), got) }):
		s.tally["complete answers"]++
	default:
		s.t.Fatalf("%s calls a wrong graph of %d edges complete: %+v", member.config.Site, len(got), answer)
	}
}

// target takes turns between two notes, so that neither reaches the limit on keys.
func (s *simulation) target(n int) wire.NoteTarget {
	return wire.NoteTarget{Target: []string{"itemb", "itemc"}[n%2]}
}

func (s *simulation) write(member *site) {
	ctx, cancel := context.WithTimeout(s.t.Context(), tick)
	defer cancel()
	n := len(s.writes)
	text := fmt.Sprint("write ", n)
	s.writes = append(s.writes, text)
	_, err := member.ChangeNote(ctx, wire.NoteChange{NoteTarget: s.target(n), Text: &text, Metadata: map[string]string{text: text}})
	switch refusal, answered := errors.AsType[*wire.Error](err); {
	case err == nil:
		s.outcomes[text] = true
		s.tally["acknowledged writes"]++
	case answered && !refusal.InDoubt:
		s.outcomes[text] = false
		s.tally["refused writes"]++
	default:
		s.tally["writes in doubt"]++
	}
}

func (s *simulation) heal() {
	s.network.Split()
	s.network.Degrade(0, 0)
	for _, full := range s.full {
		full.Store(false)
	}
	s.startAll(s.sites)
	// Members that differ may each be ready for a moment, so the writes are awaited first.
	s.settle()
	for _, member := range s.sites {
		eventually(s.t, func() error {
			s.approveWaiting()
			_, err := member.readiness(len(s.sites))
			return err
		})
	}
	converge(s.t, s.sites, graphOf(s.t, s.data))
	s.settle()
	s.right = []dataVersions{s.data}
}

// approveWaiting does what the admins must after a site has lost its key.
func (s *simulation) approveWaiting() {
	for _, member := range s.sites {
		if member.agent == nil {
			continue
		}
		for _, waiting := range must(member.Members(s.t.Context())).Waiting {
			if _, err := member.ApproveMember(s.t.Context(), wire.Approval{Site: waiting.Site, Key: waiting.Key}); err == nil {
				s.note("approvals", member)
			}
		}
	}
}

func (s *simulation) settle() {
	for _, member := range s.sites {
		eventually(s.t, func() error {
			s.approveWaiting()
			return errors.Join(s.checkNote(member, 0), s.checkNote(member, 1))
		})
	}
}

func (s *simulation) checkNote(member *site, which int) error {
	ctx, cancel := context.WithTimeout(s.t.Context(), 4*tick)
	defer cancel()
	notes, err := member.Notes(client.Latest(ctx), s.target(which))
	if err != nil {
		return fmt.Errorf("%s: %w, with the status %+v", member.config.Site, err, must(member.Status(s.t.Context(), 1)))
	}
	note, want, last := append(notes.Results, wire.PlacedNote{})[0], map[string]string{}, ""
	for n := which; n < len(s.writes); n += 2 {
		text := s.writes[n]
		if taken, sure := s.outcomes[text]; taken || !sure && note.Metadata[text] != "" {
			want[text] = text
		}
		if s.outcomes[text] {
			last = text
		}
	}
	if _, sure := s.outcomes[note.Text]; !sure && want[note.Text] != "" {
		last = note.Text // a write in doubt may take effect at any later time
	}
	if !maps.Equal(note.Metadata, want) || note.Text != last {
		return fmt.Errorf("%s has the text %q and %v, not %q and %v", member.config.Site, note.Text, note.Metadata, last, want)
	}
	return nil
}
