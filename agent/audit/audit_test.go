package audit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func eventsIn(t *testing.T, path string) (events []Event) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		events = append(events, Event{})
		if err := json.Unmarshal(line, &events[len(events)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return events
}

func TestStrangersFillOnlyTheirOwnBoundedFiles(t *testing.T) {
	log := &Log{folder: t.TempDir(), maxBytes: 500}
	for _, who := range append([]string{"ana"}, make([]string, 100)...) {
		if err := log.Record(Event{Who: who, Action: "write"}); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(log.folder, StrangersFile+"*"))
	if len(files) != KeptFiles+1 {
		t.Errorf("got %v", files)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Size() > log.maxBytes || len(eventsIn(t, file)) == 0 {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
	if events := eventsIn(t, filepath.Join(log.folder, File)); len(events) != 1 || events[0].Who != "ana" {
		t.Errorf("got %v", events)
	}
}

func TestSeveralWritersKeepWholeLines(t *testing.T) {
	folder := t.TempDir()
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := New(folder).Record(Event{Who: "ana", Subject: strings.Repeat("é\n", MaxSubjectBytes)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if events := eventsIn(t, filepath.Join(folder, File)); len(events) != 8 || len(events[0].Subject) > MaxSubjectBytes+len("…") {
		t.Errorf("got %d events", len(events))
	}
}
