package catalog

import (
	"slices"
	"strings"
	"unique"

	"aurum/profile/form"
)

// SampleSize is how many of a column's smallest hashes its signature keeps.
const SampleSize = 256

// QuantileCount is the number of evenly spaced quantiles in a range, the least and greatest value included.
const QuantileCount = 11

// Type is a column's type, as found from its values.
type Type string

// The column types.
const (
	Integer   Type = "integer"
	Number    Type = "number"
	Text      Type = "text"
	Date      Type = "date"
	Timestamp Type = "timestamp"
	Boolean   Type = "boolean"
	Binary    Type = "binary"
)

// Numeric reports whether values of the type are numbers.
func (t Type) Numeric() bool { return t == Integer || t == Number }

// Temporal reports whether values of the type are points in time.
func (t Type) Temporal() bool { return t == Date || t == Timestamp }

// TableID names a table across the federation.
type TableID struct {
	Site   string `msgpack:"Site"`
	Source string `msgpack:"Source"`
	Table  string `msgpack:"Table"`
}

func (id TableID) String() string { return id.Site + "/" + id.Source + "/" + id.Table }

// ColumnID names a column across the federation.
type ColumnID struct {
	TableID
	Column string `msgpack:"Column"`
}

func (id ColumnID) String() string {
	column, _ := form.Cut(id.Column)
	return id.TableID.String() + ":" + column
}

// Table is the signature of one version of a table. It holds no cell.
type Table struct {
	ID          TableID      `msgpack:"ID"`
	Rows        int64        `msgpack:"Rows"`
	Comment     string       `msgpack:"Comment"`
	Columns     []Column     `msgpack:"Columns"`
	PrimaryKey  []string     `msgpack:"PrimaryKey"`
	ForeignKeys []ForeignKey `msgpack:"ForeignKeys"`
	// UniqueKeys holds the other sets of columns that the source declares unique. Unlike a primary key, they may hold nulls.
	UniqueKeys [][]string `msgpack:"UniqueKeys,omitempty" json:",omitempty"`
	// DoubtfulNames marks a private profile whose columns' names may be data.
	DoubtfulNames bool `msgpack:"DoubtfulNames,omitempty"`
	// Partitions names, in a private profile, the partitions whose rows the table has.
	Partitions []string `msgpack:"Partitions,omitempty"`
	// Inherited marks, in a private profile, a table from which others inherit. Their rows are not in it.
	Inherited bool `msgpack:"Inherited,omitempty"`
	// Untraced marks a private profile that was stored before columns had a Provenance.
	Untraced bool `msgpack:"-"`
}

// ForeignKey is a declared key. Parent is a table of the same source.
type ForeignKey struct {
	Columns       []string `msgpack:"Columns"`
	Parent        string   `msgpack:"Parent"`
	ParentColumns []string `msgpack:"ParentColumns"`
}

// Column is the signature of one column. Its statistics are over the distinct normalised values.
type Column struct {
	Name    string `msgpack:"Name"`
	Type    Type   `msgpack:"Type"`
	Comment string `msgpack:"Comment"`
	// Withheld marks a column of which only the name and type are shared.
	Withheld bool `msgpack:"Withheld"`

	Nulls    int64 `msgpack:"Nulls"`
	Values   int64 `msgpack:"Values"`   // cells that are not null; each item of a list counts
	Distinct int64 `msgpack:"Distinct"` // exact
	// Variants counts the further spellings of text, such as those that differ only in letter case or outer spaces.
	Variants int64 `msgpack:"Variants,omitempty" json:",omitempty"`
	// Spelling says how text is written.
	Spelling Spelling `msgpack:"Spelling,omitempty" json:",omitempty"`
	// Content is equal for two columns exactly when their sets of values are. It is zero without values.
	Content uint64 `msgpack:"Content"`
	// Dense marks integers that fill much of their range, as surrogate keys and counts do.
	Dense bool `msgpack:"Dense"`
	// MeanLength is the rounded mean length of a value, in bytes.
	MeanLength int `msgpack:"MeanLength"`
	// Quantiles has QuantileCount rounded entries (Unix seconds for dates and timestamps), or none.
	Quantiles []float64 `msgpack:"Quantiles"`
	// Patterns lists the commonest forms of the values, such as AAA-999, commonest first.
	Patterns []Fraction `msgpack:"Patterns"`
	// Shapes names the kinds of value, such as email, that most of the values are.
	Shapes []Fraction `msgpack:"Shapes"`
	// CardNumbers marks, in a private profile, values that pass as payment card numbers.
	CardNumbers bool `msgpack:"CardNumbers,omitempty"`
	// Provenance is nil for a column that holds only its own cells.
	Provenance *Provenance `msgpack:"Provenance,omitempty" json:",omitempty"`

	// Forms are the column's values as other systems may spell them, and Splits as they may part them.
	Forms  []Reduced `msgpack:"Forms,omitempty" json:",omitempty"`
	Splits []Split   `msgpack:"Splits,omitempty" json:",omitempty"`
	// Codes names the well-known lists whose codes it holds.
	Codes []string `msgpack:"Codes,omitempty" json:",omitempty"`

	// Sample holds the SampleSize smallest hashes, ascending.
	Sample []uint64 `msgpack:"Sample"`
	// Terms holds the commonest hashed words of text, by ascending hash.
	Terms []Term `msgpack:"Terms"`
}

// Spelling is a set of facts about a column's text.
type Spelling uint8

// The facts. Each holds if some cell shows it.
const (
	HasCapitals Spelling = 1 << iota
	HasSmallLetters
	HasOuterSpaces
)

// Facts names those of the set.
func (s Spelling) Facts() (facts []string) {
	for i, fact := range [...]string{"capitals", "small letters", "outer spaces"} {
		if s&(1<<i) != 0 {
			facts = append(facts, fact)
		}
	}
	return facts
}

// Fraction says what percentage of a column's values a label fits.
type Fraction struct {
	Label   string `msgpack:"Label"`
	Percent uint8  `msgpack:"Percent"`
}

// PercentOf rounds a share down, but for the error of adding up its parts.
func PercentOf(share float64) uint8 { return uint8(max(100*share+1e-10, 0)) }

// Term counts the sampled values that hold a word.
type Term struct{ Hash, Count uint32 }

// Stored counts the distinct values as the source stores them.
func (c *Column) Stored() int64 { return c.Distinct + c.Variants }

// Unique reports a column in which no value repeats.
func (c *Column) Unique() bool { return c.Values > 0 && c.Stored() == c.Values }

// CaseMatters reports identifiers of which some differ only in their spelling.
func (c *Column) CaseMatters() bool { return c.Variants > 0 && c.Unique() }

// Uniqueness is the share of the column's values that are distinct.
func (c *Column) Uniqueness() float64 {
	if c.Values == 0 {
		return 0
	}
	return float64(c.Stored()) / float64(c.Values)
}

// RowsWithheld reports a table of which only names and types are shared.
func (t *Table) RowsWithheld() bool {
	return len(t.Columns) > 0 && !slices.ContainsFunc(t.Columns, func(c Column) bool { return !c.Withheld })
}

// Compact frees the spare room that decoding leaves in a table's lists, and shares the texts that many tables have.
func (t *Table) Compact() {
	t.Columns = slices.Clone(t.Columns)
	for i := range t.Columns {
		c := &t.Columns[i]
		c.Forms, c.Splits = slices.Clone(c.Forms), slices.Clone(c.Splits)
		c.compact()
		for f := range c.Forms {
			c.Forms[f].compact()
			c.Forms[f].Form = unique.Make(c.Forms[f].Form).Value()
		}
	}
}

func (c *Column) compact() {
	c.Quantiles, c.Patterns = slices.Clone(c.Quantiles), slices.Clone(c.Patterns)
	c.Name, c.Type = unique.Make(c.Name).Value(), unique.Make(c.Type).Value()
	for i := range c.Patterns {
		c.Patterns[i].Label = unique.Make(c.Patterns[i].Label).Value()
	}
}

// DropSketches frees the bulky fields, which only edge building needs.
func (t *Table) DropSketches() {
	for i := range t.Columns {
		c := &t.Columns[i]
		c.Sample, c.Terms, c.Splits, c.Forms = nil, nil, nil, slices.Clone(c.Forms)
		for f := range c.Forms {
			c.Forms[f].Sample, c.Forms[f].Patterns = nil, nil
		}
	}
}

// Problem is a table that could not be read, or was read with a doubt. Without a table it concerns the source.
type Problem struct {
	TableID
	Message string `msgpack:"Message"`
}

// Concerns reports whether the problem is with a table, or with a source, a folder or a file that holds it.
func (p Problem) Concerns(id TableID) bool {
	rest, within := strings.CutPrefix(id.Table, p.Table)
	return p.Site == id.Site && p.Source == id.Source && within && (p.Table == "" || rest == "" || rest[0] == '/' || rest[0] == '#')
}
