package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	hubLakeHeader = "id,status,year,country,amount,created,code,tag,remark,link\n"
	hubLakeWidth  = 10
	hubLakeFolder = 100 // tables
)

func hubTableName(table int) string { return fmt.Sprintf("d%d/t%d.csv", table/hubLakeFolder, table) }

// writeHubLake writes an even number of small tables that all have the same column names, and are alike in six columns.
// The two tables of a pair share most of their tags, and the second one's link refers to the first one's code.
func writeHubLake(ctx context.Context, dir string, tables int) error {
	vocabulary := hubWords(rand.New(rand.NewPCG(0, 0)), 5000)
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < tables; first += 2 {
		writers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			random := rand.New(rand.NewPCG(1, uint64(first)))
			tags, links := hubWords(random, 90), hubWords(random, 12)
			for table := first; table < first+2; table++ {
				codes, path := hubWords(random, 100+random.IntN(100)), filepath.Join(dir, hubTableName(table))
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					return err
				}
				if err := os.WriteFile(path, hubTable(random, vocabulary, codes, tags, links), 0o600); err != nil {
					return err
				}
				tags, links = slices.Concat(tags[:84], hubWords(random, 6)), codes[:len(links)]
			}
			return nil
		})
	}
	return writers.Wait()
}

func hubTable(random *rand.Rand, vocabulary, codes, tags, links []string) []byte {
	const countries = 40
	text, scale := []byte(hubLakeHeader), math.Pow(10, 2+5*random.Float64())
	word := func(among int) string { return vocabulary[random.IntN(among)] }
	for row, code := range codes {
		cents := int(random.Float64() * scale)
		text = fmt.Appendf(text, "%d,%s,%d,%s,%d.%02d,2024-%02d-%02d,%s,%s,%s %s %s,%s\n",
			row+1, [...]string{"open", "closed"}[random.IntN(2)], 2000+random.IntN(25), word(countries), cents/100, cents%100,
			1+random.IntN(12), 1+random.IntN(28), code, tags[row%len(tags)],
			word(len(vocabulary)), word(len(vocabulary)), word(len(vocabulary)), links[row%len(links)])
	}
	return text
}

func hubWords(random *rand.Rand, count int) []string {
	words := make([]string, count)
	for i := range words {
		var letters [9]byte
		for j := range letters {
			letters[j] = 'a' + byte(random.IntN(26))
		}
		words[i] = string(letters[:])
	}
	return words
}
