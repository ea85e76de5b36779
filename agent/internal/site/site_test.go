package site

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/values"
)

const staff = "city,salary,note,ref,bo@example.org\nOslo,51000,quiet,4111111111111111,tall\nRome,62000,loud,5555555555554444,short\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOptions(t *testing.T) Options {
	t.Helper()
	data, dir := t.TempDir(), t.TempDir()
	check(t, os.WriteFile(filepath.Join(data, "staff.csv"), []byte(staff), 0o600))
	return Options{
		Dir: filepath.Join(dir, "profiles"), Key: values.DefaultKey(), Blobs: blob.NewStore(filepath.Join(dir, "signatures")),
		Config: &config.Config{Site: "a", DataDir: dir, Federation: &config.Federation{}, Sources: []config.Source{
			{Name: "hr", Path: data, Columns: []config.ColumnRule{{Match: "*:note", Share: config.ShareNone}}},
		}},
	}
}

func open(t *testing.T, options Options) *Site {
	t.Helper()
	s, err := Open(options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func refreshed(t *testing.T, s *Site) *Site {
	t.Helper()
	_, err := s.Refresh(t.Context(), profile.RefreshOptions{})
	check(t, err)
	return s
}

func manifestOf(t *testing.T, s *Site) *inputs.Manifest {
	t.Helper()
	manifest, err := inputs.Get[inputs.Manifest](s.options.Blobs, s.Publisher.Version().Manifest)
	check(t, err)
	return manifest
}

func hashesOf(texts ...string) (hashes []uint64) {
	for _, text := range texts {
		hashes = append(hashes, values.DefaultKey().SearchHashes(text)...)
	}
	return hashes
}

func TestSearchAndProbesFollowTheLevels(t *testing.T) {
	var log bytes.Buffer
	options := newOptions(t)
	options.Logger = slog.New(slog.NewTextHandler(&log, nil))
	s := refreshed(t, open(t, options))
	hashes := hashesOf("Oslo", "51000", "quiet", "4111111111111111", "tall")
	for asker, want := range map[string]string{"a": "[city salary ref column_4]", "b": "[city column_4]"} {
		hits, err := s.Values.Search(t.Context(), asker, hashes)
		check(t, err)
		var columns []string
		for _, hit := range hits.Hits {
			columns = append(columns, hit.ID.Column)
		}
		if fmt.Sprint(columns) != want {
			t.Errorf("%s finds %v, want %s", asker, columns, want)
		}
	}
	if !strings.Contains(log.String(), "asker=b values=5 hits=2 refused=false") || strings.Contains(log.String(), fmt.Sprint(hashes[0])) {
		t.Errorf("log: %s", &log)
	}
	for _, probe := range []struct {
		column, value string
		held          bool
	}{{"city", "Oslo", true}, {"column_4", "tall", true}, {"salary", "51000", false}, {"note", "quiet", false}} {
		held, column := false, catalog.ColumnID{TableID: catalog.TableID{Site: "a", Source: "hr", Table: "staff.csv"}, Column: probe.column}
		check(t, s.Values.Intersect(t.Context(), column, hashesOf(probe.value), func(int) { held = true }))
		if held != probe.held {
			t.Errorf("probe %+v: held %v", probe, held)
		}
	}
	options.Config.Federation.RefuseValueSearch = true
	if _, err := s.Values.Search(t.Context(), "b", hashes); !errors.Is(err, ErrRefused) || !strings.Contains(log.String(), "refused=true") {
		t.Errorf("got %v; log: %s", err, &log)
	}
	_, err := s.Values.Search(t.Context(), "a", hashes)
	check(t, err)
}

func TestEachSiteHasItsOwnRate(t *testing.T) {
	var limits searchers
	for _, step := range []struct {
		asker         string
		count, second int
		admitted      bool
	}{{"b", 60, 0, true}, {"b", 1, 0, false}, {"c", 61, 0, false}, {"c", 60, 0, true}, {"b", 11, 10, false}, {"b", 10, 10, true}} {
		err := limits.admit(&config.Federation{ValueSearchRate: 60}, step.asker, step.count, time.Unix(int64(step.second), 0))
		if (err == nil) != step.admitted {
			t.Errorf("%+v: %v", step, err)
		}
	}
}

func TestWithdrawalComesBeforeTheRead(t *testing.T) {
	options := newOptions(t)
	s := refreshed(t, open(t, options))
	old := manifestOf(t, s).Tables[0].Signature
	if !s.Publisher.Shares(old) || !s.Publisher.Shares(s.Publisher.Version().Manifest) || s.Reading() {
		t.Fatal("the first version is not served")
	}
	var seen []string
	options.Changed = func() {
		seen = append(seen, fmt.Sprint(len(manifestOf(t, s).Tables), s.Publisher.Shares(old), s.Reading()))
	}
	restart := func(want string) {
		t.Helper()
		check(t, s.Close())
		if s, seen = open(t, options), nil; !s.Reading() || s.Publisher.Shares(old) {
			t.Error("a site that has not read yet serves its old version")
		}
		if refreshed(t, s); strings.Join(seen, "; ") != want {
			t.Errorf("published %q, want %q", seen, want)
		}
	}
	restart("1 true false")
	source := &options.Config.Sources[0]
	source.Share = config.ShareSchema
	check(t, os.WriteFile(filepath.Join(source.Path, "more.csv"), []byte("x\n1\n"), 0o600))
	restart("1 false true; 2 false false")

	source.Share = config.ShareNone
	check(t, s.Reconfigure(options.Config))
	if manifest := manifestOf(t, refreshed(t, s)); manifest.Tables != nil || manifest.Sources != nil {
		t.Errorf("a hidden source shows %+v", manifest)
	}
}

func TestCausesStayAtTheSite(t *testing.T) {
	options := newOptions(t)
	s, folder := refreshed(t, open(t, options)), options.Config.Sources[0].Path
	check(t, os.RemoveAll(folder))
	shared, own := manifestOf(t, refreshed(t, s)).Problems, s.Problems()
	if len(shared) != 1 || len(own) != 1 || strings.Contains(shared[0].Message, folder) || !strings.Contains(own[0].Message, folder) {
		t.Errorf("shared %#v, own %#v", shared, own)
	}
}

func TestDisclosureOfALoneSiteIsWhatItWouldPublish(t *testing.T) {
	lone := newOptions(t)
	lone.Config.Federation = nil
	report, err := refreshed(t, open(t, lone)).Discloser.Disclosure(t.Context())
	check(t, err)
	var got, want []string
	for _, c := range report.Results {
		if c.SharedAs != "" {
			got = append(got, fmt.Sprint(c.SharedAs, c.Level == "schema", c.Hashes, c.TermHashes, c.Quantiles, len(c.Patterns), c.Guessable))
		}
	}
	member := refreshed(t, open(t, newOptions(t)))
	published, err := inputs.Get[catalog.Table](member.options.Blobs, manifestOf(t, member).Tables[0].Signature)
	check(t, err)
	for _, c := range published.Columns {
		want = append(want, fmt.Sprint(c.Name, c.Withheld, len(c.Sample), len(c.Terms), c.Quantiles, len(c.Patterns), !c.Withheld))
	}
	if report.Federated || !report.Complete || len(report.Results) != 5 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v, in %+v", got, want, report)
	}
}
