package datadir

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// filesPerCore keeps the cores busy while files that have left the system's cache come from the disk.
const filesPerCore = 4

// EachFile runs work(0) … work(count-1), which each handle a small file, several at once and roughly in order.
// It stops at the first error.
func EachFile(ctx context.Context, count int, work func(i int) error) error {
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(count, filesPerCore*runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < count && err == nil; i = int(next.Add(1)) - 1 {
				if err = ctx.Err(); err == nil {
					err = work(i)
				}
			}
			return err
		})
	}
	return workers.Wait()
}
