package profile

import (
	"cmp"

	"aurum/config"
)

// DataVersion is all the evidence that a store has of a table's rows. It is stricter than a revision, which stays
// the same when values only trade places, or when a sample finds few changes.
type DataVersion struct {
	Revision uint64 `msgpack:"Revision"`
	Settings uint64 `msgpack:"Settings"`
	// Profiled is the source's version of the table at its last full read, and Sampled a later one. A restart forgets that.
	Profiled string `msgpack:"Profiled"`
	Sampled  string `msgpack:"Sampled"`
}

// DataVersion returns the present data version of a source's table, if the store knows it.
func (s *Store) DataVersion(settings config.Source, table string) (DataVersion, bool) {
	t, known := s.state(tableName{settings.Name, table})
	if !known {
		return DataVersion{}, false
	}
	return DataVersion{Revision: t.Revision, Settings: settingsHash(settings), Profiled: t.Version, Sampled: t.passed.version}, true
}

// ChangedSince reports whether there is any sign that the rows are no longer those of an earlier data version.
func (e DataVersion) ChangedSince(was DataVersion) bool {
	if e.Revision != was.Revision || e.Settings != was.Settings {
		return true
	}
	if e.Sampled == "" && e.Profiled == was.Profiled {
		return false
	}
	return cmp.Or(e.Sampled, e.Profiled) != cmp.Or(was.Sampled, was.Profiled)
}
