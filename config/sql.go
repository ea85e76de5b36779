package config

import (
	"cmp"
	"time"
)

// The limits on SQL, unless the sql block sets others.
const (
	DefaultSQLTimeLimit     = 10 * time.Minute
	DefaultSQLMemoryMiB     = 1024
	DefaultSQLMaxRows       = 100_000_000
	DefaultSQLMaxStatements = 4
)

// SQL bounds the statements that a site runs. Zero means the default.
type SQL struct {
	TimeLimit time.Duration `mapstructure:"time_limit"`
	MemoryMiB int           `mapstructure:"memory_mib"`
	MaxRows   int           `mapstructure:"max_rows"`
	// MaxStatements is how many run at once.
	MaxStatements int `mapstructure:"max_statements"`
}

// OrDefaults fills in the limits that are not set.
func (s SQL) OrDefaults() SQL {
	return SQL{
		TimeLimit: cmp.Or(s.TimeLimit, DefaultSQLTimeLimit), MemoryMiB: cmp.Or(s.MemoryMiB, DefaultSQLMemoryMiB),
		MaxRows: cmp.Or(s.MaxRows, DefaultSQLMaxRows), MaxStatements: cmp.Or(s.MaxStatements, DefaultSQLMaxStatements),
	}
}

// AllowSQL turns SQL on for every source.
func (c *Config) AllowSQL() {
	for i := range c.Sources {
		c.Sources[i].SQL = true
	}
}
