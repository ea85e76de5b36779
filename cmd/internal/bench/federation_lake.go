package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

const (
	// fleetSources are dealt out to the members, so that every federation builds the same graph.
	fleetSources = 27
	fleetColumns = 10
	// fleetRows is enough to fill a signature's sample.
	fleetRows = 300
	// fleetLayers is the length of a chain of tables. Joins link neighbouring layers only, so its ends are 5 hops apart.
	fleetLayers = 6
)

// fleetLake is a folder of sources, whose tables have keys, shared categories, numbers, dates and text.
type fleetLake string

// fleetTables is a number of tables at the run's scale, in whole chains.
func fleetTables(env Env, chains int) int { return max(2, env.scaled(chains)) * fleetLayers }

func (l fleetLake) folder(source int) string {
	return filepath.Join(string(l), fmt.Sprintf("source%02d", source))
}

// fleetWord gives each number below 75³ its own word, unlike its neighbours'.
func fleetWord(n int) string {
	const consonants, vowels, syllables = "bdfghjklmnprtvz", "aeiou", 75
	n = (n + 1) * 104729 % (syllables * syllables * syllables)
	var word []byte
	for range 3 {
		word = append(word, consonants[n%syllables/len(vowels)], vowels[n%len(vowels)])
		n /= syllables
	}
	return string(word)
}

// write makes a table that refers to the one before it in its chain, and to another of that layer.
// The version decides the values of keys; the wiring decides the second parent and all other values.
func (l fleetLake) write(table, tables, version, wiring int) error {
	rng := rand.New(rand.NewPCG(uint64(table), uint64(wiring)))
	first, second := tables+2*table, tables+2*table+1 // the first layer refers to no table
	if chains := tables / fleetLayers; table%fleetLayers > 0 {
		first = table - 1
		second = (first + fleetLayers*(1+(table*7+wiring)%(chains-1))) % tables
	}
	// About five tables share a topic, whatever the size of the lake.
	topic := rng.IntN(tables/5 + 1)
	about, name, parent, other := fleetWord(4*tables+topic), fleetWord(table), fleetWord(first), fleetWord(second)
	text := fmt.Appendf(nil, "%s_code,%s_code,%s_code,%s_kind,%[4]s_label,%[4]s_amount,%[1]s_weight,%[4]s_day,%[4]s_remark,%[1]s_serial\n", name, parent, other, about)
	word := func() string { return fleetWord(5*tables + topic*40 + rng.IntN(40)) }
	for row := range fleetRows {
		day := time.Date(1900, 1, 1+topic*200+rng.IntN(300), 0, 0, 0, 0, time.UTC)
		text = fmt.Appendf(text, "%s-%d-%d,%s-%d-%d,%s-%d-%d,%s,%s-%d,%.2f,%.3f,%s,%s %s %s %s,x%x\n",
			name, version, row, parent, version, rng.IntN(fleetRows), other, version, rng.IntN(fleetRows),
			word(), about, rng.IntN(150), float64(topic+1)*(100+rng.Float64()), float64(table+1)*(7+rng.Float64()/100),
			day.Format(time.DateOnly), word(), word(), word(), word(), rng.Uint64())
	}
	return os.WriteFile(filepath.Join(l.folder(table%fleetSources), name+".csv"), text, 0o600)
}

// fleetPath asks for the joins from the last table of a chain to the one that is some hops up.
func fleetPath(chain, hops int) string {
	last := (chain+1)*fleetLayers - 1
	return fmt.Sprintf("path(table(%q), table(%q), pkfkCandidate(), hops=%d)", fleetWord(last), fleetWord(last-hops), hops)
}
