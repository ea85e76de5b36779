package bench

import (
	"context"
	"fmt"
	"runtime"

	"aurum/agent/wire"
)

const (
	shareMembers, shareChains = 9, 450
	// The most bytes that a member may keep for a column, and the percentage of the first build's bytes that a change may send.
	shareBytesTarget, shareSentTarget = 1500, 1.0
)

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}

func measureShare(ctx context.Context, env Env) (figures []Figure, _ error) {
	tables := fleetTables(env, shareChains)
	columns := tables * fleetColumns
	err := withFleet(ctx, env, shareMembers, func(ctx context.Context, f *fleet) error {
		empty, start := liveHeap(), f.network.Sent.Load()
		if _, err := f.load(ctx, tables, 0); err != nil {
			return err
		}
		built := f.network.Sent.Load()
		// The last table of the first chain gets another parent, and other values.
		const changed = fleetLayers - 1
		if err := f.lake.write(changed, tables, 0, 1); err != nil {
			return err
		}
		if _, err := f.members[changed%shareMembers].Refresh(ctx, wire.RefreshRequest{}); err != nil {
			return err
		}
		if _, err := f.settle(ctx); err != nil {
			return err
		}
		first, change := float64(built-start), float64(f.network.Sent.Load()-built)
		each := (liveHeap() - empty) / shareMembers / float64(columns)
		figures = []Figure{{
			Work:   fmt.Sprintf("what each of %d members keeps in memory, at %d columns", shareMembers, columns),
			Result: fmt.Sprintf("%.0f bytes a column", each), Target: fmt.Sprint("at most ", shareBytesTarget), Holds: each <= shareBytesTarget,
			Values: map[string]float64{"bytes_per_column": each},
		}, {
			Work:   "the bytes that they send for one changed table",
			Result: fmt.Sprintf("%.2f%% of the first build's (%.0f KB, %.0f MB)", 100*change/first, change/1e3, first/1e6),
			Target: fmt.Sprintf("at most %.0f%%", shareSentTarget), Holds: 100*change <= shareSentTarget*first,
			Values: map[string]float64{"first_bytes": first, "change_bytes": change},
		}}
		return nil
	})
	return figures, err
}
