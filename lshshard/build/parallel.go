package build

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// spanSize is how many small steps make one task worth handing to a core.
const spanSize = 1024

// eachTask runs the tasks on all cores, and stops handing them out once the context ends.
func eachTask(ctx context.Context, tasks int, run func(task int)) error {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(tasks, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for task := int(next.Add(1)) - 1; task < tasks && ctx.Err() == nil; task = int(next.Add(1)) - 1 {
				run(task)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

// eachSpan is eachTask for many small steps, taken in half-open spans.
func eachSpan(ctx context.Context, steps int, run func(first, end int)) error {
	return eachTask(ctx, (steps+spanSize-1)/spanSize, func(task int) {
		run(task*spanSize, min(steps, (task+1)*spanSize))
	})
}
