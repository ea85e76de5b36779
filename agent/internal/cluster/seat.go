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
	seatFormat = 1
	seatFile   = "seat"
	idLength   = 16
)

// seat is an agent's place in one log. Logs cannot merge, so an agent that moves to another takes a new seat, in a
// new folder; the old ones stay as they were.
type seat struct {
	Node string `msgpack:"Node"`
	// Federation is empty until a joining agent has met one.
	Federation string `msgpack:"Federation"`
	Founder    bool   `msgpack:"Founder"`
	// Recovered is the state that a founder's log starts from.
	Recovered *record.State `msgpack:"Recovered"`

	home   string // the folder of all seats
	number int
}

func randomID() string { return strings.ToLower(rand.Text()[:idLength]) }

func (s *seat) dir() string { return filepath.Join(s.home, strconv.Itoa(s.number)) }

// lastSeat returns the newest seat in home. Its node is empty if there is none.
func lastSeat(home string) (*seat, error) {
	seats, err := allSeats(home)
	if err != nil {
		return nil, err
	}
	if len(seats) == 0 {
		return &seat{home: home}, nil
	}
	return seats[len(seats)-1], nil
}

// allSeats returns the seats in home, oldest first, up to one that cannot be read.
func allSeats(home string) (seats []*seat, _ error) {
	for {
		next := &seat{home: home, number: len(seats) + 1}
		path := filepath.Join(next.dir(), seatFile)
		data, err := os.ReadFile(path)
		if errors.Is(err, os.ErrNotExist) {
			return seats, nil
		}
		if err == nil {
			data, _, err = datadir.Unseal(data, seatFormat)
		}
		if err == nil {
			err = msgpack.Unmarshal(data, next)
		}
		if err != nil {
			return seats, fmt.Errorf("%s: %w", path, err)
		}
		seats = append(seats, next)
	}
}

func (s *seat) save() error {
	encoded, err := msgpack.Marshal(s)
	if err != nil {
		return err
	}
	return datadir.WriteFile(filepath.Join(s.dir(), seatFile), datadir.Seal(seatFormat, encoded))
}

// move stores the seat that follows this one.
func (s *seat) move(next seat) (*seat, error) {
	next.home, next.number = s.home, s.number+1
	return &next, next.save()
}

// lineage is a federation's id. Recovery keeps the root and raises the generation, so members that return know
// which of two logs goes on.
type lineage struct {
	root       string
	generation int
	branch     string // decides between two recoveries of one generation
}

func parseLineage(id string) lineage {
	root, rest, _ := strings.Cut(id, ".")
	generation, branch, _ := strings.Cut(rest, ".")
	number, _ := strconv.Atoi(generation)
	return lineage{root, number, branch}
}

func (l lineage) successor() string {
	return fmt.Sprintf("%s.%d.%s", l.root, l.generation+1, randomID()[:idLength/2])
}

func (l lineage) supersedes(other lineage) bool {
	return l.root == other.root && cmp.Or(cmp.Compare(l.generation, other.generation), cmp.Compare(l.branch, other.branch)) > 0
}
