package files

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aurum/profile/source"
)

// joinParts makes one table of the parts in each folder. A table in the store's own folder is named ownName.
func (f *findings) joinParts(ownName string, settings Options) {
	named := func(table string) string {
		if table == "." {
			return ownName
		}
		return table
	}
	parts := map[string][]table{}
	f.tables = slices.DeleteFunc(f.tables, func(t table) bool {
		whole, _, isPart := placeOfPart(t.Name)
		isPart = isPart && t.archive == "" && t.logged == nil && t.file.format.Tables == nil
		if isPart = isPart && (!isExported(t.Name) || settings.includes(named(whole)) && !settings.excludes(t.Name)); isPart {
			parts[whole] = append(parts[whole], t)
		}
		return isPart
	})
	if len(parts) == 0 {
		return
	}
	missing := f.missingParts()
	for _, whole := range slices.Sorted(maps.Keys(parts)) {
		joined, first := join(named(whole), parts[whole]), parts[whole][0]
		for _, p := range parts[whole] {
			joined.parts = append(joined.parts, p.file)
		}
		if name, incomplete := missing[whole]; incomplete {
			f.problems = append(f.problems, source.Problem{Name: joined.Name, Err: errIncomplete(name)})
		} else if len(joined.parts) == 1 && isExported(first.Name) && !isBarePart(first.Name) {
			f.tables = append(f.tables, first)
		} else {
			f.tables = append(f.tables, joined)
		}
	}
}

func errIncomplete(part string) error {
	return fmt.Errorf("the table is not read while its part %q cannot be", part)
}

// join sorts some tables, and lists them as one.
func join(name string, parts []table) table {
	slices.SortFunc(parts, func(a, b table) int { return strings.Compare(a.Name, b.Name) })
	joined := table{Table: source.Table{Name: name, Partitioned: true}}
	versions := sha256.New()
	for _, p := range parts {
		joined.Bytes += p.Bytes
		fmt.Fprintf(versions, "%q%q", p.Name, p.Version)
	}
	joined.Version = fmt.Sprintf("%d/%x", len(parts), versions.Sum(nil)[:16])
	return joined
}

// missingParts names, for each table's folder, a part or partition that could not be listed.
func (f *findings) missingParts() map[string]string {
	missing := map[string]string{}
	for _, problem := range slices.Backward(f.problems) {
		if isArchive(problem.Name) || strings.Contains(strings.ToLower(problem.Name), ".zip#") {
			continue
		}
		for _, name := range []string{problem.Name, problem.Name + "/file"} {
			if folder, _, isPart := placeOfPart(name); isPart {
				missing[folder] = problem.Name
			}
		}
	}
	return missing
}
