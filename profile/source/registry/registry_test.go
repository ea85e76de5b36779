//go:build unix

package registry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderWith(t *testing.T, names ...string) string {
	folder := t.TempDir()
	for _, name := range names {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte("a,b\n1,2\n"), 0o600))
	}
	return folder
}

// listed returns the names of the tables and of the problems, or the error.
func listed(t *testing.T, cfg config.Source, skip ...string) string {
	src, err := Open(cfg, Options{Skip: skip})
	must(t, err)
	defer src.Close()
	listing, err := src.List(t.Context())
	if err != nil {
		return err.Error()
	}
	var tables, problems []string
	for _, table := range listing.Tables {
		tables = append(tables, table.Name)
	}
	for _, problem := range listing.Problems {
		problems = append(problems, problem.Name)
	}
	return fmt.Sprint(tables, problems)
}

func TestListing(t *testing.T) {
	folder := folderWith(t, "a.csv", "2024/B.CSV", ".hidden.csv", ".git/c.csv", "data/d.csv", "notes.txt", "e.pdf", "bad.db")
	outside := folderWith(t, "f.csv")
	must(t, syscall.Mkfifo(filepath.Join(folder, "pipe.csv"), 0o600))
	for link, target := range map[string]string{"in.csv": "a.csv", "loop": ".", "out": outside, "out.csv": outside + "/f.csv"} {
		must(t, os.Symlink(target, filepath.Join(folder, link)))
	}
	for _, test := range []struct {
		cfg  config.Source
		want string
	}{
		{config.Source{Path: folder}, "[2024/B.CSV a.csv in.csv notes.txt] [out out.csv bad.db]"},
		{config.Source{Path: folder, Include: []string{"2024/*", "a*"}, Exclude: []string{"a.csv", "out*", "bad.db#*"}}, "[2024/B.CSV] []"},
		{config.Source{Path: folder + "/out"}, "[f.csv] []"},
		{config.Source{Path: folder + "/notes.txt"}, "[notes.txt] []"},
		{config.Source{Path: folder + "/e.pdf"}, "not supported"},
		{config.Source{Path: folder + "/pipe.csv"}, "not a regular file"},
		{config.Source{Path: folder + "/missing"}, "no such file"},
	} {
		if got := listed(t, test.cfg, folder+"/data"); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s, want %s", test.cfg, got, test.want)
		}
	}
}

func TestUnreadableSubfolderIsAProblem(t *testing.T) {
	// A name that is too long to open is unreadable for root too.
	folder := folderWith(t, "a.csv")
	root, err := os.OpenRoot(folder)
	must(t, err)
	defer root.Close()
	step := strings.Repeat("d", 250)
	must(t, root.MkdirAll(strings.Repeat(step+"/", 20), 0o700))
	if got := listed(t, config.Source{Path: folder}); !strings.HasPrefix(got, "[a.csv] ["+step) {
		t.Errorf("got %s", got)
	}
}

func TestChangeDuringReadFails(t *testing.T) {
	path := filepath.Join(folderWith(t, "a.csv"), "a.csv")
	src, err := Open(config.Source{Path: path}, Options{})
	must(t, err)
	_, err = src.Scan(t.Context(), source.Table{Name: "a.csv"}, source.ScanOptions{}, func(*source.Batch) error {
		return os.WriteFile(path, []byte("a,b\n1,2\n3,4\n"), 0o600)
	})
	if !errors.Is(err, files.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestURLIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := Open(config.Source{URL: "oracle://reader:hunter2@db/ledger"}, Options{})
	if err == nil || !strings.Contains(err.Error(), "not supported") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
