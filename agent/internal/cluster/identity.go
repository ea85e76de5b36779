package cluster

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
	"aurum/config/datadir"
	"aurum/federation/metalog"
	"aurum/profile/values"
)

const (
	identityFormat = 2
	identityFile   = "seat"
	idLength       = 16
)

// HomeName names what a site stores under one name and secret. Each pair has its own, so a mistyped secret harms no log.
func HomeName(site string, key values.Key) string {
	return blob.Sum(fmt.Appendf(nil, "%q %d", site, key.Fingerprint())).String()[:idLength]
}

// identity is who an agent is in one log. An agent that moves to another log takes a new identity, in a new folder.
type identity struct {
	// Node is empty if the file and its copy are damaged or gone.
	Node string `msgpack:"Node"`
	// Federation is empty until a joining agent has met one.
	Federation string `msgpack:"Federation"`
	Founder    bool   `msgpack:"Founder"`
	// Recovered is the state that a founder's log starts from.
	Recovered *record.State `msgpack:"Recovered"`
	// FormerRoll holds the members of the log that this one goes on from, by whose keys it is found.
	FormerRoll *record.State `msgpack:"FormerRoll,omitempty"`
	// Returning marks a member that knows of a federation, and so founds none.
	Returning bool          `msgpack:"Returning,omitempty"`
	Stage     metalog.Stage `msgpack:"Stage"`

	home   string // the folder of all the identities under one site name and secret
	number int
}

func randomID() string { return strings.ToLower(rand.Text()[:idLength]) }

func (id identity) dir() string { return filepath.Join(id.home, strconv.Itoa(id.number)) }

// readIdentities returns the identities in home, oldest first.
func readIdentities(home string) (all []identity, _ error) {
	folders, err := os.ReadDir(home)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	for _, folder := range folders {
		if number, err := strconv.Atoi(folder.Name()); err == nil && folder.IsDir() {
			id, err := readIdentity(home, number)
			if err != nil {
				return nil, err
			}
			all = append(all, id)
		}
	}
	slices.SortFunc(all, func(a, b identity) int { return a.number - b.number })
	// A crash in the midst of a move leaves an empty folder.
	return slices.DeleteFunc(all, func(id identity) bool {
		files, _ := os.ReadDir(id.dir())
		return len(files) == 0
	}), nil
}

func readIdentity(home string, number int) (identity, error) {
	id := identity{home: home, number: number, Stage: metalog.Unsealed} // format 1 has no stage
	path := filepath.Join(id.dir(), identityFile)
	data, err := datadir.ReadEither(path, identityFormat)
	if err == nil {
		err = msgpack.Unmarshal(data, &id)
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, datadir.ErrDamaged) {
		return id, fmt.Errorf("%s: %w", path, err)
	}
	return id, nil
}

func (id identity) save() error {
	encoded, err := msgpack.Marshal(id)
	if err != nil {
		return err
	}
	return datadir.WriteTwice(filepath.Join(id.dir(), identityFile), identityFormat, encoded)
}

// follow stores the identity that comes after this one.
func (id identity) follow(next identity) (identity, error) {
	next.home, next.number = id.home, id.number+1
	return next, next.save()
}

// federationID is ROOT, or ROOT.GENERATION.BRANCH after a recovery, so members that return know which of two logs goes on.
type federationID struct {
	root       string
	generation int
	branch     string // decides between two recoveries of one generation
}

// newFederationID starts with the time, which tells a federation from one that a wiped member founded later.
func newFederationID() string { return fmt.Sprintf("%d-%s", time.Now().UnixMilli(), randomID()) }

func parseFederationID(id string) federationID {
	root, rest, _ := strings.Cut(id, ".")
	generation, branch, _ := strings.Cut(rest, ".")
	number, _ := strconv.Atoi(generation)
	return federationID{root, number, branch}
}

// founded is 0 for a root without a time, which is older than any with one.
func (f federationID) founded() int64 {
	prefix, _, _ := strings.Cut(f.root, "-")
	founded, _ := strconv.ParseInt(prefix, 10, 64)
	return founded
}

func (f federationID) successor() string {
	return fmt.Sprintf("%s.%d.%s", cmp.Or(f.root, newFederationID()), f.generation+1, randomID()[:idLength/2])
}

func (f federationID) supersedes(other federationID) bool {
	return f.root == other.root && cmp.Or(cmp.Compare(f.generation, other.generation), cmp.Compare(f.branch, other.branch)) > 0
}
