package api

import (
	"context"
	"net/http"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// ViewKeeper is the part of a Backend that keeps views.
type ViewKeeper interface {
	// Views returns the view with a name, or every site's views if it is empty.
	Views(ctx context.Context, name string) (*wire.Views, error)
	// CreateView and DropView return once this member serves a snapshot with the change.
	CreateView(ctx context.Context, request wire.ViewRequest) (*wire.Views, error)
	DropView(ctx context.Context, name string) error
}

func (s *server) views(w http.ResponseWriter, r *http.Request) error {
	values, err := parameters(r, "name")
	if err != nil {
		return err
	}
	views, err := s.backend.Views(r.Context(), values.Get("name"))
	if err != nil {
		return err
	}
	return writeJSON(w, views)
}

func (s *server) createView(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	var request wire.ViewRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	if request.Name == "" || strings.TrimSpace(request.SQL) == "" {
		return refuse(wire.CodeBadRequest, "a view needs a name and a statement")
	}
	created, err := s.backend.CreateView(r.Context(), request)
	if err != nil {
		return err
	}
	s.log.Info("view created", "name", request.Name, "by", auth.From(r.Context()).Name)
	return writeJSON(w, created)
}

func (s *server) dropView(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	var request wire.ViewDrop
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	if request.Name == "" {
		return refuse(wire.CodeBadRequest, "name the view to drop")
	}
	if err := s.backend.DropView(r.Context(), request.Name); err != nil {
		return err
	}
	s.log.Info("view dropped", "name", request.Name, "by", auth.From(r.Context()).Name)
	return writeJSON(w, wire.Done())
}
