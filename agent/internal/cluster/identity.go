package cluster

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/record"
	"aurum/config/datadir"
)

const (
	identityFormat = 1
	identityFile   = "seat"
	idLength       = 16
)

// identity is an agent's place in one log. Logs cannot merge, so an agent that moves to another takes a new identity, in a
// new folder; the old ones stay as they were.
type identity struct {
	Node string `msgpack:"Node"`
	// Federation is empty until a joining agent has met one.
	Federation string `msgpack:"Federation"`
	Founder    bool   `msgpack:"Founder"`
	// Recovered is the state that a founder's log starts from.
	Recovered *record.State `msgpack:"Recovered"`

	home   string // the folder of all identities
	number int
}

func randomID() string { return strings.ToLower(rand.Text()[:idLength]) }

func (s *identity) dir() string { return filepath.Join(s.home, strconv.Itoa(s.number)) }

// lastIdentity returns the newest identity in home. Its node is empty if there is none.
func lastIdentity(home string) (*identity, error) {
	identities, err := allIdentities(home)
	if err != nil {
		return nil, err
	}
	if len(identities) == 0 {
		return &identity{home: home}, nil
	}
	return identities[len(identities)-1], nil
}

// allIdentities returns the identities in home, oldest first, up to one that cannot be read.
func allIdentities(home string) (identities []*identity, _ error) {
	for {
		next := &identity{home: home, number: len(identities) + 1}
		path := filepath.Join(next.dir(), identityFile)
		data, err := os.ReadFile(path)
		if errors.Is(err, os.ErrNotExist) {
			return identities, nil
		}
		if err == nil {
			data, _, err = datadir.Unseal(data, identityFormat)
		}
		if err == nil {
			err = msgpack.Unmarshal(data, next)
		}
		if err != nil {
			return identities, fmt.Errorf("%s: %w", path, err)
		}
		identities = append(identities, next)
	}
}

func (s *identity) save() error {
	encoded, err := msgpack.Marshal(s)
	if err != nil {
		return err
	}
	return datadir.WriteFile(filepath.Join(s.dir(), identityFile), datadir.Seal(identityFormat, encoded))
}

// move stores the identity that follows this one.
func (s *identity) move(next identity) (*identity, error) {
	next.home, next.number = s.home, s.number+1
	return &next, next.save()
}

// federationID is a federation's id. Recovery keeps the root and raises the generation, so members that return know
// which of two logs goes on.
type federationID struct {
	root       string
	generation int
	branch     string // decides between two recoveries of one generation
}

func parseFederationID(id string) federationID {
	root, rest, _ := strings.Cut(id, ".")
	generation, branch, _ := strings.Cut(rest, ".")
	number, _ := strconv.Atoi(generation)
	return federationID{root, number, branch}
}

func (l federationID) successor() string {
	return fmt.Sprintf("%s.%d.%s", l.root, l.generation+1, randomID()[:idLength/2])
}

func (l federationID) supersedes(other federationID) bool {
	return l.root == other.root && cmp.Or(cmp.Compare(l.generation, other.generation), cmp.Compare(l.branch, other.branch)) > 0
}
