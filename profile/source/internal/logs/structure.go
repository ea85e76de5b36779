package logs

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/source"
)

const (
	// A known format must fit this share of the lines that are not indented.
	knownCoverage = 0.6
	// maxBodyLines is how many lines after a record's first may have a template, and bodyCoverage the share of records that must have each.
	maxBodyLines, bodyCoverage = 16, 0.8
	// A word in free text names a column if this share of the records has a value after it, up to maxLabels of them.
	labelCoverage, maxLabels = 0.05, 32
	// timedCoverage is the share of lines that must start with a time for only those to open records.
	timedCoverage = 0.05

	messageColumn = "message"
	detailsColumn = "details"
)

// structure is how a log's records are written.
type structure struct {
	open opener
	// body holds the templates of the lines after the first.
	body []template
	// labels gives the column of the value after a word of free text, by its lower case.
	labels map[string]string
	namer
	// openEnded says that later records may bring new columns.
	openEnded bool
}

func isIndented(line []byte) bool { return line[0] == ' ' || line[0] == '\t' }

// isRule covers empty lines, and those drawn between records.
func isRule(line []byte) bool { return len(bytes.Trim(line, " -=*#_~")) == 0 }

// learn takes each line for a record of free text, if no structure fits half of them.
func learn(sample [][]byte) *structure {
	s := findStructure(sample)
	trial := newReader(context.Background(), s, config.Reading{}, func(batch *source.Batch) error { batch.Release(); return nil })
	for _, line := range sample {
		trial.take(line)
	}
	if len(trial.leftOut) == 0 || trial.leftOut[0].Rows <= trial.table.rows {
		return s
	}
	s = &structure{open: func(line []byte, fields []field) ([]field, []byte, bool) { return fields, line, true }}
	s.names = []string{messageColumn}
	s.learnLabels(sample)
	return s
}

func findStructure(sample [][]byte) *structure {
	lines := slices.DeleteFunc(slices.Clone(sample), isRule)
	outer := slices.DeleteFunc(slices.Clone(lines), isIndented)
	if len(outer) == 0 {
		outer = lines
	}
	s := &structure{}
	fits := func(open opener) bool {
		count := 0
		for _, line := range outer {
			if _, _, opens := open(line, nil); opens {
				count++
			}
		}
		return atLeast(count, knownCoverage, len(outer))
	}
	for _, pattern := range knownFormats {
		if s.open == nil && fits(byPattern(pattern)) {
			s.open, s.names = byPattern(pattern), slices.Clone(pattern.SubexpNames()[1:])
		}
	}
	if s.open == nil && fits(logfmt) {
		s.open, s.openEnded = logfmt, true
		return s
	}
	if s.open == nil {
		s.learnOpening(lines, outer)
	}
	s.names = append(s.names, messageColumn)
	var messages [][]byte
	var bodies [][][]byte
	for _, line := range lines {
		if _, rest, opens := s.open(line, nil); opens {
			messages, bodies = append(messages, rest), append(bodies, nil)
		} else if last := len(bodies) - 1; last >= 0 {
			bodies[last] = append(bodies[last], line)
		}
	}
	s.learnLabels(messages)
	s.learnBody(bodies)
	return s
}

// lead is how a line starts.
type lead struct {
	indented     bool
	before, word string
	class        class
}

func leadOf(line []byte) lead {
	first, _ := (&tokenizer{line: line}).next()
	l := lead{indented: isIndented(line), before: first.before, class: first.class}
	if l.class == word {
		l.word = string(first.text)
	}
	return l
}

// opening returns the test for the lines that open records.
func opening(lines, outer [][]byte) func(line []byte) bool {
	leads := make([]lead, len(outer))
	for i, line := range outer {
		leads[i] = leadOf(line)
	}
	itself := func(l lead) lead { return l }
	top, most := commonest(leads, itself)
	timed, count := commonest(slices.DeleteFunc(slices.Clone(leads), func(l lead) bool { return l.class != moment }), itself)
	if atLeast(count, timedCoverage, len(leads)) {
		return func(line []byte) bool { return leadOf(line) == timed }
	}
	if takesTurns(lines, top) {
		// Each record has one line of several kinds, and the file starts with the first.
		counts := map[lead]int{}
		for _, l := range leads {
			counts[l]++
		}
		first := leads[slices.IndexFunc(leads, func(l lead) bool { return atLeast(counts[l], coverage, most) })]
		return func(line []byte) bool { return leadOf(line) == first }
	}
	loosely := func(l lead) lead {
		if l.word = ""; l.class == coded {
			l.class = word
		}
		return l
	}
	top, _ = commonest(leads, loosely)
	return func(line []byte) bool { return loosely(leadOf(line)) == top }
}

// takesTurns reports whether the lines of a lead are followed by lines of one other kind, and not by their like.
func takesTurns(lines [][]byte, own lead) bool {
	skeleton := func(line []byte) (marks string) {
		for _, t := range tokensOf(line) {
			marks += t.before + string('0'+rune(t.class))
		}
		return marks
	}
	var following []lead
	alike, count := 0, 0
	for i := 1; i < len(lines); i++ {
		if leadOf(lines[i-1]) != own {
			continue
		}
		if count, following = count+1, append(following, leadOf(lines[i])); skeleton(lines[i-1]) == skeleton(lines[i]) && !isLabelled(lines[i]) {
			alike++
		}
	}
	next, most := commonest(following, func(l lead) lead { return l })
	return count > 1 && next != own && atLeast(most, coverage, count) && 2*alike < count
}

func isLabelled(line []byte) bool {
	end := bytes.IndexAny(line, ":=")
	return end > 0 && isKey(bytes.TrimSpace(line[:end]))
}

func (s *structure) learnOpening(lines, outer [][]byte) {
	opens := opening(lines, outer)
	steps, _ := learnTemplate(slices.DeleteFunc(slices.Clone(outer), func(line []byte) bool { return !opens(line) }))
	s.name(steps)
	// A line that has the time, but then goes its own way, is still a record.
	first, needed := &template{steps: steps}, slices.IndexFunc(steps, func(s step) bool { return s.class == moment })+1
	s.open = func(line []byte, fields []field) ([]field, []byte, bool) {
		fields, followed, rest := first.match(line, fields)
		return fields, rest, followed >= needed && (needed > 0 && followed == len(steps) && !isIndented(line) || opens(line))
	}
}

// kindOfLine tells apart the lines of a record: by their first word if that is a label, and otherwise by their place.
type kindOfLine struct {
	label string
	place int
}

func (s *structure) learnBody(bodies [][][]byte) {
	var kinds []kindOfLine
	byKind := map[kindOfLine][][]byte{}
	for _, body := range bodies {
		seen, place := map[kindOfLine]bool{}, 0
		for _, line := range body[:min(len(body), maxBodyLines)] {
			kind := kindOfLine{label: leadOf(line).word}
			if !isLabelled(line) {
				place++
				kind = kindOfLine{place: place}
			}
			if byKind[kind] == nil {
				kinds = append(kinds, kind)
			}
			if !seen[kind] {
				seen[kind], byKind[kind] = true, append(byKind[kind], line)
			}
		}
	}
	for _, kind := range kinds {
		lines, share := byKind[kind], bodyCoverage
		if kind.label != "" && !strings.HasSuffix(kind.label, "Error") && !strings.HasSuffix(kind.label, "Exception") {
			share = labelCoverage
		}
		if len(lines) > 1 && atLeast(len(lines), share, len(bodies)) && len(s.body) < maxBodyLines {
			s.addBodyLine(lines, kind.label)
		}
	}
}

func (s *structure) addBodyLine(lines [][]byte, label string) {
	steps, whole := learnTemplate(lines)
	line := template{steps: steps}
	switch {
	case label != "" && !slices.ContainsFunc(steps[min(len(steps), 1):], func(s step) bool { return s.literal != "" && whole }):
		line = template{steps: []step{{literal: label}}, tail: s.claim(strings.ToLower(label))}
	case !whole && !slices.ContainsFunc(steps, func(s step) bool { return s.literal != "" }):
		return
	case !whole:
		s.name(steps)
		line.tail = s.claim("text")
	default:
		s.name(steps)
	}
	s.body = append(s.body, line)
}

var alphanumerics = regexp.MustCompile(`[\pL\d]+`)

func (s *structure) learnLabels(messages [][]byte) {
	found, marked := map[string][]string{}, map[string]bool{} // the marks within each label's values
	for _, message := range messages {
		eachLabelled(message, func(label []byte, value token, firm bool) {
			name := strings.ToLower(string(label))
			found[name], marked[name] = append(found[name], string(alphanumerics.ReplaceAll(value.text, nil))), marked[name] || firm
		})
	}
	// A plain word is a label only if the values after it are written alike, as ids are.
	maps.DeleteFunc(found, func(label string, forms []string) bool {
		_, alike := commonest(forms, strings.Clone)
		return len(forms) < 2 || !atLeast(len(forms), labelCoverage, len(messages)) || !marked[label] && !atLeast(alike, coverage, len(forms))
	})
	labels := slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(len(found[b])-len(found[a]), strings.Compare(a, b)) })
	s.labels = map[string]string{}
	for _, label := range labels[:min(len(labels), maxLabels)] {
		s.labels[label], s.guessed = s.claim(label), s.guessed || !marked[label]
	}
}
