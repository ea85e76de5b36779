package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// profileHuge reads the huge table once, and one of a tenth of its rows as often as any other job.
func profileHuge(ctx context.Context, env Env) ([]Figure, error) {
	if !canConfine {
		return nil, SkipError{"Linux, to cap memory"}
	}
	measure := func(env Env, rows int) (seconds float64, peak int64, err error) {
		env.say("writing and reading %d rows", rows)
		table, err := writeSales(filepath.Join(env.Dir, "sales.csv"), salesColumnsWithUnique(rows), rows, 0)
		if err != nil {
			return 0, 0, err
		}
		times, err := env.race(func() (err error) {
			peak, err = underMemoryCap(env.describeSales(ctx, table.path), profileCapBytes, table.profileWith)
			return err
		})
		if err != nil {
			return 0, 0, fmt.Errorf("%d rows under the memory cap: %w", rows, err)
		}
		return times[0].Seconds(), peak, nil
	}
	rows := env.scaled(salesRows)
	tenth, _, err := measure(env, rows)
	if err != nil {
		return nil, err
	}
	env.Runs = 1
	huge, peak, err := measure(env, hugeSalesFactor*rows)
	if err != nil {
		return nil, err
	}
	return []Figure{{
		Work:   fmt.Sprintf("%d rows with a unique column, under a %d MB cap", hugeSalesFactor*rows, profileCapBytes/1_000_000),
		Result: fmt.Sprintf("%.1f× the time of a tenth (%.2f s against %.2f s); at most %d MB resident", huge/tenth, huge, tenth, peak/1e6),
		Target: fmt.Sprintf("finishes, in at most %.0f×", hugeTimeTarget),
		Holds:  huge/tenth <= hugeTimeTarget && peak <= profileCapBytes,
		Values: map[string]float64{"huge_s": huge, "tenth_s": tenth, "peak_megabytes": float64(peak) / 1e6, "ratio": huge / tenth},
	}}, nil
}

func profileCores(ctx context.Context, env Env) ([]Figure, error) {
	if runtime.NumCPU() < 2 {
		return nil, SkipError{"two cores"}
	}
	table, err := env.largeSales()
	if err != nil {
		return nil, err
	}
	one, err := raceCores(ctx, env, table, table.path, fmt.Sprintf("one table of %d rows", table.rows))
	if err != nil {
		return nil, err
	}
	folder, count := filepath.Join(env.Dir, "small"), env.scaled(smallSalesTables)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	env.say("writing %d tables", count)
	columns := salesColumns(smallSalesRows)
	for i := range count {
		name := fmt.Sprintf("week%d.csv", i)
		if i == count-1 {
			name = "sales.csv"
		}
		if table, err = writeSales(filepath.Join(folder, name), columns, smallSalesRows, uint64(i)); err != nil {
			return nil, err
		}
	}
	many, err := raceCores(ctx, env, table, folder, fmt.Sprintf("%d tables of %d rows", count, smallSalesRows))
	if err != nil {
		return []Figure{one}, err
	}
	return []Figure{one, many}, nil
}

// raceCores times the whole job on a source that holds the table, with one core and with two.
func raceCores(ctx context.Context, env Env, table salesTable, source, work string) (Figure, error) {
	on := func(cores int) func() error {
		return func() error {
			command := env.describeSales(ctx, source)
			command.Env = append(command.Env, "GOMAXPROCS="+strconv.Itoa(cores))
			return pinnedToCores(cores, func() error { return table.profileWith(command) })
		}
	}
	times, err := env.race(on(1), on(2))
	if err != nil {
		return Figure{}, err
	}
	if !canConfine {
		work += ", not pinned"
	}
	one, two := times[0].Seconds(), times[1].Seconds()
	return Figure{
		Work:   "two cores against one, on " + work,
		Result: fmt.Sprintf("%.2f× (%.2f s against %.2f s)", one/two, two, one),
		Target: fmt.Sprintf("at least %.1f×", twoCoresTarget),
		Holds:  one/two >= twoCoresTarget,
		Values: map[string]float64{"one_core_s": one, "two_cores_s": two, "ratio": one / two},
	}, nil
}
