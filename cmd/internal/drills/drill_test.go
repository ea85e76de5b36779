package drills

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"aurum/agent/wire"
)

const (
	secret      = "the secret of these drills"
	otherSecret = "quite another secret of the drills"
	// settlingTicks is long enough for members to meet, or to notice a loss and repair it.
	settlingTicks = 20
)

// drill is a federation of the example departments. Finance bootstraps it.
type drill struct {
	t                       *testing.T
	finance, sales, support *process
	members                 []*process
	traps                   string
	// truths are the states that a complete answer may show. The last is the one to converge to.
	truths []truth
}

func departments(t *testing.T) []string {
	return []string{sample(t, "finance"), sample(t, "sales"), sample(t, "support")}
}

// newDrill sets up the departments, and further sites without sources. It starts none.
func newDrill(t *testing.T, further ...string) *drill {
	folders := departments(t)
	d := &drill{t: t, traps: t.TempDir(), truths: []truth{loneTruth(t, secret, folders...)}}
	d.finance = d.newAgent("finance", folders[0])
	d.sales = d.newAgent("sales", folders[1])
	d.support = d.newAgent("support", folders[2])
	d.members = []*process{d.finance, d.sales, d.support}
	for _, site := range further {
		d.members = append(d.members, d.newAgent(site))
	}
	return d
}

func (d *drill) newAgent(site string, folders ...string) *process {
	p := newProcess(d.t, site, folders...)
	p.env = []string{trapFolder + "=" + d.traps}
	p.settings["refresh"] = settings{"interval": "1s"}
	p.settings["federation"] = settings{"listen": freeAddress(), "secret": secret}
	if d.finance == nil {
		p.federation()["bootstrap"] = true
	} else {
		p.joins(d.finance)
	}
	return p
}

func (p *process) federation() settings { return p.settings["federation"].(settings) }

func (p *process) joins(other *process) {
	p.federation()["join"] = []any{other.federation()["listen"]}
}

func (p *process) source() settings { return p.settings["sources"].([]settings)[0] }

// up starts the agents together, and waits until their APIs answer.
func (d *drill) up(agents ...*process) {
	d.t.Helper()
	for _, p := range agents {
		p.start()
	}
	for _, p := range agents {
		d.await(nil, func() error {
			if !p.running() {
				d.t.Fatal(p.site() + " has exited")
			}
			_, err := p.Status(d.t.Context(), 1)
			return err
		})
	}
}

// form starts every member, and waits for the whole graph.
func (d *drill) form() *drill {
	d.t.Helper()
	d.up(d.members...)
	d.converge(nil)
	return d
}

func (d *drill) without(gone ...*process) []*process {
	return slices.DeleteFunc(slices.Clone(d.members), func(p *process) bool { return slices.Contains(gone, p) })
}

func (d *drill) truth() truth { return d.truths[len(d.truths)-1] }

func each(agents []*process, holds func(*process) error) error {
	for _, p := range agents {
		if err := holds(p); err != nil {
			return err
		}
	}
	return nil
}

func (d *drill) honest(agents []*process) error {
	return each(agents, func(p *process) error { return p.honest(d.truths...) })
}

// await waits until unmet returns nil. All the while, the watched agents must be honest.
func (d *drill) await(watched []*process, unmet func() error) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; <-time.After(tick / 2) {
		check(d.t, d.honest(watched))
		err := unmet()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatal("timed out: ", err)
		}
	}
}

// throughout checks for some ticks that something does not happen.
func (d *drill) throughout(ticks time.Duration, holds func() error) {
	d.t.Helper()
	for end := time.Now().Add(ticks * tick); time.Now().Before(end); <-time.After(tick) {
		check(d.t, holds())
	}
}

// awaitTruth waits until the agents answer in full, and as the lone agent does.
func (d *drill) awaitTruth(agents []*process, asked ...question) {
	d.t.Helper()
	d.await(agents, func() error {
		return each(agents, func(p *process) error { return p.gives(d.truth(), asked...) })
	})
}

// converge waits until all members are ready under one leader, and give the lone agent's answers from one snapshot.
func (d *drill) converge(watched []*process) {
	d.t.Helper()
	d.await(watched, func() error {
		var first *wire.Status
		err := each(d.members, func(p *process) error {
			status, err := p.Status(d.t.Context(), len(d.members))
			if err != nil {
				return fmt.Errorf("%s: %w", p.site(), err)
			}
			if first == nil {
				first = status
			}
			if !status.Ready || status.Members != len(d.members) || status.Leader != first.Leader || status.Snapshot != first.Snapshot {
				return fmt.Errorf("%+v beside %+v", status, first)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return each(d.members, func(p *process) error {
			return errors.Join(p.gives(d.truth(), questions...), p.lists(d.members...), p.staleOnly(""))
		})
	})
	d.truths = []truth{d.truth()}
}

func (d *drill) leader() (leader *process) {
	d.t.Helper()
	d.await(nil, func() error {
		for _, p := range d.members {
			if status, err := p.Status(d.t.Context(), 1); err == nil && status.Leader == p.site() {
				leader = p
				return nil
			}
		}
		return errors.New("no member leads")
	})
	return leader
}

// lists fails unless the agent's members are exactly these sites, alive or not.
func (p *process) lists(want ...*process) error {
	members, err := p.Members(p.t.Context())
	if err != nil {
		return err
	}
	return each(want, func(other *process) error {
		listed := slices.ContainsFunc(members.Results, func(m wire.Member) bool { return m.Site == other.site() })
		if !listed || len(members.Results) != len(want) {
			return fmt.Errorf("%s lists %+v", p.site(), members.Results)
		}
		return nil
	})
}

// sees fails unless the agent counts this many members as alive.
func (p *process) sees(alive int) error {
	status, err := p.Status(p.t.Context(), 1)
	if err == nil && status.Members != alive {
		return fmt.Errorf("%s sees %d members, not %d", p.site(), status.Members, alive)
	}
	return err
}

// awaitLoss waits until the agents see only each other.
func (d *drill) awaitLoss(left ...*process) {
	d.t.Helper()
	d.await(left, func() error { return each(left, func(p *process) error { return p.sees(len(left)) }) })
}

// staleOnly fails unless the stale tables are those of this site.
func (p *process) staleOnly(site string) error {
	tables, err := p.Tables(p.t.Context())
	if err != nil {
		return err
	}
	for _, table := range tables.Results {
		if table.Stale != (table.Site == site) {
			return fmt.Errorf("at %s, %s has stale=%v", p.site(), table.FullName(), table.Stale)
		}
	}
	return nil
}

// lacksValuesOf fails unless a value search names the absent site, and no other.
func (p *process) lacksValuesOf(absent *process) error {
	r, err := p.ask(byValue)
	if err == nil && (r.Complete || !slices.Equal(r.Missing, []string{absent.site()})) {
		return fmt.Errorf("without %s, %s searches values with %+v", absent.site(), p.site(), r.Answer)
	}
	return err
}

// change gives a department a new table, which refers to the keys of the others.
func (d *drill) change(owner *process) {
	folders := departments(d.t)
	addRefunds(d.t, folders[slices.Index(d.members, owner)])
	d.truths = append(d.truths, loneTruth(d.t, owner.federation()["secret"].(string), folders...))
	addRefunds(d.t, owner.source()["path"].(string))
}

func addRefunds(t *testing.T, folder string) {
	rows := []byte("refund_id,order_id,ticket_id,invoice_no\n")
	for i := 1; i <= 40; i++ {
		rows = fmt.Appendf(rows, "R-%d,SO-%d,T-%d,INV-%d\n", 300+i, 24000+i, 9000+i, 70000+i)
	}
	// The rename keeps an agent from reading half of the file.
	staged := filepath.Join(t.TempDir(), "refunds.csv")
	check(t, os.WriteFile(staged, rows, 0o600))
	check(t, os.Rename(staged, filepath.Join(folder, "refunds.csv")))
}
