package api

import (
	"net/http"

	"aurum/agent/wire"
)

func (s *server) refresh(w http.ResponseWriter, r *http.Request) error {
	var request wire.RefreshRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	report, err := s.backend.Refresh(r.Context(), request)
	if err != nil {
		return err
	}
	report.Results = orEmpty(report.Results)
	return writeJSON(w, report)
}
