package api

import (
	"net/http"
	"strconv"

	"aurum/agent/wire"
)

func (s *server) status(w http.ResponseWriter, r *http.Request) error {
	values, err := parameters(r, "members")
	if err != nil {
		return err
	}
	members := 1
	if values.Has("members") {
		if members, err = strconv.Atoi(values.Get("members")); err != nil || members < 1 {
			return refuse(wire.CodeBadRequest, "members must be a whole number from 1 up, not %q", values.Get("members"))
		}
	}
	status := s.backend.Status(r.Context(), members)
	status.Missing = orEmpty(status.Missing)
	return writeJSON(w, status)
}
