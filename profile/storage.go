package profile

import (
	"slices"
	"time"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
)

// Storage is how a table lies in its source, as its last read found.
type Storage struct {
	Layout  source.Layout
	Columns map[string]ColumnStorage
	ReadAt  time.Time
	LeftOut source.LeftOut
}

// ColumnStorage is how a column's cells are written.
type ColumnStorage struct {
	// Position is its place in the source's rows.
	Position int
	Type     source.StoredType
	// AsText says that a source with types holds it as text.
	AsText bool
	// ByHand marks numbers or dates as people type them: with a decimal comma, or the day first, if Second is set.
	ByHand, Second bool
	// KeepsNA says that NA is a code, and not a null marker.
	KeepsNA bool
}

// Storage reads nothing from disk. Its result is empty for a table that is not known.
func (s *Store) Storage(sourceName, table string) (storage Storage) {
	t, known := s.state(tableName{sourceName, table})
	if !known {
		return storage
	}
	storage = Storage{t.Layout, make(map[string]ColumnStorage, len(t.Columns)), time.UnixMilli(t.ReadAt).UTC(), t.LeftOut}
	for _, c := range t.Columns {
		storage.Columns[c.Name] = ColumnStorage{c.Position, c.Stored, c.Hint == source.HintText, c.Reading.ByHand, c.Reading.Convention == values.Comma, c.Reading.KeepsNA}
	}
	return storage
}

// changedSinceRead is the doubt about a table that was kept on the word of a sample.
const changedSinceRead = "it has changed since it was last read, by too little to be read again; `refresh --full` reads it"

// Warnings says what is unsure about how a table is read.
func (s *Store) Warnings(sourceName, table string) []string {
	if t, known := s.state(tableName{sourceName, table}); known {
		return t.Warnings
	}
	return nil
}

// Doubts says what is unsure about a table's profile.
func (s *Store) Doubts(sourceName, table string) []string {
	if t, known := s.state(tableName{sourceName, table}); known && t.changed() {
		return append(slices.Clip(t.Warnings), changedSinceRead)
	}
	return s.Warnings(sourceName, table)
}

func (t tableState) changed() bool { return t.passed.version != "" && t.passed.version != t.Version }

// Changed lists the tables that are known to have changed since they were read.
func (s *Store) Changed() (tables []catalog.TableID) {
	s.lock.RLock()
	defer s.lock.RUnlock()
	for name, t := range s.tables {
		if t.changed() {
			tables = append(tables, s.tableID(name))
		}
	}
	slices.SortFunc(tables, catalog.CompareTables)
	return tables
}
