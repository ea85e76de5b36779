package api

import (
	"errors"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"aurum/agent/rowfile"
	"aurum/agent/wire"
	"aurum/query/sql"
)

// download sends a megabyte of rows, which then end as told.
func download(t *testing.T, format rowfile.Format, end wire.SQLEnd, failure error) (*httptest.ResponseRecorder, error) {
	t.Helper()
	response, folder := httptest.NewRecorder(), t.TempDir()
	err := streamResult(&stream{to: response, accept: format.MediaType(), tempDir: folder}, func(sink sql.Sink) (wire.SQLEnd, error) {
		err := sink.Columns([]sql.Column{{Name: "a"}})
		for range 1000 {
			err = errors.Join(err, sink.Row([]any{strings.Repeat("x", 1000)}))
		}
		return end, errors.Join(err, failure)
	})
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%s left %v", format, left)
	}
	return response, err
}

func TestAFileIsWholeOrNotSent(t *testing.T) {
	cut := wire.SQLEnd{Answer: wire.Answer{Complete: true, Truncated: true}}
	for _, format := range rowfile.Formats {
		if response, err := download(t, format, wire.SQLEnd{Answer: wire.Done()}, nil); err != nil || response.Result().ContentLength != int64(response.Body.Len()) {
			t.Errorf("%s: %v, %v", format, response.Header(), err)
		}
		if response, err := download(t, format, cut, nil); err == nil || !strings.Contains(err.Error(), "sql.max_rows") || response.Body.Len() > 0 {
			t.Errorf("%s, cut: %d bytes, %v", format, response.Body.Len(), err)
		}
		if response, err := download(t, format, wire.SQLEnd{}, os.ErrClosed); !errors.Is(err, os.ErrClosed) || response.Body.Len() > 0 {
			t.Errorf("%s, failed: %d bytes, %v", format, response.Body.Len(), err)
		}
	}
}

func TestAFileThatLacksASiteSaysSo(t *testing.T) {
	end := wire.SQLEnd{Answer: wire.Answer{Warnings: []string{strings.Repeat("é", maxResultHeaderBytes)}}}
	response, err := download(t, rowfile.CSV, end, nil)
	said := response.Header().Get(wire.ResultHeader)
	if err != nil || !strings.Contains(response.Header().Get("Content-Disposition"), "-incomplete.csv") ||
		len(said) > maxResultHeaderBytes || !strings.Contains(said, "complete%22:false") {
		t.Errorf("%v: %v", response.Header(), err)
	}
}

func TestADownloadHasALimit(t *testing.T) {
	writer, _ := rowfile.CSV.NewWriter(new(strings.Builder), "")
	sink := &fileSink{writer: writer, room: 2*leastCellBytes + 1}
	if first, second := sink.Row([]any{"a"}), sink.Row([]any{"b"}); first != nil || second == nil || !strings.Contains(second.Error(), "a download holds") {
		t.Errorf("got %v, then %v", first, second)
	}
}
