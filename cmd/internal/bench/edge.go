package bench

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"aurum/lshshard"
	"aurum/lshshard/build"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

const (
	edgeColumns = 100_000
	edgeSpeedup = 20
)

//go:embed edge_datasketch.py
var datasketchScript string

func edgeWorkloads() []Workload {
	return []Workload{
		{Name: "edges", Summary: "signatures to jaccard edges, beside datasketch", run: measureEdges},
		{Name: "growth", Summary: "an agent's time and memory at 10,000 and 100,000 columns, and the cost of a change", run: growthOver(10_000, 100_000)},
		{Name: "million", Summary: "the same at 100,000 and 1,000,000 columns", OnRequest: true, run: growthOver(100_000, 1_000_000)},
	}
}

func measureEdges(ctx context.Context, env Env) ([]Figure, error) {
	lake := newSetLake(env.scaled(edgeColumns))
	cat := lake.catalog()
	var graph *jaccardGraph
	runtime.GC() // making the data is not timed, so neither is clearing up after it
	times, err := env.race(func() (err error) {
		graph, err = newJaccardGraph(ctx, cat)
		return err
	})
	if err != nil {
		return nil, err
	}
	seconds, recall := times[0].Seconds(), lake.recall(graph.neighbours())
	figure := Figure{
		Work:   fmt.Sprintf("signatures to `jaccard` edges, %d columns", len(lake)),
		Result: fmt.Sprintf("%.2f s, recall %.1f%%", seconds, 100*recall),
		Target: fmt.Sprintf("at least %d× datasketch, with no lower recall", edgeSpeedup),
		Values: map[string]float64{"seconds": seconds, "recall": recall},
	}
	if env.Python == "" {
		return []Figure{figure}, SkipError{"Python with datasketch"}
	}
	env.say("Aurum: %s", figure.Result)
	peerTime, candidates, err := runDatasketch(ctx, env, lake)
	if err != nil {
		return nil, err
	}
	speedup, peerRecall := peerTime.Seconds()/seconds, lake.recall(candidates)
	figure.Result = fmt.Sprintf("%.1f× (%s; datasketch %.2f s, recall %.1f%%)", speedup, figure.Result, peerTime.Seconds(), 100*peerRecall)
	figure.Holds = speedup >= edgeSpeedup && recall >= peerRecall
	figure.Values["speedup"], figure.Values["peer_seconds"], figure.Values["peer_recall"] = speedup, peerTime.Seconds(), peerRecall
	return []Figure{figure}, nil
}

// jaccardGraph is what a lone member's epoch makes of a catalog.
type jaccardGraph struct {
	classes *lshshard.Classes
	share   lshshard.Share
}

func newJaccardGraph(ctx context.Context, cat *catalog.Catalog) (*jaccardGraph, error) {
	const self = "bench"
	classes := lshshard.NewClasses(cat)
	worker := build.NewWorker(build.Inputs{Classes: classes, Owners: lshshard.NewOwners([]string{self}), Self: self}, nil)
	if _, err := worker.Score(ctx); err != nil {
		return nil, err
	}
	if err := worker.Cap(ctx, [][]lshshard.Edge{worker.Offered(self)}); err != nil {
		return nil, err
	}
	partitions, _, err := worker.Finish(ctx, [][]lshshard.Edge{worker.Kept(self)})
	return &jaccardGraph{classes, partitions}, err
}

// neighbours lists, for each column, its own class and the classes that this is joined to.
func (g *jaccardGraph) neighbours() [][]uint32 {
	_, count := g.classes.Nodes(lshshard.Overlap)
	ofClass := map[lshshard.Node][]uint32{}
	for class, end := g.classes.Nodes(lshshard.Jaccard); class < end; class++ {
		ofClass[class] = g.classes.Members(class)
	}
	for _, edges := range g.share.Partitions {
		for _, edge := range edges {
			if edge.Kind == lshshard.Jaccard {
				ofClass[edge.From] = append(ofClass[edge.From], g.classes.Members(edge.To)...)
			}
		}
	}
	found := make([][]uint32, count)
	for column := range count {
		class, _ := g.classes.Of(lshshard.Jaccard, column)
		found[column] = ofClass[class]
	}
	return found
}

// runDatasketch returns the best time of inserting and querying every column, and each column's candidates.
func runDatasketch(ctx context.Context, env Env, lake setLake) (time.Duration, [][]uint32, error) {
	in, out := filepath.Join(env.Dir, "minhashes"), filepath.Join(env.Dir, "candidates")
	if err := os.WriteFile(in, gindex.Bytes(lake.minHashes()), 0o600); err != nil {
		return 0, nil, err
	}
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, env.Python, "-c", datasketchScript, in, out, strconv.Itoa(setPermutations), strconv.Itoa(env.Runs))
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return 0, nil, fmt.Errorf("datasketch: %w: %s", err, complaint.Bytes())
	}
	seconds, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	if err != nil {
		return 0, nil, fmt.Errorf("datasketch's time: %w", err)
	}
	data, err := os.ReadFile(out)
	if err != nil {
		return 0, nil, err
	}
	var candidates [][]uint32
	for rest := gindex.FromBytes[uint32](data); len(rest) > 0 && int(rest[0]) < len(rest); rest = rest[1+rest[0]:] {
		candidates = append(candidates, rest[1:1+rest[0]])
	}
	if len(candidates) != len(lake) {
		return 0, nil, fmt.Errorf("datasketch answered for %d of %d columns", len(candidates), len(lake))
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), candidates, nil
}
