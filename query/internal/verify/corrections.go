package verify

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"math"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/overlay"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// exactIDBytes of a digest name an entry of exact figures.
const exactIDBytes = 10

// counted is a knowledge.Count in this snapshot's numbers.
type counted struct {
	from, to lshshard.Node
	kind     lshshard.Kind
	shared   int64
	forms    form.Pair
}

// validCounts lists the knowledge base's counts whose two tables still have the signatures that were counted.
func validCounts(s *snapshot.Snapshot) (valid []counted) {
	for _, entry := range s.Knowledge().Entries {
		if entry.Exact == nil || s.Knowledge().IsVoid(&entry) {
			continue
		}
		find := func(table int, name string, f form.Form) (lshshard.Node, bool) {
			stamped := entry.Exact.Tables[table]
			column, found := s.Catalog.FindColumn(catalog.ColumnID{TableID: stamped.ID, Column: name})
			return column, found && s.Exact.Stamp(stamped.ID) == stamped.Stamp && s.Catalog.Column(column).Under(f) != nil
		}
		for i, count := range entry.Exact.Counts {
			var forms form.Pair
			if entry.Exact.Forms != nil {
				forms = entry.Exact.Forms[i]
			}
			from, fromValid := find(count.FromTable, count.From, forms.Child)
			if to, toValid := find(count.ToTable, count.To, forms.Key); fromValid && toValid {
				valid = append(valid, counted{from, to, count.Kind, count.Shared, forms})
			}
		}
	}
	return valid
}

// Corrections is what the knowledge base's valid counts do to the edges.
func Corrections(s *snapshot.Snapshot) (all []overlay.Correction) {
	for _, count := range validCounts(s) {
		all = append(all, correctionOf(s.Catalog, count))
	}
	return all
}

// correctionOf applies the thresholds that built the edges. A pkfk edge's weight is a confidence, which no count replaces.
func correctionOf(c *catalog.Catalog, count counted) (fix overlay.Correction) {
	fix.From, fix.To, fix.Kind, fix.Forms = count.from, count.to, count.kind, count.forms
	from, to := c.Column(count.from).Under(count.forms.Child), c.Column(count.to).Under(count.forms.Key)
	if count.kind == lshshard.Jaccard {
		jaccard := jaccardOf(from, to, count.shared)
		fix.Weight, fix.Drop = exactWeight(jaccard), jaccard < score.LeastJaccard
		return fix
	}
	contained := shareOf(count.shared, from)
	fix.Contained, fix.Covered = exactWeight(contained), uint8(math.Round(100*shareOf(count.shared, to)))
	fix.Drop = contained < join.MinContained.Float()
	if count.kind == lshshard.PKFK {
		fix.EvidenceOnly = true
		return fix
	}
	fix.Weight, fix.Flags = fix.Contained, overlay.FlagsOf(c, composite.Pair{Child: count.from, Key: count.to})
	return fix
}

func jaccardOf(a, b *catalog.Column, shared int64) float64 {
	return float64(shared) / float64(max(a.Distinct+b.Distinct-shared, 1))
}

// shareOf is 1 for a column without values, since none of them is missing.
func shareOf(shared int64, column *catalog.Column) float64 {
	if column.Distinct == 0 {
		return 1
	}
	return min(float64(shared)/float64(column.Distinct), 1)
}

// exactWeight keeps the full weight for all, not nearly all.
func exactWeight(fraction float64) lshshard.Weight {
	if fraction < 1 {
		return min(lshshard.WeightOf(fraction), lshshard.FullWeight-1)
	}
	return lshshard.FullWeight
}

// entriesFor packs the counts that a knowledge base lacks. An id is a digest, so two runs at once add an entry only once.
func entriesFor(s *snapshot.Snapshot, counts []counted) (entries []knowledge.Entry) {
	valid := map[counted]bool{}
	for _, count := range validCounts(s) {
		valid[count] = true
	}
	c := s.Catalog
	for chunk := range slices.Chunk(slices.DeleteFunc(counts, func(count counted) bool { return valid[count] }), knowledge.MaxCounts) {
		exact := &knowledge.Exact{}
		place := func(column lshshard.Node) int {
			id := c.ColumnID(column).TableID
			at := slices.IndexFunc(exact.Tables, func(table knowledge.Stamped) bool { return table.ID == id })
			if at < 0 {
				at, exact.Tables = len(exact.Tables), append(exact.Tables, knowledge.Stamped{ID: id, Stamp: s.Exact.Stamp(id)})
			}
			return at
		}
		for _, count := range chunk {
			exact.Counts = append(exact.Counts, knowledge.Count{
				FromTable: place(count.from), ToTable: place(count.to), From: c.Column(count.from).Name, To: c.Column(count.to).Name,
				Kind: count.kind, Shared: count.shared,
			})
			exact.Forms = append(exact.Forms, count.forms)
		}
		if !slices.ContainsFunc(exact.Forms, form.Pair.Reduces) {
			exact.Forms = nil
		}
		digest := sha256.Sum256(fmt.Appendf(nil, "%#v", *exact))
		entries = append(entries, knowledge.Entry{ID: strings.ToLower(base32.StdEncoding.EncodeToString(digest[:exactIDBytes])), Exact: exact})
	}
	return entries
}
