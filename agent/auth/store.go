package auth

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"aurum/agent/wire"
)

// MaxNameBytes limits a token's name. Any email address fits.
const MaxNameBytes = 255

// secretPrefix lets people and scanners recognise a token that has leaked.
const secretPrefix = "aurum_"

// ErrWrongToken is the error of Identify for a secret that no token has.
var ErrWrongToken = errors.New("the token is wrong, or was revoked")

// refuse words any other refusal, with its code in the API and the audit log.
func refuse(code, format string, args ...any) error {
	return &wire.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Token is what may be shown of a token.
type Token struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created"`
	SQL     bool      `json:"sql,omitempty"`
}

// Store is a site's tokens. Every call reads the file, so what another process changes counts at once.
type Store struct{ path string }

// NewStore returns the store in a data folder, which must exist.
func NewStore(dataDir string) *Store { return &Store{filepath.Join(dataDir, "tokens")} }

// Create is Grant for a token that has only a role.
func (s *Store) Create(name string, role Role) (token Token, secret string, err error) {
	return s.Grant(Caller{Name: name, Role: role})
}

// Grant adds a token for a caller and returns its secret, of which only a hash is kept.
func (s *Store) Grant(holder Caller) (token Token, secret string, err error) {
	if err := cmp.Or(checkName(holder.Name), holder.Role.check()); err != nil {
		return Token{}, "", err
	}
	secret = secretPrefix + rand.Text()
	made := entry{Token: Token{holder.Name, holder.Role, time.Now().UTC(), holder.SQL}, Hash: hashOf(secret)}
	err = s.change(func(f *file) error {
		at, taken := f.find(made.Name)
		if taken {
			return refuse(wire.CodeRefused, "a token already has this name: %q; revoke it first, or choose another", made.Name)
		}
		if f.isRevoked(made) { // the clock went back
			made.Created = f.Revoked[made.Name].Add(time.Nanosecond)
		}
		f.Tokens = slices.Insert(f.Tokens, at, made)
		return nil
	})
	if err != nil {
		return Token{}, "", err
	}
	return made.shown(), secret, nil
}

// Revoke removes a token, and records that, so that no restore brings it back.
func (s *Store) Revoke(name string) error {
	return s.change(func(f *file) error {
		at, found := f.find(name)
		if !found {
			return refuse(wire.CodeName, "no token has this name: %q", name)
		}
		f.Revoked[name] = f.Tokens[at].Created
		f.Tokens = slices.Delete(f.Tokens, at, at+1)
		return nil
	})
}

// List returns the tokens in the order of their names.
func (s *Store) List() (tokens []Token, err error) {
	f, err := s.read()
	if err != nil {
		return nil, err
	}
	for _, entry := range f.Tokens {
		tokens = append(tokens, entry.shown())
	}
	return tokens, nil
}

// shown gives the time of creation in whole seconds. The file keeps it finer, to order the tokens of one name.
func (e entry) shown() Token {
	e.Created = e.Created.Truncate(time.Second)
	return e.Token
}

// Identify returns the holder of a secret, or ErrWrongToken.
func (s *Store) Identify(secret string) (Caller, error) {
	f, err := s.read()
	if err != nil {
		return Caller{}, err
	}
	hash, caller, err := hashOf(secret), Caller{}, ErrWrongToken
	for _, entry := range f.Tokens {
		if subtle.ConstantTimeCompare(entry.Hash, hash) == 1 {
			caller, err = Caller{entry.Name, entry.Role, entry.SQL}, nil
		}
	}
	return caller, err
}

// hashOf needs no salt or stretching, since a secret is at least 128 random bits.
func hashOf(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

func checkName(name string) error {
	forbidden := func(r rune) bool { return r == ' ' || r == unicode.ReplacementChar || !unicode.IsPrint(r) }
	switch {
	case name == "" || len(name) > MaxNameBytes || strings.ContainsFunc(name, forbidden):
		return refuse(wire.CodeBadRequest, "cannot make the token: a name is 1 to %d bytes of printable text, without spaces", MaxNameBytes)
	case strings.EqualFold(name, LocalName):
		return refuse(wire.CodeBadRequest, "cannot make the token: the name %q stands for callers without a token", LocalName)
	}
	return nil
}
