package bench

import (
	"context"
	"fmt"
	"math"
	"time"
)

// What forms may add to the first build's time, and to the bytes that members send.
const formsTimeTarget, formsBytesTarget = 1.25, 4.0 / 3

// measureForms builds one lake with forms and without. Four of its ten columns are codes with a prefix.
func measureForms(ctx context.Context, env Env) ([]Figure, error) {
	tables := fleetTables(env, membersChains*membersGrowth)
	seconds, sent := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(1), math.Inf(1)}
	for run := range 2 * env.Runs {
		env.forms = new(run%2 == 1)
		err := withFleet(ctx, env, 3, func(ctx context.Context, f *fleet) error {
			if err := f.write(tables, 0); err != nil {
				return err
			}
			before, began := f.network.Sent.Load(), time.Now()
			_, err := f.build(ctx, tables)
			seconds[run%2], sent[run%2] = min(seconds[run%2], time.Since(began).Seconds()), min(sent[run%2], float64(f.network.Sent.Load()-before))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	figure := func(work string, of [2]float64, target float64) Figure {
		return Figure{
			Work:   fmt.Sprintf("%s with forms, against none, at %d columns", work, tables*fleetColumns),
			Result: fmt.Sprintf("%.2f×", of[1]/of[0]), Target: fmt.Sprintf("at most %.2f×", target), Holds: of[1] <= target*of[0],
			Values: map[string]float64{"without": of[0], "with": of[1]},
		}
	}
	return []Figure{figure("the first build", seconds, formsTimeTarget), figure("bytes sent", sent, formsBytesTarget)}, nil
}
