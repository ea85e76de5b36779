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

// stamps are those of the configuration and of its file of functions.
type stamps struct{ config, functions stamp }

// watch calls reload on a signal, and once a changed file has stayed the same for one interval, so that it is not half written.
// Reload returns the file of functions to watch from then on.
func watch(ctx context.Context, path, functions string, loaded stamps, hangups <-chan os.Signal, reload func() string) {
	now := func() stamps { return stamps{stampOf(path), stampOf(functions)} }
	for seen, ticks := loaded, time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
			loaded = now()
			functions = reload()
		case <-ticks:
			before := seen
			if seen = now(); seen == before && seen != loaded && seen.config.size > 0 {
				loaded = seen
				functions = reload()
			}
		}
	}
}
