package site

import (
	"slices"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query/knowledge"
)

// Judge is a policy as it is asked about names: those of the sources' tables, views and families. It serves one pass.
func (s *Sharing) Judge(policy *share.Policy) knowledge.Judge {
	var views map[catalog.TableID]*catalog.Table
	judge := &share.Judge{
		Policy: policy,
		Tables: func(source string) (tables []string) {
			for _, entry := range s.Store.Entries() {
				if entry.Source == source {
					tables = append(tables, entry.Table)
				}
			}
			return tables
		},
		Profile: func(id catalog.TableID) *catalog.Table {
			if private, err := s.Store.Profile(id.Source, id.Table); err == nil {
				return private
			}
			if outlines := s.surveyed.Load().Columns; views == nil {
				views = make(map[catalog.TableID]*catalog.Table, len(outlines))
				for i := range outlines {
					views[outlines[i].ID] = &outlines[i]
				}
			}
			return views[id] // one that cannot be read is judged by its name
		},
	}
	members := map[catalog.TableID][]string{}
	return func(place knowledge.Place, values bool) (shared, known bool) {
		id := place.ColumnID()
		if _, isTable := s.Store.Entry(id.Source, id.Table); isTable || !role.IsFamilyName(id.Table) {
			return judge.Shares(id, values)
		}
		if _, listed := members[id.TableID]; !listed {
			members[id.TableID] = slices.DeleteFunc(judge.Tables(id.Source), func(table string) bool { return !role.MayBeIn(table, id.Table) })
		}
		// A family is as open as its most open member.
		for _, id.Table = range members[place.TableID()] {
			ofMember, isKnown := judge.Shares(id, values)
			if known = known || isKnown; ofMember {
				return true, true
			}
		}
		return false, known
	}
}

// Surveys returns what a policy lets leave of how the sources are used.
func (s *Sharing) Surveys(policy *share.Policy) (shared []knowledge.Survey) {
	judge := s.Judge(policy)
	for _, private := range s.surveyed.Load().Surveys {
		if named, _ := judge(private.Source, false); named {
			shared = append(shared, private.Shared(judge))
		}
	}
	return shared
}

// SurveyProblems says which views and queries could not be read, with the full causes.
func (s *Sharing) SurveyProblems() []catalog.Problem { return s.surveyed.Load().problems }
