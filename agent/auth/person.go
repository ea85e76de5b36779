package auth

import (
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/config"
)

// personMark ends the name of everyone who has signed in. It holds a space, which no token's name does.
const personMark = " (person)"

// IsPerson reports whether the caller has signed in, and is not a token or the agent's own user.
func (c Caller) IsPerson() bool { return strings.HasSuffix(c.Name, personMark) }

// Person returns the caller for someone whom the provider vouches for. The highest role of their groups counts, and
// they may read the rows that any of them may.
func Person(name string, memberOf []string, groups []config.Group) (Caller, error) {
	if name == "" || len(name+personMark) > MaxNameBytes || strings.ContainsFunc(name, unprintable) {
		return Caller{}, refuse(wire.CodeForbidden, "the provider's name for you is not 1 to %d bytes of printable text: see api.sign_in.name_claim", MaxNameBytes-len(personMark))
	}
	person := Caller{Name: name + personMark}
	for _, group := range groups {
		if !slices.Contains(memberOf, group.Name) {
			continue
		}
		if role := Role(group.Role); role.rank() > person.Role.rank() {
			person.Role = role
		}
		person.SQL, person.SQLSources = person.SQL || group.SQL, append(person.SQLSources, group.SQLSources...)
	}
	if person.SQLSources = sorted(person.SQLSources); person.SQL {
		person.SQLSources = nil
	}
	switch {
	case len(memberOf) == 0:
		return Caller{}, refuse(wire.CodeForbidden, "this site gives %s no access, as the provider names no group of yours: ask an admin, who may need to set api.sign_in.scopes or groups_claim", name)
	case person.Role == "":
		return Caller{}, refuse(wire.CodeForbidden, "this site gives %s no access, as none of your groups has a role here: ask an admin to add you to a group of api.sign_in.groups", name)
	}
	return person, nil
}

func sorted(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// PersonName is the provider's name for someone who has signed in, and empty for any other caller.
func (c Caller) PersonName() string {
	if name, isPerson := strings.CutSuffix(c.Name, personMark); isPerson {
		return name
	}
	return ""
}
