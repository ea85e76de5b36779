package daemon

import (
	"context"
	"os"
	"time"
)

// watchInterval is how often the configuration file is looked at. Polling survives editors that replace the file,
// and mounts that swap a link.
const watchInterval = 500 * time.Millisecond

// stamp tells versions of a file apart. It is zero while the file is missing.
type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime()}
}

// watch calls reload on a signal, and once an edit of the file has stood for one interval, so is not half written.
func watch(ctx context.Context, path string, loaded stamp, hangups <-chan os.Signal, reload func()) {
	for seen, ticks := loaded, time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
			loaded = stampOf(path)
			reload()
		case <-ticks:
			before := seen
			if seen = stampOf(path); seen == before && seen != loaded && seen.size > 0 {
				loaded = seen
				reload()
			}
		}
	}
}
