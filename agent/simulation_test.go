package agent_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
	"aurum/query/gindex"
)

// TestSimulation puts seven members through seeded faults. All along, an answer is the graph of the data before or
// after the round's change, or says what it lacks; after each round, every member has the lone agent's graph.
func TestSimulation(t *testing.T) {
	t.Parallel()
	for seed := range map[bool]uint64{false: 2, true: 1}[raced] {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng, network := rand.New(rand.NewPCG(seed, 7)), memnet.New(seed)
			sites, folders := federate(t, network, 7)
			for _, n := range rng.Perm(len(sites)) {
				sites[n].start()
			}
			want := loneGraph(t, folders)
			converge(t, sites, want)
			for round := 1; round <= 4; round++ {
				before, order := want, rng.Perm(len(sites))
				changed := sites[order[0]]
				changed.stop()
				writeLink(t, folders[order[0]], order[0], round)
				want = loneGraph(t, folders)
				injectFault(t, rng, network, sites[order[1]], sites[order[2]])
				changed.start()
				watch(t, rng, sites, before, want)
				network.Split()
				network.Degrade(0, 0)
				for _, s := range sites {
					if s.agent == nil {
						s.start()
					}
				}
				converge(t, sites, want)
			}
		})
	}
}

func injectFault(t *testing.T, rng *rand.Rand, network *memnet.Network, a, b *site) {
	network.Degrade(time.Duration(rng.IntN(5))*time.Millisecond, rng.Float64()/10)
	network.Split(a.host, b.host)
	switch rng.IntN(4) {
	case 0:
		t.Log("fault: a partition")
	case 1:
		t.Log("fault: two crashes") // the cut keeps them from saying goodbye
		a.stop()
		b.stop()
	case 2:
		t.Log("fault: a wiped member")
		a.stop()
		check(t, os.RemoveAll(a.config.DataDir))
		network.Split()
	case 3:
		t.Log("fault: a new address")
		a.stop()
		a.config.Federation.Listen = a.host.Address(uint16(8000 + rng.IntN(1000)))
		network.Split()
	}
}

// watch asks random members for long enough that a loss is noticed and repaired.
func watch(t *testing.T, rng *rand.Rand, sites []*site, right ...[]string) {
	for end, ticks := time.Now().Add(15*tick), time.Tick(tick/4); time.Now().Before(end); <-ticks {
		s := sites[rng.IntN(len(sites))]
		if s.agent == nil {
			continue
		}
		got, answer, err := s.graph()
		switch {
		case client.HasCode(err, wire.CodeNoSnapshot), err != nil && strings.Contains(err.Error(), gindex.ErrExpired.Error()):
		case err != nil:
			t.Fatalf("%s: %v", s.config.Site, err)
		case !answer.Complete && len(answer.Missing) == 0:
			t.Fatalf("%s does not name what it lacks", s.config.Site)
		case answer.Complete && !slices.ContainsFunc(right, func(graph []string) bool { return slices.Equal(graph, got) }):
			t.Fatalf("%s calls a wrong graph complete: %+v", s.config.Site, answer)
		}
	}
}

func TestNoValueIsInAnyPeerMessage(t *testing.T) {
	t.Parallel()
	sites, folders := federate(t, memnet.New(1), 3)
	var mu sync.Mutex
	var sent bytes.Buffer
	for _, s := range sites {
		s.options.Tap = func(message []byte) {
			mu.Lock()
			defer mu.Unlock()
			sent.Write(message)
		}
		s.start()
	}
	converge(t, sites, loneGraph(t, folders))
	for _, s := range sites {
		hits := must(s.Query(t.Context(), wire.Query{SRQL: `valueSearch("marker-2-7")`}))
		paths := must(s.Query(t.Context(), wire.Query{SRQL: `path(table("itemb"), table("itemd"), pkfkCandidate())`}))
		if len(hits.Columns) != 2 || len(paths.Paths) == 0 {
			t.Fatalf("%s finds %+v and %+v", s.config.Site, hits, paths)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if !bytes.Contains(sent.Bytes(), []byte("itemb_code")) {
		t.Fatal("the tap did not see the signatures")
	}
	for _, value := range []string{"marker", "tag17", "731007"} {
		if bytes.Contains(bytes.ToLower(sent.Bytes()), []byte(value)) {
			t.Errorf("%q crossed the network", value)
		}
	}
}

func TestASiteDescribesWhatItWithholds(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(1), 2)
	sites[0].config.Sources[0].Columns = []config.ColumnRule{{Match: "*:tag", Share: config.ShareSchema}, {Match: "*:amount", Share: config.ShareNone}}
	for _, s := range sites {
		s.start()
	}
	for i, s := range sites {
		s.ready(2)
		columns := must(s.Describe(t.Context(), "itemb")).Results
		if own := i == 0; len(columns) != 3 || (columns[2].Distinct == 40) != own {
			t.Errorf("%s describes %+v", s.config.Site, columns)
		}
	}
}
