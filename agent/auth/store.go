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

// Why Identify refuses a secret.
var (
	ErrWrongToken   = errors.New("the token is wrong, or was revoked")
	ErrExpiredToken = errors.New("the token has expired")
)

// refuse words any other refusal, with its code in the API and the audit log.
func refuse(code, format string, args ...any) error {
	return &wire.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Token is what may be shown of a token.
type Token struct {
	Name       string    `json:"name"`
	Role       Role      `json:"role"`
	Created    time.Time `json:"created"`
	SQL        bool      `json:"sql,omitempty"`
	SQLSources []string  `json:"sql_sources,omitempty"`
	Expires    time.Time `json:"expires,omitzero"`
	// LastUsed is zero if no use is known. Only List gives it.
	LastUsed time.Time `json:"-"`
}

// Holder is the caller who gives this token.
func (t Token) Holder() Caller {
	return Caller{Name: t.Name, Role: t.Role, SQL: t.SQL, SQLSources: t.SQLSources, Expires: t.Expires}
}

// Store is a site's tokens. Every call reads the file, so what another process changes counts at once.
type Store struct {
	path string
	uses uses
}

// NewStore returns the store in a data folder, which must exist.
func NewStore(dataDir string) *Store {
	return &Store{filepath.Join(dataDir, "tokens"), uses{path: filepath.Join(dataDir, "tokens-used"), noted: map[string]time.Time{}}}
}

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
	made := entry{Token: Token{
		Name: holder.Name, Role: holder.Role, Created: time.Now().UTC(),
		SQL: holder.SQL && len(holder.SQLSources) == 0, SQLSources: holder.SQLSources, Expires: holder.Expires,
	}, Hash: hashOf(secret)}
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
	used := s.uses.read()
	for _, entry := range f.Tokens {
		entry.LastUsed = used[entry.id()]
		tokens = append(tokens, entry.shown())
	}
	return tokens, nil
}

// shown gives the time of creation in whole seconds. The file keeps it finer, to order the tokens of one name.
func (e entry) shown() Token {
	e.Created = e.Created.Truncate(time.Second)
	return e.Token
}

// Identify returns the holder of a secret, or ErrWrongToken or ErrExpiredToken. It counts as a use.
func (s *Store) Identify(secret string) (Caller, error) {
	f, err := s.read()
	if err != nil {
		return Caller{}, err
	}
	hash := hashOf(secret)
	at := slices.IndexFunc(f.Tokens, func(e entry) bool { return subtle.ConstantTimeCompare(e.Hash, hash) == 1 })
	if at < 0 {
		return Caller{}, ErrWrongToken
	}
	holder := f.Tokens[at].Holder()
	if holder.Expired() {
		return Caller{}, ErrExpiredToken
	}
	s.uses.note(f.Tokens[at], f.Tokens)
	return holder, nil
}

// hashOf needs no salt or stretching, since a secret is at least 128 random bits.
func hashOf(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

func unprintable(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) }

func checkName(name string) error {
	forbidden := func(r rune) bool { return r == ' ' || unprintable(r) }
	switch {
	case name == "" || len(name) > MaxNameBytes || strings.ContainsFunc(name, forbidden):
		return refuse(wire.CodeBadRequest, "cannot make the token: a name is 1 to %d bytes of printable text, without spaces", MaxNameBytes)
	case strings.EqualFold(name, LocalName):
		return refuse(wire.CodeBadRequest, "cannot make the token: the name %q stands for callers without a token", LocalName)
	case strings.HasSuffix(name, strings.TrimSpace(personMark)): // some printable letters look like a space
		return refuse(wire.CodeBadRequest, "cannot make the token: a name that ends in%s stands for someone who has signed in", personMark)
	}
	return nil
}
