package agent_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"aurum/agent"
	"aurum/federation/memnet"
	"aurum/query/knowledge"
)

// noteCall writes a text to a table's note or, without one, reads the last text.
type noteCall struct{ table, text string }

// lastNoteModel is one register for each table.
var lastNoteModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byTable := map[string][]porcupine.Operation{}
		for _, operation := range history {
			call, _ := operation.Input.(noteCall)
			byTable[call.table] = append(byTable[call.table], operation)
		}
		for _, part := range byTable {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return "" },
	Step: func(state, input, output any) (bool, any) {
		if call, _ := input.(noteCall); call.text != "" {
			return true, call.text
		}
		return output == state, state
	},
}

// callLog records calls against a counter, which orders them as real time does.
type callLog struct {
	clock, answered atomic.Int64
	mu              sync.Mutex
	operations      []porcupine.Operation
}

func (l *callLog) perform(ctx context.Context, member *agent.Agent, call noteCall) {
	ctx, cancel := context.WithTimeout(ctx, tick)
	defer cancel()
	backend := member.KnowledgeBackend()
	operation := porcupine.Operation{Input: call, Call: l.clock.Add(1), Output: "", Return: math.MaxInt64}
	var err error
	if call.text != "" {
		entry := noteEntry("site", call.table, call.text)
		entry.ID = call.text
		_, err = backend.Write(ctx, entry)
	} else {
		if backend.CatchUp(ctx) != nil {
			return
		}
		if note := backend.Knowledge().Annotations().Of(noteEntry("site", call.table, "").Note.Target()); note != nil {
			operation.Output = note.Text
		}
	}
	// A write that failed may take effect at any later time.
	if err == nil {
		operation.Return = l.clock.Add(1)
		l.answered.Add(1)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.operations = append(l.operations, operation)
}

func (l *callLog) awaitAnswers(t *testing.T, count int64) {
	t.Helper()
	goal := l.answered.Load() + count
	eventually(t, func() error {
		if answered := l.answered.Load(); answered < goal {
			return fmt.Errorf("%d calls were answered, not %d", answered, goal)
		}
		return nil
	})
}

// check drops the failed writes that never took effect, since they only widen the search.
func (l *callLog) check(t *testing.T, final knowledge.Base) {
	history := slices.DeleteFunc(l.operations, func(operation porcupine.Operation) bool {
		call, _ := operation.Input.(noteCall)
		absent := call.text != "" && !final.Has(call.text)
		if absent && operation.Return != math.MaxInt64 {
			t.Errorf("the acknowledged write %s is lost", call.text)
		}
		return absent
	})
	if result := porcupine.CheckOperationsTimeout(lastNoteModel, history, patience); result != porcupine.Ok {
		t.Errorf("the history of %d calls is not linearizable: %s", len(history), result)
	}
	t.Logf("checked %d calls and %d entries", len(history), len(final.Entries))
}

func leadingSite(t *testing.T, sites []*site) (leader int) {
	eventually(t, func() error {
		leader = slices.IndexFunc(sites, func(s *site) bool { return must(s.Status(t.Context(), 1)).Leader == s.config.Site })
		if leader < 0 {
			return errors.New("no member leads")
		}
		return nil
	})
	return leader
}

func TestWritesAndLatestReadsAreLinearizable(t *testing.T) {
	const callersPerSite, tables, answersPerStage = 2, 3, 60
	network := memnet.New(1)
	sites, _ := federate(t, network, 3)
	members := make([]atomic.Pointer[agent.Agent], len(sites))
	for i, s := range sites {
		members[i].Store(s.start().agent)
	}
	for _, s := range sites {
		s.ready(len(sites))
	}
	var log callLog
	var callers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer callers.Wait()
	defer stop()
	for caller := range callersPerSite * len(sites) {
		callers.Go(func() {
			rng := rand.New(rand.NewPCG(1, uint64(caller)))
			for n, pace := 0, time.Tick(tick/25); ctx.Err() == nil; n++ {
				<-pace
				call := noteCall{table: fmt.Sprint("t", rng.IntN(tables))}
				if rng.IntN(2) == 0 {
					call.text = fmt.Sprintf("w%d-%d", caller, n)
				}
				log.perform(ctx, members[caller%len(sites)].Load(), call)
			}
		})
	}
	for range 2 {
		log.awaitAnswers(t, answersPerStage)
		network.Split(sites[leadingSite(t, sites)].host)
		log.awaitAnswers(t, answersPerStage)
		network.Split()
		log.awaitAnswers(t, answersPerStage)

		// The leader is cut off first, so that it says no farewell.
		leader := leadingSite(t, sites)
		network.Split(sites[leader].host)
		sites[leader].stop()
		log.awaitAnswers(t, answersPerStage)
		network.Split()
		members[leader].Store(sites[leader].start().agent)
	}
	log.awaitAnswers(t, answersPerStage)
	stop()
	callers.Wait()

	for _, s := range sites {
		s.stop()
	}
	for _, s := range sites {
		s.start()
	}
	eventually(t, func() error { return sites[0].agent.KnowledgeBackend().CatchUp(t.Context()) })
	final := sites[0].agent.KnowledgeBackend().Knowledge()
	for _, s := range sites {
		s.awaitEntries(final.Entries...)
	}
	log.check(t, final)
}
