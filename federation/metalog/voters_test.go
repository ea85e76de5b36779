package metalog

import (
	"slices"
	"strings"
	"testing"
)

// settle applies changes until none is due. A letter is a node: upper case has a vote, ~ marks absent and ! lost.
func settle(t *testing.T, before, placed string) string {
	t.Helper()
	var servers []Server
	for _, node := range strings.Fields(before) {
		servers = append(servers, Server{strings.ToLower(node), node != strings.ToLower(node)})
	}
	var candidates []Candidate
	for _, node := range strings.Fields(placed) {
		candidates = append(candidates, Candidate{node[:1], map[string]Presence{"~": Absent, "!": Lost}[node[1:]]})
	}
	for range 20 {
		leader := servers[slices.IndexFunc(servers, func(s Server) bool { return s.Voter })].Node
		change := NextChange(servers, candidates, leader)
		at := slices.IndexFunc(servers, func(s Server) bool { return s.Node == change.Node })
		switch change.Action {
		case Add:
			servers = append(servers, Server{Node: change.Node})
		case Promote, Demote:
			servers[at].Voter = change.Action == Promote
		case Remove:
			servers = slices.Delete(servers, at, at+1)
		case Keep:
			var after []string
			for _, server := range servers {
				after = append(after, map[bool]string{false: server.Node, true: strings.ToUpper(server.Node)}[server.Voter])
			}
			return strings.Join(after, " ")
		}
	}
	t.Fatalf("%s never settles for %s", before, placed)
	return ""
}

func TestVotersSettle(t *testing.T) {
	for _, test := range [][3]string{
		{"A", "a b", "A b"},
		{"A", "a b c", "A B C"},
		{"A", "a b c d", "A B C d"},
		{"A", "a b c d e f g", "A B C D E f g"},
		{"A b c", "a b c!", "A b c"},
		{"A B C", "a b c!", "A B C"},
		{"A B C d", "a b c~ d", "A B C d"},
		{"A B C d", "a b c! d", "A B c D"},
		{"A B C D E", "a b c d! e!", "A B C d e"},
		{"A B C", "a b", "A b"},
		{"A B C", "a b d", "A B D"},
		{"A b", "b", "B"},
		{"A b", "b!", "A b"},
	} {
		if got := settle(t, test[0], test[1]); got != test[2] {
			t.Errorf("%q with %q settles as %q, want %q", test[0], test[1], got, test[2])
		}
	}
}
