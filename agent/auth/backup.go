package auth

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"aurum/config/datadir"
)

// Export returns the tokens as they are stored: with their hashes, and without their secrets.
func (s *Store) Export() ([]byte, error) {
	entries, err := s.read()
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(entries)
	return datadir.Seal(formatVersion, payload), err
}

// PrepareImport checks exported tokens. The function that it returns adds those whose names are free.
func (s *Store) PrepareImport(exported []byte) (func() error, error) {
	payload, _, err := datadir.Unseal(exported, formatVersion)
	if err != nil {
		return nil, err
	}
	var imported []entry
	if err := json.Unmarshal(payload, &imported); err != nil {
		return nil, err
	}
	for _, token := range imported {
		if errors.Join(checkName(token.Name), token.Role.check()) != nil || len(token.Hash) != sha256.Size {
			return nil, fmt.Errorf("%w: the token %q is not valid", datadir.ErrDamaged, token.Name)
		}
	}
	return func() error {
		return s.change(func(entries []entry) ([]entry, error) {
			for _, token := range imported {
				if at, taken := find(entries, token.Name); !taken {
					entries = slices.Insert(entries, at, token)
				}
			}
			return entries, nil
		})
	}, nil
}
