package sketch

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
	"aurum/profile/values"
)

const (
	// denseShare is how much of their range integers must fill to be dense.
	denseShare = 0.1
	// daySpan is the span, in seconds, under which dates are rounded to the day and not the month.
	daySpan = 2 * 365 * 24 * 60 * 60
)

// Finish sorts the column's sets and returns its signature, for a table of so many rows. It is called once, after Settle.
func (c *Column) Finish(ctx context.Context, schema source.Column, rows int64, known shapes.Set) (catalog.Column, error) {
	c.flushWords()
	c.flushCounts()
	c.recent, c.pending, c.seenWords = counter{}, nil, seen{}
	defer func() {
		samples.Put(c.sample)
		c.sample = nil
	}()
	if err := c.absorbSides(ctx); err != nil {
		return catalog.Column{}, err
	}
	c.sample.trim()
	if err := c.decideBooleans(ctx); err != nil {
		return catalog.Column{}, err
	}
	if c.decideNA(); c.outcome != asWritten {
		c.cells[present] -= c.marks.rows
	}
	c.fields.TraceText(&schema)
	signature := catalog.Column{
		Name: schema.Name, Comment: schema.Comment, Type: c.columnType(schema.Hint),
		Nulls: rows - c.cells[present], Values: c.cells[present] + c.items[present], Provenance: schema.Provenance,
	}
	if err := c.Values.Finish(ctx); err != nil {
		return signature, err
	}
	if err := c.Words.Finish(ctx); err != nil {
		return signature, err
	}
	rowsOf := c.newCensus(signature.Type)
	err := c.Values.Each(func(spellings []hashset.Entry) {
		addHash(&signature, spellings[0].Hash, catalog.SampleSize)
		if signature.Type == catalog.Text {
			signature.Variants += int64(countSpellings(spellings) - 1)
			c.Spelled = c.Spelled || spellings[len(spellings)-1].Spelling != 0
		}
		c.MostRows = max(c.MostRows, rowsOf.add(spellings))
	})
	if err == nil && signature.Distinct > 0 {
		c.describe(&signature, known)
		c.Figures, c.Doubt = c.figures(&signature, rowsOf, known), c.doubtOfType(schema, signature.Type)
		if signature.Type == catalog.Text {
			signature.Terms, signature.Spelling = c.sample.terms(c.key), c.spelling
		}
		err = c.reduce(ctx, &signature, known)
	}
	c.common, c.sizes, c.kept = common{}, sizes{}, cells{}
	return signature, err
}

// addHash takes in the next of a column's ascending hashes.
func addHash(signature *catalog.Column, hash uint64, sampleSize int) {
	if signature.Distinct++; len(signature.Sample) < sampleSize {
		signature.Sample = append(signature.Sample, hash)
	}
	signature.Content += hash
}

// finished is what Finish leaves for storing a column.
type finished struct {
	// MostRows is how many rows hold the commonest value.
	MostRows int64
	// Spelled says that some text is not written as it is normalised.
	Spelled bool
	Figures catalog.Figures
	// Doubt is a warning about the column's type, or empty.
	Doubt string
	// Reduced follows the signature's Forms.
	Reduced []Reduced
}

func countSpellings(entries []hashset.Entry) int {
	count := 1
	for i := 1; i < len(entries); i++ {
		if entries[i].Spelling != entries[i-1].Spelling {
			count++
		}
	}
	return count
}

// absorbSides takes in the readings that hold under the column's outcome, and drops the others.
func (c *Column) absorbSides(ctx context.Context) error {
	for holds, side := range c.sides {
		if side == nil {
			continue
		}
		if outcomes(holds)&c.outcome != 0 {
			if err := c.absorb(ctx, side); err != nil {
				return err
			}
		}
		samples.Put(side.sample)
		c.sides[holds] = nil
	}
	return nil
}

// decideBooleans respells a column whose only two values are words for true and false.
func (c *Column) decideBooleans(ctx context.Context) error {
	if c.kinds != 1<<values.Text || len(c.sample.values) != 2 {
		return nil
	}
	words := c.sample.texts()
	if !values.BooleanPair(words[0], words[1]) && !values.BooleanPair(words[1], words[0]) {
		return nil
	}
	if err := c.Values.Finish(ctx); err != nil {
		return err
	}
	var rows []int64 // in the sample's order
	if err := c.Values.Each(func(spellings []hashset.Entry) { rows = append(rows, hashset.RowsOf(spellings)) }); err != nil {
		return err
	}
	defer samples.Put(c.sample)
	c.gathered = newGathered(c.key, c.space)
	for i := range rows {
		text := []byte(values.BooleanOf(words[i]))
		c.addValue(c.key.Hash(text), values.Value{Kind: values.Boolean, Text: text}, rows[i])
	}
	c.sample.trim()
	return nil
}

// decideNA makes NA a value if most other values are two-letter codes.
func (c *Column) decideNA() {
	if c.cells[undecided]+c.items[undecided] == 0 {
		return
	}
	codes := 0
	for i := range c.sample.values {
		if text := c.sample.textOf(&c.sample.values[i]); len(text) == 2 && text[0]-'a' < 26 && text[1]-'a' < 26 {
			codes++
		}
	}
	if 2*codes <= len(c.sample.values) {
		return
	}
	c.keepsNA = true
	c.cells[present] += c.cells[undecided]
	c.items[present] += c.items[undecided]
	cell, code := []byte("NA"), values.Value{Kind: values.Text, Text: []byte("na")}
	if c.spelling&catalog.HasCapitals == 0 {
		cell = code.Text
	}
	c.Values.Add(c.key.Hash(code.Text), spellingOf(c.key.Hash(cell), cell, code), c.cells[undecided]+c.items[undecided])
	c.note(c.key.Hash(code.Text), code)
	c.sample.trim()
}

func (c *Column) columnType(hint source.Hint) catalog.Type {
	k := c.kinds
	only := func(allowed kinds) bool { return k != 0 && k&^allowed == 0 }
	switch {
	case hint == source.HintBinary || k&(1<<values.Binary) != 0:
		return catalog.Binary
	case c.keepsText(hint):
		return catalog.Text
	case only(1 << values.Integer):
		return catalog.Integer
	case only(1<<values.Integer|1<<values.Number|1<<values.Infinite) || k == 0 && hint == source.HintNumber:
		return catalog.Number
	case only(1<<values.Date | 1<<values.Infinite):
		return catalog.Date
	case only(1<<values.Date | 1<<values.Timestamp | 1<<values.Infinite):
		return catalog.Timestamp
	case only(1 << values.Boolean):
		return catalog.Boolean
	}
	return catalog.Text
}

// keepsText reports text that looks like numbers, and would be merged or altered as such: codes like 250.1 and 250.10.
// Plain whole numbers lose nothing, and amounts that people typed are meant as numbers.
func (c *Column) keepsText(hint source.Hint) bool {
	return hint == source.HintText && c.evidence.numbers && !c.evidence.typed && (c.respelled || c.kinds&(1<<values.Number) != 0 || c.evidence.differs)
}

// describe fills in the statistics of a column that has values.
func (c *Column) describe(signature *catalog.Column, known shapes.Set) {
	length := 0.0
	for _, v := range c.sample.values {
		length += float64(v.length)
	}
	signature.MeanLength = int(math.Round(length / float64(len(c.sample.values))))
	if signature.Type != catalog.Binary {
		texts := c.sample.texts()
		signature.Patterns, signature.CardNumbers = patternsOf(texts, nil), c.sample.cardNumbers()
		signature.Shapes = known.Of(signature.Name, signature.Type, texts)
	}
	switch {
	case signature.Type.Numeric():
		signature.Quantiles = c.quantiles(roundNumber)
		// Beyond 2^53 the bounds are too coarse to tell.
		exact := max(-c.sizes.least.size, c.sizes.greatest.size) <= 1<<53
		signature.Dense = signature.Type == catalog.Integer && exact && float64(signature.Distinct) >= denseShare*(c.sizes.greatest.size-c.sizes.least.size+1)
	case signature.Type.Temporal():
		signature.Quantiles = c.quantiles(c.roundMoment)
	}
}

func (c *Column) quantiles(round func(float64) float64) []float64 {
	sizes := make([]float64, 0, len(c.sample.values))
	for _, v := range c.sample.values {
		if v.kind != values.Infinite {
			sizes = append(sizes, v.magnitude)
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	slices.Sort(sizes)
	sizes[0], sizes[len(sizes)-1] = c.sizes.least.size, c.sizes.greatest.size
	const steps = catalog.QuantileCount - 1
	quantiles := make([]float64, catalog.QuantileCount)
	for i := range quantiles {
		quantiles[i] = round(sizes[(i*(len(sizes)-1)+steps/2)/steps])
	}
	return quantiles
}

// roundNumber keeps two significant digits.
func roundNumber(size float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'e', 1, 64), 64)
	return rounded
}

func (c *Column) roundMoment(seconds float64) float64 {
	year, month, day := time.Unix(int64(seconds), 0).UTC().Date()
	if c.sizes.greatest.size-c.sizes.least.size >= daySpan {
		day = 1
	}
	return float64(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix())
}
