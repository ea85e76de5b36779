package files

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"aurum/profile/source"
)

// joinParts makes one table of the parts in each folder. A table in the store's own folder is named ownName.
func (f *findings) joinParts(ownName string) {
	parts := map[string][]part{}
	f.tables = slices.DeleteFunc(f.tables, func(t table) bool {
		folder, _, isPart := placeOfPart(t.Name)
		if isPart = isPart && t.archive == "" && t.file.format.Tables == nil; isPart {
			parts[folder] = append(parts[folder], t.file)
		}
		return isPart
	})
	if len(parts) == 0 {
		return
	}
	missing, delta := f.missingParts(), f.deltaFolders()
	for _, folder := range slices.Sorted(maps.Keys(parts)) {
		joined := join(parts[folder])
		if joined.Name, joined.delta = folder, delta[folder]; folder == "." {
			joined.Name = ownName
		}
		if name, incomplete := missing[folder]; incomplete {
			f.problems = append(f.problems, source.Problem{Name: joined.Name, Err: fmt.Errorf("the table is not read while its part %q cannot be", name)})
		} else {
			f.tables = append(f.tables, joined)
		}
	}
}

func join(parts []part) table {
	slices.SortFunc(parts, func(a, b part) int { return strings.Compare(a.Name, b.Name) })
	joined := table{Table: source.Table{Partitioned: true}, parts: parts}
	versions := sha256.New()
	for _, p := range parts {
		joined.Bytes += p.Size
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

func (f *findings) deltaFolders() map[string]bool {
	folders := map[string]bool{}
	for _, name := range f.others {
		if log := path.Dir(name); path.Base(log) == deltaLog {
			folders[path.Dir(log)] = true
		}
	}
	return folders
}
