// Package config reads and checks a site's settings.
package config

import (
	"cmp"
	"time"
)

// LocalSite is the site name of an agent that runs without a configuration file.
const LocalSite = "local"

// Config is one site's settings. Its paths are absolute once loaded.
type Config struct {
	Site       string      `mapstructure:"site"`
	DataDir    string      `mapstructure:"data_dir"`
	API        API         `mapstructure:"api"`
	Federation *Federation `mapstructure:"federation"` // nil for a lone agent
	Refresh    Refresh     `mapstructure:"refresh"`
	SQL        SQL         `mapstructure:"sql"`
	Search     Search      `mapstructure:"search"`
	Sources    []Source    `mapstructure:"sources"`
	Changes    Changes     `mapstructure:"changes"`
	// MemoryMiB is what reading sources, large requests and statements may take together. Zero means the default.
	MemoryMiB int `mapstructure:"memory_mib"`
	// Glossary holds lists of words or phrases that mean the same.
	Glossary [][]string `mapstructure:"glossary"`
	Shapes   []Shape    `mapstructure:"shapes"`
	// Functions is a file of SRQL functions.
	Functions string `mapstructure:"functions"`
	// Trino maps sources to catalogs, for the SQL that is written for a join.
	Trino []TrinoCatalog `mapstructure:"trino"`
	// TrinoCluster is where those joins run.
	TrinoCluster TrinoCluster `mapstructure:"trino_cluster"`
}

// spareMemoryMiB is what the default budget has beyond one statement's limit.
const spareMemoryMiB = 1024

// MemoryBytes is the agent's budget of working memory.
func (c *Config) MemoryBytes() int64 {
	return int64(cmp.Or(c.MemoryMiB, max(c.SQL.OrDefaults().MemoryMiB, DefaultSQLMemoryMiB)+spareMemoryMiB)) << 20
}

func (c *Config) validateMemory() error {
	const mostMiB = 1 << 24
	if c.MemoryMiB < 0 || c.MemoryMiB > mostMiB {
		return keyError("memory_mib", "give a number of MiB, such as %d", DefaultSQLMemoryMiB+spareMemoryMiB)
	}
	return nil
}

// Source returns the source with a name.
func (c *Config) Source(name string) (Source, bool) {
	for _, own := range c.Sources {
		if own.Name == name {
			return own, true
		}
	}
	return Source{}, false
}

// Search says how questions in plain words are answered.
type Search struct {
	// Model is a sentence model: its name on Hugging Face or, as an absolute path, its folder. Empty means none.
	Model string `mapstructure:"model"`
}

// Refresh says when sources are checked for change.
type Refresh struct {
	Interval time.Duration `mapstructure:"interval"` // zero: only at start and on request
	// Threshold is the share of a large table's rows that may change before it is read again.
	Threshold float64 `mapstructure:"threshold"`
	// MaxAge is how long a profile is kept without a full read. Zero means for ever.
	MaxAge time.Duration `mapstructure:"max_age"`
}

// Source is one database, file or folder. Exactly one of URL and Path is set.
type Source struct {
	Name    string       `mapstructure:"name"`
	URL     string       `mapstructure:"url"`
	Path    string       `mapstructure:"path"`
	Contact string       `mapstructure:"contact"`
	Include []string     `mapstructure:"include"`
	Exclude []string     `mapstructure:"exclude"`
	Share   Share        `mapstructure:"share"`
	Columns []ColumnRule `mapstructure:"columns"`
	// SQL lets statements read the source's rows.
	SQL bool `mapstructure:"sql"`
	// Cache lets its rows be kept in the data folder. It changes nothing that is read, so no hash of the settings covers it.
	Cache bool `mapstructure:"cache" json:"-"`
	// Assistants lets its commonest values be shown to an assistant whose token may read them. It too changes nothing that is read.
	Assistants bool `mapstructure:"assistants" json:"-"`
	// Curation says who decides what is said of its tables. It changes nothing that is read.
	Curation Curation `mapstructure:"curation" json:"-"`
	// Queries is a folder of statements that people run, or ServerQueries. It changes no profile.
	Queries string `mapstructure:"queries" json:"-"`
	// Views includes the rows of a database's views.
	Views bool `mapstructure:"views"`
	// Tables makes one table of several files, and Logs reads log files as tables.
	Tables []Table `mapstructure:"tables"`
	Logs   bool    `mapstructure:"logs"`
	// Forms, unless it is false, lets its columns join keys that are spelled otherwise.
	Forms   *bool `mapstructure:"forms"`
	Reading `mapstructure:",squash"`
	Limits  `mapstructure:",squash"`
}

// Table is one table whose rows lie in all the files, or sheets, that match a pattern.
type Table struct {
	Name  string `mapstructure:"name"`
	Match string `mapstructure:"match"`
}

// ServerQueries, as a source's Queries, stands for its server's own statistics.
const ServerQueries = "server"

// Changes says who is told of changes.
type Changes struct {
	// Webhook is a URL, which may hold a secret.
	Webhook string `mapstructure:"webhook"`
}

// ColumnRule sets the share level of the columns that match "table:column", or of whole tables without the colon.
type ColumnRule struct {
	Match string `mapstructure:"match"`
	Share Share  `mapstructure:"share"`
}

// Curation says whose curators decide on a source. The empty value is CurationAny.
type Curation string

// With CurationOwner, the curators of other sites only propose.
const (
	CurationAny   Curation = "any"
	CurationOwner Curation = "owner"
)

// Share is how much other sites learn of a column. The empty level leaves it to the defaults.
type Share string

// The share levels, from the most open to the most closed.
const (
	ShareExact      Share = "exact"
	ShareSignatures Share = "signatures"
	ShareSchema     Share = "schema"
	ShareNone       Share = "none"
)
