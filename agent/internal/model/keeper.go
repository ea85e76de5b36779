// Package model gets an agent its sentence model, and keeps the vectors of the names that it may see.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"aurum/config/datadir"
	"aurum/query"
	"aurum/query/sentence"
)

const (
	// retryAfter is the pause after a model could not be had.
	retryAfter = 5 * time.Minute
	// storeAfter is how many new vectors are computed before all are stored, so that a restart loses little.
	storeAfter    = 4096
	vectorsFormat = 1
)

// Keeper follows the configuration and the snapshots. Only one goroutine may call Follow.
type Keeper struct {
	// Downloads is a folder for models, and File holds the vectors.
	Downloads, File string
	Logger          *slog.Logger

	mutex sync.Mutex
	state state

	failed time.Time
	read   *query.Engine
	// removed is set while File is known to be gone.
	removed bool
}

type state struct {
	name     string
	vectors  *sentence.Vectors
	failure  string
	activity string
	snapshot uint64 // the last whose names were all read
}

func (k *Keeper) change(edit func(*state)) state {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	edit(&k.state)
	return k.state
}

// stateOf is empty until Follow has turned to the model of that name.
func (k *Keeper) stateOf(name string) state {
	if s := k.change(func(*state) {}); s.name == name {
		return s
	}
	return state{}
}

// Vectors returns those of the model that the configuration names. If they are missing, it says why for any reader.
func (k *Keeper) Vectors(name string) (_ *sentence.Vectors, doubt string) {
	switch s := k.stateOf(name); {
	case name == "" || s.vectors != nil:
		return s.vectors, ""
	case s.failure != "":
		return nil, "search.model cannot be used, so names were compared by their words alone; aurumctl status says why"
	}
	return nil, "search.model is not loaded yet, so names were compared by their words alone"
}

// Status says what the model still has to do for a snapshot, or why it cannot.
func (k *Keeper) Status(name string, snapshot uint64) (waiting, failure string) {
	s := k.stateOf(name)
	if name == "" || s.failure != "" || s.snapshot == snapshot && s.vectors != nil {
		return "", s.failure
	}
	return cmp.Or(s.activity, "the model to read the names"), ""
}

// Follow loads the named model, and has it read what is new in an engine, which may be nil.
func (k *Keeper) Follow(ctx context.Context, name string, engine *query.Engine) error {
	s := k.change(func(s *state) {
		if s.name != name {
			*s, k.read, k.failed = state{name: name}, nil, time.Time{}
		}
	})
	if name == "" {
		if !k.removed {
			err := os.Remove(k.File) // vectors tell of names, and nothing would withdraw them
			k.removed = err == nil || errors.Is(err, fs.ErrNotExist)
		}
		return nil
	}
	k.removed = false
	if s.vectors == nil && time.Since(k.failed) > retryAfter {
		s = k.open(ctx, name)
	}
	if s.vectors == nil || engine == nil || engine == k.read {
		return nil
	}
	if err := k.fill(ctx, s.vectors, engine.Texts()); err != nil {
		return err
	}
	k.read = engine
	k.change(func(s *state) { s.activity, s.snapshot = "", engine.Number() })
	return nil
}

func (k *Keeper) open(ctx context.Context, name string) state {
	model, err := k.load(ctx, name)
	if err != nil {
		if k.failed = time.Now(); ctx.Err() == nil {
			k.Logger.Error("cannot use search.model", "model", name, "cause", err)
		}
		return k.change(func(s *state) {
			s.failure = fmt.Sprintf("search.model %s cannot be used, so search goes on by words: %v", filepath.Base(name), err)
		})
	}
	stored, _ := os.ReadFile(k.File) // what is missing or damaged is computed again
	stored, _, _ = datadir.Unseal(stored, vectorsFormat)
	vectors := sentence.NewVectors(model, stored)
	return k.change(func(s *state) { s.vectors, s.failure, s.activity = vectors, "", "" })
}

func (k *Keeper) fill(ctx context.Context, vectors *sentence.Vectors, texts []string) error {
	stored, done := vectors.Version(), 0
	lacking := vectors.Keep(texts)
	store := func() {
		if vectors.Version() == stored {
			return
		}
		stored = vectors.Version()
		if err := datadir.WriteDerived(k.File, datadir.Seal(vectorsFormat, vectors.Bytes())); err != nil {
			k.Logger.Warn("cannot keep the model's vectors", "cause", err)
		}
	}
	defer store()
	// Each store writes all, so a large catalog has no more than ten.
	for part := range slices.Chunk(lacking, max(storeAfter, len(texts)/10)) {
		err := vectors.Add(ctx, part, runtime.GOMAXPROCS(0)/2+1, func(more int) {
			done += more
			k.change(func(s *state) { s.activity = fmt.Sprintf("the model to read the names: %d of %d", done, len(lacking)) })
		})
		if store(); err != nil {
			return err
		}
	}
	return nil
}
