// Package keyfit fits the model of foreign keys to databases whose keys are known, and measures it on each of them
// with that one left out.
package keyfit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aurum/lshshard/join"
	"aurum/profile"
)

// Options says what to fit to. The made-up habits are always added.
type Options struct {
	// Folders hold databases. Keyless are folders of unrelated tables.
	Folders, Keyless []string
	// Quick measures on what was fitted, and Verbose lists every fault.
	Quick, Verbose   bool
	Report, Progress io.Writer
}

// Run returns the model that is fitted to all the databases, after it has reported on them.
func Run(ctx context.Context, options Options) (_ *join.Model, err error) {
	scratch, err := os.MkdirTemp("", "aurumbench-keys-")
	if err != nil {
		return nil, err
	}
	var stores []*profile.Store
	defer func() {
		for _, store := range stores {
			err = errors.Join(err, store.Close())
		}
		err = errors.Join(err, os.RemoveAll(scratch))
	}()
	databases, err := load(ctx, &stores, scratch, options)
	if err != nil {
		return nil, err
	}
	scenes, err := stage(ctx, databases)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(options.Progress, "fitting to %d databases in %d scenes\n", len(databases), len(scenes))
	alone := make([][]example, len(scenes))
	for i, s := range scenes {
		alone[i] = s.examples(s.trial.Alone(), true)
	}
	whole, results := fit(scenes, alone, nil, &join.Model{}), make([]*result, len(scenes))
	err = each(ctx, len(databases), func(d int) error {
		db, model := databases[d], whole
		if !options.Quick && !db.madeUp && !db.keyless {
			model = fit(scenes, alone, db, whole)
		}
		for i, s := range scenes {
			if s.databases[0] == db && !db.keyless {
				results[i] = s.measure(model)
			}
		}
		return nil
	})
	if err == nil {
		report(options.Report, scenes, results, options.Verbose)
	}
	return whole, err
}

func load(ctx context.Context, stores *[]*profile.Store, scratch string, options Options) (databases []*database, _ error) {
	habits := filepath.Join(scratch, "habits")
	for _, h := range readHabits() {
		if err := h.write(filepath.Join(habits, h.name)); err != nil {
			return nil, err
		}
	}
	for _, folder := range append(slices.Clone(options.Folders), habits) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		before := len(databases)
		for _, entry := range entries {
			dir := filepath.Join(folder, entry.Name())
			if _, err := os.Stat(filepath.Join(dir, keysFile)); err != nil {
				continue
			}
			db, err := profileFolder(ctx, stores, scratch, entry.Name(), filepath.Join(dir, tablesFolder))
			if err != nil {
				return nil, err
			}
			if err := db.readKeys(ctx, filepath.Join(dir, keysFile)); err != nil {
				return nil, err
			}
			db.madeUp, databases = folder == habits, append(databases, db)
		}
		if len(databases) == before {
			return nil, fmt.Errorf("%s holds no folder with a %s", folder, keysFile)
		}
	}
	for _, folder := range options.Keyless {
		db, err := profileFolder(ctx, stores, scratch, filepath.Base(folder), folder)
		if err != nil {
			return nil, err
		}
		db.keyless, databases = true, append(databases, db)
	}
	return databases, nil
}

// stage puts each database in every setting. Its neighbours are of its own sort, real or made up.
func stage(ctx context.Context, databases []*database) ([]*scene, error) {
	var scenes []*scene
	for d, db := range databases {
		others := slices.DeleteFunc(slices.Concat(databases[d+1:], databases[:d]), func(other *database) bool {
			return other.madeUp != db.madeUp || other.keyless
		})
		for _, how := range settings {
			if !db.keyless || how == settings[0] {
				scenes = append(scenes, &scene{setting: how, databases: append([]*database{db}, others[:min(len(others), how.neighbours)]...)})
			}
		}
	}
	return scenes, each(ctx, len(scenes), func(i int) (err error) {
		scenes[i], err = newScene(ctx, scenes[i].setting, scenes[i].databases...)
		return err
	})
}

// fit uses the scenes in which a database, which may be nil, plays no part. alone holds each scene's first-round examples.
func fit(scenes []*scene, alone [][]example, without *database, start *join.Model) *join.Model {
	var first, second []example
	for i, s := range scenes {
		if !slices.Contains(s.databases, without) {
			first = append(first, alone[i]...)
		}
	}
	model := &join.Model{Alone: fitWeights(first, join.AloneSignals(), start.Alone)}
	for _, s := range scenes {
		if !slices.Contains(s.databases, without) {
			second = append(second, s.examples(s.trial.InContext(model), false)...)
		}
	}
	model.InContext = fitWeights(second, join.ContextSignals(), start.InContext)
	return model
}

func each(ctx context.Context, count int, work func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(i)
		})
	}
	return group.Wait()
}
