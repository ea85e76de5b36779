package sketch

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
	"aurum/profile/values"
)

const (
	// maxFieldForms is how many forms a column of JSON keeps. Any other has at most two.
	maxFieldForms = 4
	// A field must be in this share of the rows, so that it is a name and not the key of a map. Less will do if it is named as a key.
	minFieldShare, minKeyFieldShare = 0.5, 0.1
	// maxFieldLength is the mean length up to which a field may be a key.
	maxFieldLength = 64
	// chosenFrom is how many of the sampled values choose the forms, and partsFrom how many give the hashes of parts.
	chosenFrom, partsFrom = 256, 512
)

// Reduced is a column's values under one form.
type Reduced struct {
	*Column
	Signature catalog.Reduced
}

// reduce gives a finished column its forms.
func (c *Column) reduce(ctx context.Context, signature *catalog.Column, known shapes.Set) error {
	if c.kept.off || c.items != (tally{}) {
		return nil
	}
	var forms []form.Form
	sample := form.Sample(c.sample.texts())
	few := sample[:min(len(sample), chosenFrom)]
	switch {
	case signature.Type == catalog.Binary:
		forms = form.ChooseForBytes(few)
	case signature.Type == catalog.Integer:
		forms = slices.DeleteFunc(form.Choose(few), func(f form.Form) bool { return f != form.Form(form.Date) })
	case signature.Type != catalog.Text:
	case slices.ContainsFunc(few, isJSON):
		return c.reduceFields(ctx, signature, known)
	default:
		forms, signature.Codes = form.Choose(few), form.CodesOf(few)
		if c.respelled && forms == nil && few.Whole() {
			forms = []form.Form{form.Form(form.Integer)} // the sample does not show that 7 is stored as 7.0
		}
		for _, split := range form.Splits(few) {
			signature.Splits = append(signature.Splits, c.parts(split, sample[:min(len(sample), partsFrom)]))
		}
	}
	reduced, err := c.under(ctx, signature, forms, known)
	if err == nil && len(reduced) == 1 && reduced[0].Signature.Values < signature.Values {
		// The few codes with a letter, which the sample may lack, would be lost as numbers.
		if affixes, cut := strings.CutSuffix(string(reduced[0].Signature.Form), ", "+string(form.Integer)); cut {
			var more []Reduced
			more, err = c.under(ctx, signature, []form.Form{form.Form(affixes)}, known)
			reduced = append(reduced, more...)
		}
	}
	c.keep(signature, reduced)
	return err
}

// reduceFields keeps the fields that may be keys, each also as its own values would be reduced.
func (c *Column) reduceFields(ctx context.Context, signature *catalog.Column, known shapes.Set) error {
	var paths []string
	if from := signature.Provenance; from != nil {
		for _, field := range from.Fields {
			paths = append(paths, strings.TrimPrefix(field, signature.Name+"."))
		}
	}
	fields, err := c.under(ctx, signature, form.ChooseFields(paths), known)
	fields = slices.DeleteFunc(fields, func(r Reduced) bool {
		share := float64(r.Signature.Values) / float64(signature.Values)
		return r.Signature.MeanLength > maxFieldLength || r.Signature.Type == catalog.Number ||
			share < minFieldShare && (share < minKeyFieldShare || !form.NamesKey(r.Signature.Form.Field()))
	})
	fields = fields[:min(len(fields), maxFieldForms)]
	var further []form.Form
	for _, r := range fields {
		for _, f := range form.Choose(r.sample.texts()) {
			further = append(further, form.Of(slices.Concat(r.Signature.Form.Steps(), f.Steps())...))
		}
	}
	more, errMore := c.under(ctx, signature, further[:min(len(further), maxFieldForms)], known)
	c.keep(signature, append(fields, more...))
	return cmp.Or(err, errMore)
}

func (c *Column) keep(signature *catalog.Column, reduced []Reduced) {
	c.Reduced = reduced
	for _, r := range reduced {
		signature.Forms = append(signature.Forms, r.Signature)
		samples.Put(r.sample)
		r.sample = nil
	}
}

// under gathers the column's cells under each form, and leaves out the forms that give little or nothing new.
func (c *Column) under(ctx context.Context, whole *catalog.Column, forms []form.Form, known shapes.Set) (all []Reduced, _ error) {
	var normalizer values.Normalizer
	for _, f := range forms {
		r, reducer := Reduced{newColumn(c.key, c.space, true), catalog.Reduced{Form: f}}, form.NewReducer(f.Steps())
		signature := &r.Signature.Column
		err := c.kept.each(ctx, func(cell []byte, rows int64) {
			text := reducer.Reduce(cell)
			if len(text) == 0 {
				return
			}
			// SQL compares the text as it is, so it is a number or a date only if it is written as one.
			value := normalizer.Normalize(text)
			if hasSize(value.Kind) && bytes.Equal(value.Text, text) {
				r.sizes.note(value.Magnitude, text)
			} else {
				value = values.Value{Kind: values.Text, Text: text}
			}
			r.addValue(c.key.Hash(text), value, rows)
			signature.Values += rows
		})
		r.sample.trim()
		if err = cmp.Or(err, r.Values.Finish(ctx)); err == nil {
			err = r.Values.Each(func(spellings []hashset.Entry) {
				addHash(signature, spellings[0].Hash, catalog.FormSampleSize)
				r.MostRows = max(r.MostRows, hashset.RowsOf(spellings))
			})
		}
		if err != nil {
			return nil, err
		}
		if signature.Distinct >= form.MinValues && (signature.Content != whole.Content || c.respelled) {
			signature.Type, signature.Nulls = r.columnType(source.HintNone), whole.Values+whole.Nulls-signature.Values
			signature.Name = f.Field()
			r.describe(signature, known)
			all = append(all, r)
		}
	}
	return all, nil
}

// parts hashes the two parts of some values, by which a table is found that keeps them apart.
func (c *Column) parts(split form.Split, sample form.Sample) (parts catalog.Split) {
	for i, f := range split {
		var hashes []uint64
		parts[i] = catalog.Part{Form: f, Numbers: true}
		for _, text := range sample.Under(f.Steps()...) {
			if len(text) > 0 {
				hashes, parts[i].Numbers = append(hashes, c.key.Hash(text)), parts[i].Numbers && values.AllDigits(text)
			}
		}
		hashes = hashset.SortDistinct(hashes)
		parts[i].Sample = slices.Clone(hashes[:min(len(hashes), catalog.PartSampleSize)])
	}
	return parts
}
