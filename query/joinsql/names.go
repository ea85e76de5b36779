package joinsql

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"aurum/profile/filetype"
	"aurum/profile/source"
)

// maxMadeNameBytes leaves room for a number within the 63 bytes at which PostgreSQL cuts a name.
const maxMadeNameBytes = 56

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// names hands out names that differ in more than letter case.
type names map[string]bool

func (n names) claim(wish string) string {
	wish = strings.ToValidUTF8(wish[:min(len(wish), maxMadeNameBytes)], "")
	name := wish
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = wish + "_" + strconv.Itoa(i)
	}
	n[strings.ToLower(name)] = true
	return name
}

// outputNames keeps a column's name unless another has it too. Then its table's alias goes before it.
func (p *plan) outputNames() []string {
	counts, taken := map[string]int{}, names{}
	for _, f := range p.selected {
		counts[strings.ToLower(f.Name)]++
		taken[strings.ToLower(f.Name)] = true
	}
	output := make([]string, len(p.selected))
	for i, f := range p.selected {
		if output[i] = f.Name; counts[strings.ToLower(f.Name)] > 1 {
			output[i] = taken.claim(p.uses[f.use].alias + "_" + f.Name)
		}
	}
	return output
}

func plainWord(text string) string {
	return cmp.Or(strings.Trim(notWord.ReplaceAllString(text, "_"), "_"), "t")
}

// stem is a table's name without its folder, extension or schema.
func stem(table string) string {
	if file, inside, found := strings.Cut(table, "#"); found && isFile(file) {
		table = inside
	}
	if isFile(table) {
		plain, _ := filetype.CutCompression(path.Base(table))
		return strings.TrimSuffix(plain, path.Ext(plain))
	}
	_, table = source.SplitName(table)
	return table
}
