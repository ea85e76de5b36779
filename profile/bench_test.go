package profile_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/source/registry"
)

// writeOrders writes a CSV file of keys, prices, dates, codes and prose, and returns its size.
func writeOrders(b *testing.B, path string, rows int) (size int64) {
	words := []string{"red", "green", "large", "small", "bolt", "washer", "hinge", "bracket", "steel", "brass", "spare", "boxed", "loose", "left", "right", "long"}
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	file, err := os.Create(path)
	must(b, err)
	out := bufio.NewWriter(file)
	_, _ = out.WriteString("id,part,quantity,price,shipped,mode,code,remark\n")
	for i := range rows {
		n, _ := fmt.Fprintf(out, "%d,%d,%d,%d.%02d,20%d-%02d-%02d,%s,ITEM-%d,%s %s %s %s %s\n",
			i, random.IntN(200000), random.IntN(50), random.IntN(100000), random.IntN(100),
			15+random.IntN(7), 1+random.IntN(12), 1+random.IntN(28), word(), random.IntN(500000), word(), word(), word(), word(), word())
		size += int64(n)
	}
	must(b, out.Flush())
	must(b, file.Close())
	return size
}

func BenchmarkRefresh(b *testing.B) {
	for _, c := range []struct{ tables, rows int }{{1, 2000000}, {200, 2000}} {
		b.Run(fmt.Sprintf("%dx%d", c.tables, c.rows), func(b *testing.B) {
			settings := config.Source{Name: "orders", Path: b.TempDir()}
			var size int64
			for i := range c.tables {
				size += writeOrders(b, filepath.Join(settings.Path, fmt.Sprint(i, ".csv")), c.rows)
			}
			src, err := registry.Open(settings, registry.Options{})
			must(b, err)
			store := open(b, b.TempDir())
			b.SetBytes(size)
			for b.Loop() {
				_, err := store.Refresher.Refresh(b.Context(), []profile.Source{{Name: settings.Name, Config: settings, Source: src}}, profile.RefreshOptions{Full: true})
				must(b, err)
			}
			if problems := store.Refresher.Problems(); len(problems) > 0 {
				b.Fatal(problems)
			}
		})
	}
}
