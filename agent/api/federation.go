package api

import (
	"net/http"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

func (s *server) members(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	members := s.backend.Members(r.Context())
	members.Missing, members.Results = orEmpty(members.Missing), orEmpty(members.Results)
	return writeJSON(w, members)
}

func (s *server) removeMember(w http.ResponseWriter, r *http.Request) error {
	var removal wire.Removal
	if err := readJSON(w, r, &removal); err != nil {
		return err
	}
	if removal.Site == "" {
		return refuse(wire.CodeBadRequest, "name the site to remove")
	}
	if err := s.backend.RemoveMember(r.Context(), removal.Site); err != nil {
		return err
	}
	s.log.Info("member removed", "site", removal.Site, "by", auth.From(r.Context()).Name)
	return writeJSON(w, wire.Done())
}

func (s *server) recoverQuorum(w http.ResponseWriter, r *http.Request) error {
	if err := readJSON(w, r, &struct{}{}); err != nil {
		return err
	}
	if err := s.backend.Recover(r.Context()); err != nil {
		return err
	}
	s.log.Info("quorum recovered", "by", auth.From(r.Context()).Name)
	return writeJSON(w, wire.Done())
}

func (s *server) disclosure(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	disclosure, err := s.backend.Disclosure(r.Context())
	if err != nil {
		return err
	}
	disclosure.Missing, disclosure.Results = orEmpty(disclosure.Missing), orEmpty(disclosure.Results)
	disclosure.Tables, disclosure.Sources = orEmpty(disclosure.Tables), orEmpty(disclosure.Sources)
	disclosure.Problems = orEmpty(disclosure.Problems)
	return writeJSON(w, disclosure)
}
