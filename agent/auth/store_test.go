package auth

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"aurum/agent/wire"
	"aurum/config/datadir"
)

func TestAnotherStoreSeesChangesAtOnce(t *testing.T) {
	folder := t.TempDir()
	writer, reader := NewStore(folder), NewStore(folder)
	_, secret, err := writer.Create("ana@example.org", Curator)
	if err != nil {
		t.Fatal(err)
	}
	if caller, err := reader.Identify(secret); err != nil || !reflect.DeepEqual(caller, Caller{Name: "ana@example.org", Role: Curator}) {
		t.Errorf("got %v, %v", caller, err)
	}
	if stored, err := os.ReadFile(writer.path); err != nil || bytes.Contains(stored, []byte(strings.TrimPrefix(secret, secretPrefix))) {
		t.Errorf("the file holds the secret, or %v", err)
	}
	if err := writer.Revoke("ana@example.org"); err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []string{secret, ""} {
		if _, err := reader.Identify(wrong); !errors.Is(err, ErrWrongToken) {
			t.Errorf("%q: got %v", wrong, err)
		}
	}
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal.Code
	} else if err != nil {
		return wire.CodeInternal
	}
	return ""
}

func TestRefusals(t *testing.T) {
	store := NewStore(t.TempDir())
	for _, c := range []struct {
		name string
		role Role
		want string
	}{
		{"ana", Admin, ""}, {"ana", Reader, wire.CodeRefused}, {"bo", "root", wire.CodeBadRequest}, {"", Reader, wire.CodeBadRequest},
		{"Local", Reader, wire.CodeBadRequest}, {"ana (person)", Reader, wire.CodeBadRequest}, {"ana\u2800(person)", Reader, wire.CodeBadRequest},
		{"a b", Reader, wire.CodeBadRequest}, {"a\x1b", Reader, wire.CodeBadRequest}, {"a\xff", Reader, wire.CodeBadRequest},
		{strings.Repeat("a", MaxNameBytes+1), Reader, wire.CodeBadRequest},
	} {
		if _, _, err := store.Create(c.name, c.role); codeOf(err) != c.want {
			t.Errorf("%q as %s: got %v, want %v", c.name, c.role, err, c.want)
		}
	}
	if err := store.Revoke("bo"); codeOf(err) != wire.CodeName {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentChangesAreAllKept(t *testing.T) {
	const count = 8
	folder := t.TempDir()
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() {
			if _, _, err := NewStore(folder).Create(fmt.Sprint("user", i), Reader); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if tokens, err := NewStore(folder).List(); err != nil || len(tokens) != count {
		t.Errorf("got %v, %v", tokens, err)
	}
}

func TestAnUnreadableFileAdmitsNobodyAndIsKept(t *testing.T) {
	for want, data := range map[error][]byte{datadir.ErrDamaged: []byte("[]"), datadir.ErrNewer: datadir.Seal(formatVersion+1, nil)} {
		store := NewStore(t.TempDir())
		if err := datadir.WriteFile(store.path, data); err != nil {
			t.Fatal(err)
		}
		_, _, createErr := store.Create("ana", Admin)
		if _, err := store.Identify("any"); !errors.Is(err, want) || !errors.Is(createErr, want) {
			t.Errorf("got %v and %v, want %v", err, createErr, want)
		}
	}
}

func TestUnknownRolesAllowNothing(t *testing.T) {
	if From(t.Context()).Role.Includes(Reader) || Admin.Includes("") {
		t.Error("a missing role gave access")
	}
}
