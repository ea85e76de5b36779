package api

import (
	"net/http"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// MaxRestoreBytes is the size of the largest request to restore, in which a backup is a third larger than its file.
const MaxRestoreBytes = 1 << 30

func (s *server) backup(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	backup, err := s.backend.Backup(r.Context())
	if err != nil {
		return err
	}
	s.log.Info("backup made", "entries", backup.Entries, "by", auth.From(r.Context()).Name)
	return writeJSON(w, backup)
}

func (s *server) restore(w http.ResponseWriter, r *http.Request) error {
	var restoration wire.Restoration
	if err := readJSONUpTo(w, r, &restoration, MaxRestoreBytes); err != nil {
		return err
	}
	restored, err := s.backend.Restore(r.Context(), restoration)
	if err != nil {
		return err
	}
	s.log.Info("backup restored", "entries", restored.Added, "sections", restored.Sections, "by", auth.From(r.Context()).Name)
	return writeJSON(w, restored)
}

// catchUp makes a request's reads linearizable, if it asks for that.
func (s *server) catchUp(r *http.Request) error {
	switch mode := r.Header.Get(wire.ReadHeader); mode {
	case "":
		return nil
	case wire.ReadLatest:
		return s.backend.CatchUp(r.Context())
	default:
		return refuse(wire.CodeBadRequest, "the header %s can only be %q, not %q", wire.ReadHeader, wire.ReadLatest, mode)
	}
}
