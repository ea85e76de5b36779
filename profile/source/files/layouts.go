package files

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"aurum/profile/filetype"
	"aurum/profile/source"
)

// layouts gathers how the files of one table are written. Neighbours that are written alike form a group.
type layouts struct {
	groups   []source.Group
	files    int
	patterns []string
	peculiar string
}

func (l *layouts) add(name string, columns []string, layout source.Layout) {
	l.files++
	if pattern := patternOf(name); !slices.Contains(l.patterns, pattern) && len(l.patterns) < MaxNamedFiles {
		l.patterns = append(l.patterns, pattern)
	}
	if layout.Peculiar != "" {
		l.peculiar = cmp.Or(l.peculiar, fmt.Sprintf("of its file %s, %s", name, layout.Peculiar))
	} else if layout.Type == filetype.Unknown && layout.Separator == "" || layout.Parts != nil || layout.Groups != nil || strings.Contains(name, "#") {
		l.peculiar = cmp.Or(l.peculiar, "not all its files are plain CSV, JSON or Parquet files")
	}
	if layout.Separator == "" {
		columns = nil
	}
	last := len(l.groups) - 1
	if last < 0 || layout.Dropped != nil || !slices.Equal(l.groups[last].Columns, columns) || !reflect.DeepEqual(l.groups[last].Layout, layout) {
		l.groups, last = append(l.groups, source.Group{Columns: columns, Layout: layout}), last+1
	}
	l.groups[last].Files = append(l.groups[last].Files, name)
}

// patternOf matches a part and its like. No value of a partition is in it, and no folder or file of bookkeeping matches it.
func patternOf(name string) (pattern string) {
	_, keys, _ := placeOfPart(name)
	for _, key := range keys {
		pattern += key.name + "=*/"
	}
	base := path.Base(name)
	plain, _ := filetype.CutCompression(base)
	stem, _ := filetype.Cut(plain)
	start := "[!_.]"
	if digit := strings.IndexAny(stem, "0123456789"); len(keys) == 0 && digit >= 0 {
		start = stem[:digit] + "[0-9]"
	}
	return pattern + start + "*" + base[len(stem):]
}

// whole is the table's layout. It names the files by patterns if those match no others, and all are written alike.
func (l *layouts) whole(patterned bool) source.Layout {
	if len(l.groups) == 0 {
		return source.Layout{Peculiar: "all its files are empty"}
	}
	all := l.groups[0].Layout
	for _, group := range l.groups {
		own := group.Layout
		if own.Type != all.Type || !slices.Equal(own.Records, all.Records) || !reflect.DeepEqual(own.Ticks, all.Ticks) {
			l.peculiar = cmp.Or(l.peculiar, "its parts differ in format")
		}
		all.Encoding, all.Extended = cmp.Or(all.Encoding, own.Encoding), all.Extended || own.Extended
		patterned = patterned && own.Dropped == nil && own.Separator == all.Separator && own.Skip == all.Skip && own.Header == all.Header
	}
	switch all.Peculiar = l.peculiar; {
	case all.Peculiar != "":
	case patterned:
		all.Parts = l.patterns
	case l.files > MaxNamedFiles:
		all.Peculiar = fmt.Sprintf("it has more than %d files that no pattern names", MaxNamedFiles)
	default:
		all.Groups = l.groups
	}
	return all
}
