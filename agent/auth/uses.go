package auth

import (
	"encoding/json"
	"os"
	"sync"
	"time"

	"aurum/config/datadir"
)

// UseResolution is how far a token's recorded last use may lie behind its true one. It bounds the writes to disk.
const UseResolution = time.Minute

// uses keeps when each token was last used. It has a file of its own, so that no request rewrites the tokens.
type uses struct {
	path string

	mu    sync.Mutex
	noted map[string]time.Time // by this process
}

// id tells a token from an earlier one of its name.
func (e entry) id() string { return e.Name + " " + e.Created.Format(time.RFC3339Nano) }

// read takes a missing or damaged file for an empty one, since no decision rests on it.
func (u *uses) read() (last map[string]time.Time) {
	if data, err := os.ReadFile(u.path); err != nil || json.Unmarshal(data, &last) != nil {
		return nil
	}
	return last
}

// note records a use of one of the tokens, and forgets the tokens that have gone.
func (u *uses) note(used entry, all []entry) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	if now.Sub(u.noted[used.id()]) < UseResolution {
		return
	}
	u.noted[used.id()] = now
	stored, kept := u.read(), map[string]time.Time{}
	for _, token := range all {
		if last, found := stored[token.id()]; found {
			kept[token.id()] = last
		}
	}
	kept[used.id()] = now.UTC().Truncate(time.Second)
	if data, err := json.Marshal(kept); err == nil {
		_ = datadir.WriteDerived(u.path, data) // a full disk must not lock anyone out
	}
}
