package agent_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/client"
	"aurum/agent/internal/record"
	"aurum/agent/wire"
	"aurum/config/datadir"
	"aurum/federation/memnet"
	"aurum/query/knowledge"
)

// newestFormats names the archive that -update writes. Raise it when a stored format changes, and keep the old ones.
const newestFormats = "testdata/formats/4.zip"

var updateFormats = flag.Bool("update", false, "write "+newestFormats+" if it is missing")

// archived is what the writer of an archive knew it to hold.
type archived struct {
	Entries []knowledge.Entry
	History []wire.Event
	Token   string
	View    string // the SQL of the view dear
}

// archivedSite is the agent of an unpacked archive, on one of its data folders.
func archivedSite(t *testing.T, root, data string) *site {
	s := newSite(t, "archive", memnet.New(0).Host(1), nil, filepath.Join(root, "stock"))
	s.config.Federation, s.config.DataDir = nil, filepath.Join(root, data)
	s.config.Sources[0].SQL = true
	return s
}

func unpack(t *testing.T, path string) (root string, want archived) {
	archive := must(zip.OpenReader(path))
	root = t.TempDir()
	check(t, errors.Join(os.CopyFS(root, archive), archive.Close()))
	decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(filepath.Join(root, "archived.json")))))
	decoder.DisallowUnknownFields()
	check(t, decoder.Decode(&want))
	knowledge.StampInOrder(want.Entries)
	return root, want
}

func (s *site) holds(want archived) {
	s.t.Helper()
	s.awaitEntries(want.Entries...)
	bob := must(client.New("", client.Options{Token: want.Token, Transport: handlerTransport{s.agent.Handler()}}))
	got := must(bob.History(s.t.Context(), "moved")).Results
	for i := range min(len(got), len(want.History)) {
		got[i].Text = want.History[i].Text // it is not stored
	}
	if !reflect.DeepEqual(got, want.History) {
		s.t.Errorf("the history is %+v, not %+v", got, want.History)
	}
	if want.View == "" {
		return
	}
	if got := must(s.Views(s.t.Context(), "dear")).Results[0]; got.SQL != want.View || got.State != wire.ViewOK || len(got.Conditions) != 1 {
		s.t.Errorf("the view is %+v", got)
	}
}

// decodeWhole fails on a field that this version would drop.
func decodeWhole(t *testing.T, encoded []byte, into any) {
	t.Helper()
	decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields(true)
	check(t, decoder.Decode(into))
}

func TestEveryStoredFormatStillOpens(t *testing.T) {
	if _, err := os.Stat(newestFormats); errors.Is(err, fs.ErrNotExist) && *updateFormats {
		writeFormats(t)
	} else if err != nil {
		t.Fatal("run this test with -update:", err)
	}
	for _, path := range must(filepath.Glob("testdata/formats/*.zip")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Run("state and tail", func(t *testing.T) {
				s, want := startWithout(t, path, "raft.db")
				s.ready(1)
				s.holds(want)
			})
			t.Run("seat, raft log, tokens and history", func(t *testing.T) {
				s, want := startWithout(t, path, "state*")
				s.ready(1)
				s.holds(want)
			})
			t.Run("backup", func(t *testing.T) {
				root, want := unpack(t, path)
				s := archivedSite(t, root, "empty").start()
				s.ready(1)
				must(s.Restore(t.Context(), wire.Restoration{File: must(os.ReadFile(filepath.Join(root, "backup")))}))
				s.holds(want)
			})
			t.Run("records", func(t *testing.T) { recordsGiveTheirState(t, path) })
		})
	}
}

// startWithout removes one of the log's two copies, so that the other must be read.
func startWithout(t *testing.T, path, pattern string) (*site, archived) {
	root, want := unpack(t, path)
	files := must(filepath.Glob(filepath.Join(root, "data", "log", "*", "1", pattern)))
	if len(files) == 0 {
		t.Fatal("the archive has no", pattern)
	}
	for _, file := range files {
		check(t, os.Remove(file))
	}
	return archivedSite(t, root, "data").start(), want
}

func recordsGiveTheirState(t *testing.T, path string) {
	root, _ := unpack(t, path)
	var replayed, restored record.Machine
	for _, file := range must(filepath.Glob(filepath.Join(root, "records", "*"))) {
		encoded := must(os.ReadFile(file))
		decodeWhole(t, encoded, new(record.Record))
		if refusal := must(replayed.Apply(encoded)); len(refusal) > 0 {
			t.Errorf("record %s: %s", filepath.Base(file), refusal)
		}
	}
	saved := must(os.ReadFile(filepath.Join(root, "state")))
	encoded, _, err := datadir.Unseal(saved, record.Format)
	check(t, err)
	decodeWhole(t, encoded, new(record.State))
	check(t, restored.Restore(saved))
	if !bytes.Equal(must(replayed.Save()), must(restored.Save())) {
		t.Errorf("the records give %+v, not %+v", replayed.State(), restored.State())
	}
}
