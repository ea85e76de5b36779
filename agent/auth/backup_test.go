package auth

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The secrets of the files in testdata, which the first release wrote before and after it revoked bo.
const (
	anaSecret = "aurum_KZ32EUZHZHW4KI7KAMQUUT57CP"
	boSecret  = "aurum_P246F3R4KW4YMRSRQQLVAJSTQT"
)

type failer interface{ Fatal(...any) }

func check(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func restore(t failer, into *Store, exported []byte, at time.Time) (warnings []string) {
	merge, err := into.PrepareImport(exported, at, func(text string) { warnings = append(warnings, text) })
	check(t, err)
	check(t, merge())
	return warnings
}

func works(store *Store, secret string) bool {
	_, err := store.Identify(secret)
	return err == nil
}

func TestNoOrderOfRestoresRevivesAToken(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		store, live := NewStore(t.TempDir()), map[string]string{}
		var secrets []string
		var backups [][]byte
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"ana", "bo"}), 1, 5).Draw(r, "created or revoked") {
			if live[name] != "" {
				check(r, store.Revoke(name))
				live[name] = ""
			} else {
				_, secret, err := store.Create(name, Reader)
				check(r, err)
				live[name], secrets = secret, append(secrets, secret)
			}
			exported, err := store.Export()
			check(r, err)
			backups = append(backups, exported)
		}
		into := rapid.SampledFrom([]*Store{store, NewStore(t.TempDir())}).Draw(r, "folder")
		for _, exported := range rapid.Permutation(backups).Draw(r, "order") {
			restore(r, into, exported, time.Now())
		}
		for i, secret := range secrets {
			if want := secret == live["ana"] || secret == live["bo"]; works(into, secret) != want {
				r.Fatalf("token %d works: %v", i, !want)
			}
		}
	})
}

func fixture(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return data
}

func TestRevokingANameCoversItsOlderTokens(t *testing.T) {
	lost, fresh := NewStore(t.TempDir()), NewStore(t.TempDir())
	_, secret, err := lost.Create("bo", Reader)
	check(t, err)
	exported, err := lost.Export()
	check(t, err)
	_, _, err = fresh.Create("bo", Reader)
	check(t, err)
	check(t, fresh.Revoke("bo"))
	if restore(t, fresh, exported, time.Now()); works(fresh, secret) {
		t.Error("the token from before the folder was lost came back")
	}
}

func TestRevocationsOfTheFirstFormatHold(t *testing.T) {
	earlier, later := time.Now().Add(-2*time.Hour), time.Now().Add(-time.Hour)
	both, revoked := fixture(t, "1-both"), fixture(t, "1-bo-revoked")
	for name, steps := range map[string]func(*Store) []string{
		"in the upgraded folder": func(s *Store) []string {
			check(t, os.WriteFile(s.path, revoked, 0o600))
			return restore(t, s, both, earlier)
		},
		"in a backup of the upgraded folder": func(s *Store) []string {
			upgraded := NewStore(t.TempDir())
			check(t, os.WriteFile(upgraded.path, revoked, 0o600))
			exported, err := upgraded.Export()
			check(t, err)
			return slices.Concat(restore(t, s, both, earlier), restore(t, s, exported, time.Now()))
		},
		"oldest first": func(s *Store) []string {
			return slices.Concat(restore(t, s, both, earlier), restore(t, s, revoked, later))
		},
		"newest first": func(s *Store) []string {
			return slices.Concat(restore(t, s, revoked, later), restore(t, s, both, earlier))
		},
	} {
		store := NewStore(t.TempDir())
		warnings := steps(store)
		_, newSecret, err := store.Create("cy", Reader)
		check(t, err)
		restore(t, store, both, earlier)
		ana, _ := store.Identify(anaSecret)
		if !reflect.DeepEqual(ana, Caller{Name: "ana", Role: Admin, SQL: true}) || works(store, boSecret) || !works(store, newSecret) || len(warnings) != 1 {
			t.Errorf("%s: ana is %v, bo works: %v, warnings: %q", name, ana, works(store, boSecret), warnings)
		}
	}
}

func TestTheSecondFormatOpens(t *testing.T) {
	store := NewStore(t.TempDir())
	check(t, os.WriteFile(store.path, fixture(t, "2-bo-revoked"), 0o600))
	f, err := store.read()
	check(t, err)
	if !works(store, anaSecret) || !f.Tokens[0].Legacy || f.Revoked["bo"].IsZero() || f.LegacyAsOf.IsZero() {
		t.Errorf("got %+v", f)
	}
}
