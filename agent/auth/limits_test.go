package auth

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/config/datadir"
)

// pass moves the clock of a synctest bubble.
func pass(d time.Duration) { <-time.After(d) }

func TestATokenExpiresAndItsUseIsWrittenOnceAMinute(t *testing.T) {
	folder := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		store := NewStore(folder)
		holder, _ := Holder(wire.TokenRequest{Name: "ana", Role: "reader", ExpiresIn: "1d"}, nil)
		_, secret, err := store.Grant(holder)
		if err != nil {
			t.Fatal(err)
		}
		lastUse := func() time.Time {
			tokens, _ := NewStore(folder).List()
			return tokens[0].LastUsed
		}
		if !lastUse().IsZero() {
			t.Error("a new token has been used")
		}
		first := time.Now()
		for _, step := range []struct{ wait, recorded time.Duration }{{0, 0}, {UseResolution / 2, 0}, {UseResolution / 2, UseResolution}} {
			pass(step.wait)
			if !works(store, secret) || !lastUse().Equal(first.Add(step.recorded)) {
				t.Errorf("at %v the last use is %v", time.Now(), lastUse())
			}
		}
		pass(24*time.Hour - UseResolution)
		if _, err := store.Identify(secret); !errors.Is(err, ErrExpiredToken) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBadLimitsAreRefused(t *testing.T) {
	settings := &config.Config{Sources: []config.Source{{Name: "shop"}}}
	for _, request := range []wire.TokenRequest{
		{ExpiresIn: "0s"}, {ExpiresIn: "-1h"}, {ExpiresIn: "30"}, {ExpiresIn: "999y"},
		{SQL: true, SQLSources: []string{}}, {SQLSources: []string{""}}, {SQLSources: []string{"shop", "shpo"}},
	} {
		if _, err := Holder(request, settings); codeOf(err) != wire.CodeBadRequest {
			t.Errorf("%+v: got %v", request, err)
		}
	}
	if holder, err := Holder(wire.TokenRequest{SQL: true, SQLSources: []string{"shop"}}, settings); err != nil || !holder.MayRead("shop") || holder.MayRead("shop", "hr") {
		t.Errorf("sql with a source gave %+v, %v", holder, err)
	}
}

func TestNoReaderOfTheFileDropsALimit(t *testing.T) {
	store := NewStore(t.TempDir())
	if _, _, err := store.Grant(Caller{Name: "ana", Role: Reader, SQL: true, SQLSources: []string{"shop"}}); err != nil {
		t.Fatal(err)
	}
	stored, _ := os.ReadFile(store.path)
	if _, _, err := datadir.Unseal(stored, 1); !errors.Is(err, datadir.ErrNewer) {
		t.Errorf("a reader of format 1 gets %v", err)
	}
	payload, _, _ := datadir.Unseal(stored, formatVersion)
	if bytes.Contains(payload, []byte(`"sql":`)) {
		t.Errorf("the token has the whole permission: %s", payload)
	}
	if _, err := decode(datadir.Seal(formatVersion, bytes.Replace(payload, []byte("sql_sources"), []byte("sql_tables"), 1)), time.Now()); err == nil {
		t.Error("an unknown limit is passed over")
	}
}

func TestGroupsGiveRights(t *testing.T) {
	groups := []config.Group{
		{Name: "stewards", Role: "curator", SQLSources: []string{"shop"}}, {Name: "staff", Role: "reader"},
		{Name: "hr", Role: "reader", SQLSources: []string{"hr", "shop"}}, {Name: "audit", Role: "reader", SQL: true},
	}
	for memberOf, want := range map[string]Caller{
		"staff":             {Role: Reader},
		"hr staff stewards": {Role: Curator, SQLSources: []string{"hr", "shop"}},
		"hr audit":          {Role: Reader, SQL: true},
	} {
		want.Name = "local (person)"
		if got, err := Person("local", strings.Fields(memberOf), groups); err != nil || !reflect.DeepEqual(got, want) || checkName(got.Name) == nil {
			t.Errorf("%s: got %+v, %v", memberOf, got, err)
		}
	}
	for name, memberOf := range map[string][]string{"ana": nil, "bo": {"Staff"}, "": {"staff"}, "a\nb": {"staff"}, strings.Repeat("a", MaxNameBytes): {"staff"}} {
		if _, err := Person(name, memberOf, groups); codeOf(err) != wire.CodeForbidden {
			t.Errorf("%q in %q: got %v", name, memberOf, err)
		}
	}
}

func TestOneSessionTooManyEndsThatPersonsOldest(t *testing.T) {
	var sessions Sessions
	open := func(name string, minutes int) string {
		return sessions.Open(Caller{Name: name + personMark, Expires: time.Now().Add(time.Hour + time.Duration(minutes)*time.Minute)})
	}
	secrets := []string{open("bo", 0)}
	for i := range MaxSessions + 1 {
		secrets = append(secrets, open("ana", i+1))
	}
	for i, secret := range secrets {
		if _, err := sessions.Identify(secret); (err != nil) != (i == 1) {
			t.Errorf("session %d: %v", i, err)
		}
	}
}
