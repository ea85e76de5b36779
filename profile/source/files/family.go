package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/source"
)

// joinFamilies makes the tables that the settings declare. A file belongs to the first that it matches.
func (f *findings) joinFamilies(settings config.Source) {
	for _, declared := range settings.Tables {
		// A pattern for workbooks covers their sheets.
		matches := func(name string) bool {
			file, _, _ := strings.Cut(name, "#")
			return (config.Matches(declared.Match, name) || config.Matches(declared.Match, file)) && !settings.Excludes(name)
		}
		var members []table
		f.tables = slices.DeleteFunc(f.tables, func(t table) bool {
			if t.members == nil && t.logged == nil && matches(t.Name) {
				members = append(members, t)
				return true
			}
			return false
		})
		family := join(declared.Name, members)
		family.members = members
		unlisted := slices.IndexFunc(f.problems, func(p source.Problem) bool {
			return matches(p.Name) || strings.HasPrefix(strings.ToLower(declared.Match), strings.ToLower(p.Name)+"/")
		})
		switch {
		case unlisted >= 0:
			f.problems = append(f.problems, source.Problem{Name: declared.Name, Err: errIncomplete(f.problems[unlisted].Name)})
		case members == nil:
			f.problems = append(f.problems, source.Problem{Name: declared.Name, Err: fmt.Errorf("no file matches %q, which starts at the source's own folder", declared.Match)})
		case !settings.Includes(declared.Name) && !settings.Excludes(declared.Name):
			f.problems = append(f.problems, source.Problem{Name: declared.Name, Err: fmt.Errorf("the source's include leaves it out; add %q there", declared.Name)})
		default:
			f.tables = append(f.tables, family)
		}
	}
}

// scanFamily reads the members that are new or changed, and takes the rows of the others from the spool.
func (s *Source) scanFamily(ctx context.Context, family table, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	all := newUnion(ctx, emit)
	s.spool.retain(family, options.Anew)
	for _, member := range family.members {
		if member.file.format != nil && member.file.Size == 0 {
			continue
		}
		read := s.spool.through(family.Name, member.Table, func(emit source.Emit) (source.Schema, error) {
			return s.scan(ctx, member, ScanOptions{}, emit)
		})
		if err := all.take(member.Name, []partitionKey{{source.FileColumn, member.Name}}, read); err != nil {
			return source.Schema{}, fmt.Errorf("%s: %w", member.Name, err)
		}
		all.schema.Partitions = append(all.schema.Partitions, member.Name)
	}
	return all.finish(false), nil
}
