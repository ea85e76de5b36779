package api

import (
	"net/http"

	"aurum/agent/wire"
)

func (s *server) listCache(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	if _, err := parameters(r); err != nil {
		return err
	}
	cache, err := s.backend.Cache()
	if err != nil {
		return err
	}
	return writeJSON(w, cache)
}

func (s *server) addToCache(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	var request wire.CacheRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	added, err := s.backend.AddToCache(r.Context(), request)
	if err != nil {
		return err
	}
	return writeJSON(w, added)
}

func (s *server) dropFromCache(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	var request wire.CacheDrop
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	if err := s.backend.DropFromCache(r.Context(), request.Table); err != nil {
		return err
	}
	return writeJSON(w, wire.Done())
}
