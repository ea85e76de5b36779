package joinsql

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/query/internal/unique"
)

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

func claim(taken unique.Names, wish string) string {
	return taken.Claim(strings.ToValidUTF8(wish[:min(len(wish), unique.MaxBytes)], ""))
}

// outputNames keeps a column's name unless another has it too. Then its table's alias goes before it.
func (p *plan) outputNames() []string {
	counts, taken := map[string]int{}, unique.Names{}
	for _, f := range p.selected {
		counts[strings.ToLower(f.Name)]++
		taken[strings.ToLower(f.Name)] = 1
	}
	output := make([]string, len(p.selected))
	for i, f := range p.selected {
		if output[i] = f.Name; counts[strings.ToLower(f.Name)] > 1 {
			output[i] = claim(taken, p.uses[f.use].alias+"_"+f.Name)
		}
	}
	return output
}

func plainWord(text string) string {
	return cmp.Or(strings.Trim(notWord.ReplaceAllString(text, "_"), "_"), "t")
}

// stem is a table's name without its folder, extension or schema.
func stem(table string) string {
	if file, inside, found := strings.Cut(table, "#"); found && filetype.Of(file) == filetype.CSV {
		return stem(file) + "_" + inside
	} else if found && isFile(file) {
		table = inside
	}
	if isFile(table) {
		plain, _ := filetype.CutCompression(path.Base(table))
		return strings.TrimSuffix(plain, path.Ext(plain))
	}
	_, table = source.SplitName(table)
	return table
}
