package agent

import (
	"context"
	"fmt"

	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/query"
)

func (v apiSnapshot) Verify(ctx context.Context, name string) (*query.Verification, error) {
	if name == "" {
		return v.engine.Verify(ctx, nil)
	}
	table, err := v.engine.Names().Table(name)
	if err != nil {
		return nil, err
	}
	report, err := v.engine.Verify(ctx, &table)
	if err != nil {
		return nil, err
	}
	if id := v.engine.Catalog().Tables[table].ID; id.Site == v.agent.config.Site {
		if err := v.addExamples(ctx, id, report.Breaches); err != nil {
			report.Warnings = append(report.Warnings, fmt.Sprintf("no example rows of %s: %v", id, err))
		}
	}
	return report, ctx.Err()
}

// addExamples fills in the rows behind the breaches in one of this site's tables, with one read of it.
func (v apiSnapshot) addExamples(ctx context.Context, table catalog.TableID, breaches []query.Breach) error {
	var own []*query.Breach
	for i, breach := range breaches {
		if breach.Column.TableID == table {
			own = append(own, &breaches[i])
		}
	}
	if len(own) == 0 {
		return nil
	}
	header, found, err := v.agent.rows.Examples(ctx, table, func() (suspects []profile.Suspect, err error) {
		for _, breach := range own {
			suspect := profile.Suspect{Column: breach.Forms.Child.On(breach.Column.Column)}
			if breach.Key != nil {
				if suspect.Hashes, err = v.engine.OrphanHashes(ctx, breach.Column.Under(breach.Forms.Child), breach.Key.Under(breach.Forms.Key), profile.MaxExamples); err != nil {
					return nil, err
				}
			}
			suspects = append(suspects, suspect)
		}
		return suspects, nil
	})
	for i, examples := range found {
		own[i].Header, own[i].Examples = header, examples
	}
	return err
}
