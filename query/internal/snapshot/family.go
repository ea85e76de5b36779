package snapshot

import (
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// FamilyNote returns what is noted of a table or a column in all members of its family, or nil.
func (c *Curation) FamilyNote(place knowledge.Place) *knowledge.Annotation {
	if place.Table = c.familyOf()[place.TableID()]; place.Table == "" {
		return nil
	}
	return c.notes().Of(knowledge.Target{On: place})
}

// notedFamilies gives the name of each table's family, unless no family has a note.
func (s *Snapshot) notedFamilies() map[catalog.TableID]string {
	if s.Roles == nil || s.Notes().Where(func(note *knowledge.Annotation) bool { return role.IsFamilyName(note.On.Table) }) == nil {
		return nil
	}
	families := map[catalog.TableID]string{}
	for number, table := range s.Catalog.Tables {
		if family := s.Roles.Family(uint32(number)); family != nil {
			families[table.ID] = family.Name
		}
	}
	return families
}

// Members returns the tables of the family that a place names, if it names one.
func (s *Snapshot) Members(place knowledge.Place) []uint32 {
	if !role.IsFamilyName(place.Table) {
		return nil
	}
	return s.families()[place.TableID()]
}

// Families lists the members of each family, by its name.
func (s *Snapshot) Families() map[catalog.TableID][]uint32 { return s.families() }

func (s *Snapshot) familiesByName() map[catalog.TableID][]uint32 {
	families := map[catalog.TableID][]uint32{}
	for number, table := range s.Catalog.Tables {
		if id, family := table.ID, s.Roles.Family(uint32(number)); family != nil {
			id.Table = family.Name
			families[id] = family.Members
		}
	}
	return families
}
