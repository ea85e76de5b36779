package auth

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/config/datadir"
)

// Export returns the tokens as they are stored: with their hashes and revocations, and without their secrets.
func (s *Store) Export() ([]byte, error) {
	f, err := s.read()
	if err != nil {
		return nil, err
	}
	return f.encode()
}

// PrepareImport checks tokens that were exported at a time. The function that it returns merges them in,
// and warns of each token that it leaves out or removes.
func (s *Store) PrepareImport(exported []byte, at time.Time, warn func(string)) (func() error, error) {
	backup, err := decode(exported, at)
	if err != nil {
		return nil, err
	}
	for _, token := range backup.Tokens {
		if errors.Join(checkName(token.Name), token.Role.check()) != nil || len(token.Hash) != sha256.Size {
			return nil, fmt.Errorf("%w: the token %q is not valid", datadir.ErrDamaged, token.Name)
		}
	}
	return func() error {
		return s.change(func(f *file) error {
			f.merge(backup, warn)
			return nil
		})
	}, nil
}

// merge adds a backup's tokens and revocations. What either side knows to be revoked ends up revoked.
func (f *file) merge(backup *file, warn func(string)) {
	var lacking []entry
	for _, token := range backup.Tokens {
		switch {
		case f.holds(token):
		case f.voids(token, backup):
			warn(fmt.Sprintf("the token %q was not restored: it has been revoked since the backup", token.Name))
		default:
			lacking = append(lacking, token)
		}
	}
	f.Tokens = slices.DeleteFunc(f.Tokens, func(token entry) bool {
		void := backup.voids(token, f)
		if void {
			warn(fmt.Sprintf("the token %q was removed: the backup shows that it was revoked", token.Name))
		}
		return void
	})
	for _, token := range lacking {
		if at, taken := f.find(token.Name); taken {
			warn(fmt.Sprintf("the token %q was not restored: another token has its name", token.Name))
		} else {
			f.Tokens = slices.Insert(f.Tokens, at, token)
		}
	}
	for name, created := range backup.Revoked {
		if created.After(f.Revoked[name]) {
			f.Revoked[name] = created
		}
	}
	if backup.LegacyAsOf.After(f.LegacyAsOf) {
		f.LegacyAsOf = backup.LegacyAsOf
	}
}

// voids reports whether f knows a token of another file to be revoked. In format 1 the only sign is that a later list lacks it.
func (f *file) voids(token entry, of *file) bool {
	return f.isRevoked(token) || (token.Legacy && f.LegacyAsOf.After(of.LegacyAsOf) && !f.holds(token))
}

func (f *file) holds(token entry) bool {
	return slices.ContainsFunc(f.Tokens, func(held entry) bool { return bytes.Equal(held.Hash, token.Hash) })
}
