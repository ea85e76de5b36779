package keyfit

import (
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/lshshard/join"
	"aurum/profile"
)

func TestTheAgentsModelKnowsTheHabits(t *testing.T) {
	var stores []*profile.Store
	databases, err := load(t.Context(), &stores, t.TempDir(), Options{})
	for _, store := range stores {
		defer store.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	scenes, err := stage(t.Context(), databases)
	if err != nil {
		t.Fatal(err)
	}
	for _, how := range settings {
		sum := result{}
		for _, s := range scenes {
			if s.setting == how {
				r := s.measure(join.Fitted())
				sum.right, sum.found, sum.keys, sum.faults = sum.right+r.right, sum.found+r.found, sum.keys+r.keys, append(sum.faults, r.faults...)
			}
		}
		least := 0.93
		if how.opaque {
			least = 0.7
		}
		if sum.f1() < least {
			t.Errorf("%s: F1 is %.3f, want %v:\n%s", how.name, sum.f1(), least, strings.Join(sum.faults, "\n"))
		}
	}
}

func TestFitFindsPlantedWeightsWithinTheirLeans(t *testing.T) {
	rng, planted := rand.New(rand.NewPCG(1, 2)), []float64{2, -3, -1}
	var examples []example
	for range 20000 {
		e := example{weight: 1, chosen: -1, certain: true}
		for range 1 + rng.IntN(3) {
			e.options = append(e.options, sparseOf([]float32{rng.Float32(), rng.Float32(), rng.Float32()}))
		}
		chances, _ := e.chances(planted, nil)
		for i, luck := 0, rng.Float64(); i < len(chances) && e.chosen < 0; i++ {
			if luck -= chances[i]; luck < 0 {
				e.chosen = i
			}
		}
		examples = append(examples, e)
	}
	free := fitWeights(examples, []join.Signal{{Lean: join.For}, {Lean: join.Against}, {Lean: join.Either}}, nil)
	for i, want := range planted {
		if math.Abs(free[i]-want) > 0.15 {
			t.Errorf("weight %d is %.2f, want %v", i, free[i], want)
		}
	}
	if held := fitWeights(examples, []join.Signal{{}, {}, {Lean: join.For}}, nil); held[2] != 0 {
		t.Errorf("a signal that may only count for a key has weight %v", held[2])
	}
}

func TestAKeyOfAMissingColumnIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := readHabits()[0].write(filepath.Join(dir, "db")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "db", keysFile), []byte("a,b,c,d,e\nnation,gone,region,r_regionkey,\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Run(t.Context(), Options{Folders: []string{dir}, Report: io.Discard, Progress: io.Discard})
	if err == nil || !strings.Contains(err.Error(), "line 2: there is no column nation:gone") {
		t.Errorf("got %v", err)
	}
}

func TestSourceNamesEverySignal(t *testing.T) {
	source, err := Source(join.Fitted())
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadFile("../../../lshshard/join/weights.go")
	if err != nil || string(source) != string(stored) {
		t.Errorf("the weights are not those of today's signals: fit them again with aurumbench keys (%v)", err)
	}
}
