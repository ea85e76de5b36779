package grid

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"aurum/profile/values"
)

const (
	// maxSummed is how many columns of figures are added up.
	maxSummed = 16
	// maxGroups is how many places are remembered at which a total's rows may start.
	maxGroups = 512
	// roundingShare bounds how far rounded figures may miss their total.
	roundingShare = 0.002
)

// totalWords start or end the label of a total.
var totalWords = wordSet("total totals subtotal sub-total sum summe zwischensumme gesamt gesamtsumme gesamtergebnis insgesamt ergebnis " +
	"totale subtotale totaal subtotaal totalt totaux sous-total suma summa somme razem итог итого всего 合計 小計 合计 小计 总计 汇总")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isTotalWord(word []byte) bool {
	const longest = len("gesamtergebnis:")
	if len(word) < len("sum") || len(word) > longest || word[0] < utf8.RuneSelf && strings.IndexByte("tsgirze", word[0]|0x20) < 0 {
		return false
	}
	return totalWords[string(bytes.ToLower(bytes.TrimRight(word, ":")))]
}

// labelOf returns the column of a label such as Total or North Total among a row's first values, or -1.
func labelOf(r row) int {
	for i, left := 0, leadColumns; i < len(r.cells) && left > 0; i++ {
		cell := r.cell(i)
		if len(cell) == 0 {
			continue
		}
		left--
		first, rest, several := bytes.Cut(cell, []byte(" "))
		if rest = bytes.TrimRight(rest, " :"); isTotalWord(first) || several && isTotalWord(rest[bytes.LastIndexByte(rest, ' ')+1:]) {
			return i
		}
	}
	return -1
}

// tally is a column's figures so far, under a decimal point and under a decimal comma.
type tally struct {
	sum, last    [2]float64
	count, terms int // of figures, and of those that are not zero
}

// totals tells the rows that add up those above them. A nil one finds none.
type totals struct {
	columns []int // of figures
	// named are the columns of text that most rows fill. A total without a label leaves one empty.
	named   []int
	tallies []tally
	starts  [][]tally // the tallies where a group may have begun, the first at the table's start
	above   [][]byte  // the first cells of the last row of data
	rows    int
	found   int
	// wary says, for rows without a label and with one, that only the whole table's exact sum makes a total.
	wary     [2]bool
	afterOne bool // the last row was a total
	opening  bool // the first row adds up all those below it
	doubt    int  // the line of the first row that looks like a total, and does not add up
	reader   figureReader
}

// newTotals returns nil unless a row of the table's head may be a total.
func newTotals(rows []line) *totals {
	if len(rows) == 0 {
		return nil
	}
	t := &totals{}
	for i := 0; i < len(rows[min(len(rows), sampleRows)-1].cells) && len(t.columns) < maxSummed; i++ {
		if c := countKinds(rows, i); c.usual() == number {
			t.columns = append(t.columns, i)
		} else if c[text]+c[date] > c[missing] && len(t.named) < leadColumns {
			t.named = append(t.named, i)
		}
	}
	if len(t.columns) == 0 || !slices.ContainsFunc(rows, func(r line) bool { return labelOf(r.row) >= 0 || t.lacksName(r.row) }) {
		return nil
	}
	// In a report most rows that look like totals add up. In other data a few do so by chance.
	trial := t.anew()
	var likely, found [2]int // without a label, and with one
	for _, r := range rows {
		label := labelOf(r.row)
		kind := min(label+1, 1)
		if trial.mayBe(r.row, label) {
			likely[kind]++
		}
		if trial.take(r.row, r.afterGap) {
			found[kind]++
		}
	}
	for kind := range t.wary {
		t.wary[kind] = 2*found[kind] < likely[kind]
	}
	return t.anew()
}

func (t *totals) anew() *totals {
	fresh := &totals{columns: t.columns, named: t.named, wary: t.wary, tallies: make([]tally, len(t.columns)), above: make([][]byte, 2*leadColumns)}
	fresh.startGroup()
	return fresh
}

func (t *totals) lacksName(r row) bool {
	return slices.ContainsFunc(t.named, func(column int) bool { return len(r.cell(column)) == 0 })
}

// watching is true through the table's head, and beyond it if that had a total.
func (t *totals) watching() bool { return t != nil && (t.found > 0 || t.rows < HeadRows) }

func (t *totals) doubted() int {
	if t == nil {
		return 0
	}
	return t.doubt
}

func (t *totals) startGroup() {
	if last := len(t.starts) - 1; last >= 0 && slices.Equal(t.starts[last], t.tallies) {
		return
	}
	if len(t.starts) == maxGroups {
		t.starts = slices.Delete(t.starts, 1, 2)
	}
	t.starts = append(t.starts, slices.Clone(t.tallies))
}

// lookAbove finds a total that stands first, as statistics offices print it. It needs the whole table.
func (t *totals) lookAbove(rows []line, whole bool) {
	if t == nil || !whole || len(rows) == 0 || labelOf(rows[0].row) < 0 {
		return
	}
	for _, r := range rows[1:] {
		t.add(r.row)
	}
	t.opening = t.fit(rows[0].row, labelOf(rows[0].row), t.starts[0]).isFirm()
	clear(t.tallies)
}

// take reports whether the next row is a total, and otherwise adds it up.
func (t *totals) take(r row, afterGap bool) bool {
	if !t.watching() {
		return false
	}
	if t.rows++; t.opening && t.rows == 1 {
		return true
	}
	label := labelOf(r)
	if start := t.groupOf(r, label); start >= 0 {
		t.starts, t.found, t.afterOne = t.starts[:start+1], t.found+1, true
		t.startGroup()
		return true
	}
	if afterGap || r.filled() == 1 {
		t.startGroup()
	}
	if label >= 0 && t.doubt == 0 && r.filled() > 1 && t.lacksName(r) && !t.hasOwnName(r, label) {
		t.doubt = r.number()
	}
	t.add(r)
	if t.afterOne = false; label >= 0 {
		t.startGroup() // if it was a total after all, the next is still found
	}
	for column := range t.above {
		t.above[column] = append(t.above[column][:0], r.cell(column)...)
	}
	return false
}

func (t *totals) add(r row) {
	for i, column := range t.columns {
		if figure, ok := t.reader.read(r.cell(column)); ok {
			own := &t.tallies[i]
			own.sum[0], own.sum[1], own.count = own.sum[0]+figure[0], own.sum[1]+figure[1], own.count+1
			own.last = figure
			if figure != [2]float64{} {
				own.terms++
			}
		}
	}
}

// mayBe reports whether a row looks like a total, whatever its figures.
func (t *totals) mayBe(r row, label int) bool {
	if label < 0 {
		return t.lacksName(r) && !t.hasOwnName(r, label)
	}
	return !t.hasOwnID(r, label) && r.filled() > 1
}

// groupOf returns which of the starts a row is the total from, or -1.
func (t *totals) groupOf(r row, label int) int {
	if !t.mayBe(r, label) {
		return -1
	}
	if t.wary[min(label+1, 1)] {
		if f := t.fit(r, label, t.starts[0]); f.digits > 2 && f.isTelling(false) {
			return 0
		}
		return -1
	}
	expected := label >= 0 && !t.hasOwnName(r, label) && (t.found > 0 || t.namesGroup(r.cell(label)))
	for at, start := range slices.Backward(t.starts) {
		if label < 0 && !t.afterOne && at > 0 && at < len(t.starts)-1 {
			continue
		}
		f := t.fit(r, label, start)
		if label >= 0 && (f.isFirm() || expected && f.isLikely()) || label < 0 && f.isTelling(t.found > 0) {
			return at
		}
	}
	return -1
}

// hasOwnName reports whether a row has text, beside its label, that the row above lacks.
func (t *totals) hasOwnName(r row, label int) bool {
	for _, column := range t.named {
		if cell := r.cell(column); column != label && len(cell) > 0 && !t.repeats(column, cell) {
			return true
		}
	}
	return false
}

// hasOwnID reports whether a row has a figure, before its label, that the row above lacks. An index of rows is none.
func (t *totals) hasOwnID(r row, label int) bool {
	for _, column := range t.columns {
		if cell := r.cell(column); t.isID(column, label) && len(cell) > 0 && !t.repeats(column, cell) && string(cell) != strconv.Itoa(t.rows-1) {
			return true
		}
	}
	return false
}

// isID reports whether a column of figures stands before a label, unless several do and none stands after it.
func (t *totals) isID(column, label int) bool {
	return column < label && (len(t.columns) == 1 || t.columns[len(t.columns)-1] > label)
}

func (t *totals) repeats(column int, cell []byte) bool {
	return column < len(t.above) && bytes.Equal(cell, t.above[column])
}

// namesGroup reports whether a label says Subtotal, or repeats a name of the row above.
func (t *totals) namesGroup(label []byte) bool {
	return bytes.HasPrefix(bytes.ToLower(label), []byte("sub")) ||
		slices.ContainsFunc(t.above, func(name []byte) bool {
			return len(name) > 0 && len(name) < len(label) && bytes.Contains(label, name)
		})
}

// fit is how a row's figures follow from a group's.
type fit struct {
	// figures leaves out the zeros under columns of zeros, which say nothing.
	figures, zeros int
	// sums counts the columns that add up, exact those that need no rounding, and others those that give a count or a mean.
	sums, exact, others int
	// terms is the most that a sum has, and digits the most of an exact one.
	terms, digits int
}

// isFirm is enough beside a label. Two ids may well add up to the third, and one of many columns by chance.
func (f fit) isFirm() bool {
	return f.terms > 1 && 2*f.sums > f.figures-f.others || f.terms > 2 && (f.digits > 2 || 3*f.sums >= f.figures) || f.others > 1 && f.others+f.sums == f.figures
}

// isLikely is enough where a total is expected.
func (f fit) isLikely() bool { return f.sums+f.zeros > 0 && 2*f.sums >= f.figures-f.others }

// isTelling is enough without a label: it hardly happens by chance.
func (f fit) isTelling(expected bool) bool {
	return 2*f.exact > f.figures && (f.terms > 2 && (f.exact > 1 || f.digits > 2) || f.terms > 1 && expected)
}

// fit looks at the figures to the right of a label.
func (t *totals) fit(r row, label int, start []tally) (f fit) {
	for i, column := range t.columns {
		figure, ok := t.reader.read(r.cell(column))
		if !ok || t.isID(column, label) {
			continue
		}
		f.figures++
		count, terms := t.tallies[i].count-start[i].count, t.tallies[i].terms-start[i].terms
		step, digits := precisionOf(r.cell(column))
		adds, exact, follows := false, false, false
		for convention, total := range figure {
			sum := t.tallies[i].sum[convention] - start[i].sum[convention]
			miss := math.Abs(sum - total)
			exact = exact || miss <= 1e-9*max(math.Abs(total), math.Abs(t.tallies[i].sum[convention]))
			adds = adds || exact || miss <= min(step*float64(terms+1)/2, roundingShare*math.Abs(total))
			// A figure that only repeats, as a year or a table's rows do, is its column's mean too.
			follows = follows || count > 2 && figure != t.tallies[i].last && (total == float64(count) || math.Abs(sum/float64(count)-total) <= step/2)
		}
		switch {
		case exact && figure == [2]float64{} && terms == 0:
			f.figures, f.zeros = f.figures-1, f.zeros+min(count, 1)
		case exact:
			f.sums, f.exact, f.terms, f.digits = f.sums+1, f.exact+1, max(f.terms, terms), max(f.digits, digits)
		case adds:
			f.sums, f.terms = f.sums+1, max(f.terms, terms)
		case follows:
			f.others++
		}
	}
	return f
}

// precisionOf gives the value of a figure's last place, and how many of its digits are not zeros at its ends.
func precisionOf(cell []byte) (step float64, digits int) {
	isDigit := func(r rune) bool { return r >= '0' && r <= '9' }
	figure := bytes.TrimFunc(cell, func(r rune) bool { return !isDigit(r) })
	step = 1
	if mark := bytes.LastIndexAny(figure, ".,"); mark >= 0 && len(figure)-mark-1 != len("000") {
		step = math.Pow10(mark + 1 - len(figure))
	}
	for _, c := range bytes.Trim(figure, "0., ") {
		if isDigit(rune(c)) {
			digits++
		}
	}
	return step, digits
}

// figureReader reads numbers as a profile does.
type figureReader struct {
	normalizer values.Normalizer
	reader     values.Reader
}

// read returns a cell's number under each convention. Where only one fits, both have it.
func (f *figureReader) read(cell []byte) (figure [2]float64, ok bool) {
	value := f.normalizer.Normalize(cell)
	under := [2]values.Value{value, value}
	if readings := f.reader.Read(cell, value); readings != nil {
		under = readings.Under
	}
	for i, value := range under {
		if value.Kind == values.Null {
			value = under[1-i]
		}
		figure[i], ok = value.Magnitude, value.Kind == values.Integer || value.Kind == values.Number
	}
	return figure, ok
}

// exceeds reports whether some figure of a row is at least the sum of its column, as that of a total over a part is.
func exceeds(r line, above []line) bool {
	var reader figureReader
	for i := range r.cells {
		if total, ok := reader.read(r.cell(i)); ok {
			sum := 0.0
			for _, other := range above {
				figure, _ := reader.read(other.cell(i))
				sum += figure[0]
			}
			if sum != 0 && total[0]/sum >= 1-roundingShare {
				return true
			}
		}
	}
	return false
}
