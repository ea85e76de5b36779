package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
)

// MaxSessions is how many sessions one person can have at a site. One more ends the oldest.
const MaxSessions = 32

const sessionPrefix = secretPrefix + "session_"

// ErrNoSession is the error of Identify for a secret that no live session has.
var ErrNoSession = errors.New("the session has ended: sign in again")

// IsSession tells a session's secret from a token's.
func IsSession(secret string) bool { return strings.HasPrefix(secret, sessionPrefix) }

// Sessions are the people who have signed in. They lie in memory only, so that none outlives the settings that gave
// it its rights. The zero value is ready for use.
type Sessions struct {
	mu   sync.RWMutex
	live map[sessionKey]Caller
}

// sessionKey is a secret's hash, so that the time of a look-up says nothing about any secret.
type sessionKey = [sha256.Size]byte

func keyOf(secret string) sessionKey { return sha256.Sum256([]byte(secret)) }

// Open starts a session that lasts until the person's Expires, and returns its secret.
func (s *Sessions) Open(person Caller) (secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live == nil {
		s.live = map[sessionKey]Caller{}
	}
	maps.DeleteFunc(s.live, func(_ sessionKey, held Caller) bool { return held.Expired() })
	if own := s.of(person.Name); len(own) >= MaxSessions {
		delete(s.live, slices.MinFunc(own, func(a, b sessionKey) int { return s.live[a].Expires.Compare(s.live[b].Expires) }))
	}
	secret = sessionPrefix + rand.Text()
	s.live[keyOf(secret)] = person
	return secret
}

func (s *Sessions) of(name string) (keys []sessionKey) {
	for key, held := range s.live {
		if strings.EqualFold(held.Name, name) && !held.Expired() {
			keys = append(keys, key)
		}
	}
	return keys
}

// Identify returns the holder of a secret, or ErrNoSession.
func (s *Sessions) Identify(secret string) (Caller, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	person, found := s.live[keyOf(secret)]
	if !found || person.Expired() {
		return Caller{}, ErrNoSession
	}
	return person, nil
}

// End ends the session with a secret.
func (s *Sessions) End(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.live, keyOf(secret))
}

// EndAll ends every session of a person, who is named with or without the mark, and reports whether there was one.
func (s *Sessions) EndAll(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.of(strings.TrimSuffix(name, personMark) + personMark)
	for _, key := range own {
		delete(s.live, key)
	}
	return len(own) > 0
}
