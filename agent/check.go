package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"aurum/agent/internal/site"
	"aurum/config"
	"aurum/profile/source"
	"aurum/query"
)

const (
	// checkTimeout is how long Check spends on one source.
	checkTimeout = 2 * time.Minute
	// MaxCheckedTables is how many of a source's tables Check opens.
	MaxCheckedTables = 1000
	checkedAtOnce    = 8
)

// SourceCheck is what trying one source showed.
type SourceCheck struct {
	Name                        string
	Tables, Checked, OtherFiles int
	// Faults are what keeps the source or a table from being read, and Doubts what a setting could settle.
	Faults, Doubts []string
}

// CheckFunctions returns the fault in the configuration's file of functions, if there is one.
func CheckFunctions(settings *config.Config) error {
	_, err := query.LoadVocabulary(settings)
	return err
}

// Check lists each source and reads the first rows of its tables, whatever its hours. It writes nothing.
func Check(ctx context.Context, settings *config.Config) []SourceCheck {
	checks := make([]SourceCheck, len(settings.Sources))
	var group errgroup.Group
	group.SetLimit(checkedAtOnce)
	for i, own := range settings.Sources {
		group.Go(func() error {
			checks[i].Name, own.Hours, own.RowsPerSecond = own.Name, "", 0
			ctx, cancel := context.WithTimeout(ctx, checkTimeout)
			defer cancel()
			if err := checks[i].try(ctx, settings, own); err != nil {
				checks[i].Faults = append(checks[i].Faults, err.Error())
			}
			return nil
		})
	}
	_ = group.Wait() // faults are in the checks
	return checks
}

func (c *SourceCheck) try(ctx context.Context, settings *config.Config, own config.Source) error {
	opened, err := site.OpenSource(settings, own)
	if err != nil {
		return err
	}
	defer opened.Source.Close()
	listing, err := opened.Source.List(ctx)
	if err != nil {
		return err
	}
	c.Tables, c.OtherFiles = len(listing.Tables), len(listing.Others)
	for _, problem := range listing.Problems {
		c.Faults = append(c.Faults, fmt.Sprintf("%s: %v", problem.Name, problem.Err))
	}
	if c.Tables == 0 && len(c.Faults) == 0 {
		return errors.New("it has no tables that can be read: check its path or URL, include and exclude, and the user's privileges")
	}
	enough := errors.New("enough rows")
	for _, table := range listing.Tables[:min(c.Tables, MaxCheckedTables)] {
		batches := 0
		// A small table is read to its end, which brings out its doubts.
		schema, err := opened.Source.Scan(ctx, table, source.ScanOptions{}, func(batch *source.Batch) error {
			batch.Release()
			if batches++; batches > 1 {
				return enough
			}
			return nil
		})
		if ctx.Err() != nil {
			break
		}
		c.Checked++
		if err != nil && !errors.Is(err, enough) {
			c.Faults = append(c.Faults, fmt.Sprintf("%s: %v", table.Name, err))
		}
		for _, warning := range schema.Warnings {
			c.Doubts = append(c.Doubts, table.Name+": "+warning)
		}
	}
	return nil
}
