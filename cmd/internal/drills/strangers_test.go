package drills

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// newStranger is an agent that is not a member, with one table of its own.
func (d *drill) newStranger(site string) *process {
	folder := filepath.Join(d.t.TempDir(), "elsewhere")
	check(d.t, os.Mkdir(folder, 0o700))
	addRefunds(d.t, folder)
	return d.newAgent(site, folder)
}

// keptApart checks for a while that the stranger and the running members learn nothing of each other.
func (d *drill) keptApart(stranger *process, running []*process) {
	d.t.Helper()
	d.throughout(settlingTicks, func() error {
		tables, err := stranger.Tables(d.t.Context())
		if client.HasCode(err, wire.CodeNoSnapshot) {
			err = nil
		} else if err == nil && len(tables.Results) > 1 {
			err = fmt.Errorf("the stranger knows %+v", tables.Results)
		}
		return errors.Join(err, d.honest(running), each(running, func(p *process) error { return p.lists(d.members...) }))
	})
}

// turnsAway checks that a newcomer exits with a reason that names its site, and leaves the members as they were.
func (d *drill) turnsAway(newcomer *process) {
	d.t.Helper()
	newcomer.start()
	d.await(d.members, func() error {
		if newcomer.running() {
			return errors.New("the newcomer still runs")
		}
		return nil
	})
	if reason := newcomer.refusal(); !strings.Contains(reason, newcomer.site()) {
		d.t.Fatal("the reason does not name the site: " + reason)
	}
	d.converge(d.members)
	d.change(d.sales)
	d.converge(d.members)
}

func TestACopiedDataFolderIsRefused(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	twin := d.newAgent("sales", sample(t, "sales"))
	d.sales.kill()
	check(t, os.CopyFS(twin.path("data"), os.DirFS(d.sales.path("data"))))
	d.up(d.sales)
	d.converge(d.members)
	d.turnsAway(twin)
}

func TestATakenSiteNameIsRefused(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.turnsAway(d.newStranger("sales"))
}

func TestAWrongSecretStaysOut(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	stranger := d.newStranger("stranger")
	stranger.federation()["secret"] = otherSecret
	d.up(stranger)
	d.keptApart(stranger, d.members)
	d.await(nil, func() error {
		status := must(stranger.Status(t.Context(), 1))
		if status.Ready || !strings.Contains(fmt.Sprint(status.Waiting, status.Failure, status.Warnings), "secret") {
			return fmt.Errorf("the status does not point to the secret: %+v", status)
		}
		return nil
	})
	d.converge(d.members)
	for _, p := range append(d.without(), stranger) {
		if logged := p.log(); strings.Contains(logged, secret) || strings.Contains(logged, otherSecret) {
			t.Error(p.site() + " logged a secret")
		}
	}
}

func TestAnotherFederationTakesADeadMembersPort(t *testing.T) {
	t.Parallel()
	for name, theirs := range map[string]string{"same secret": secret, "other secret": otherSecret} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDrill(t).form()
			// The others both remember this address, and have it in their settings.
			d.finance.kill()
			stranger := d.newStranger("stranger")
			stranger.settings["federation"] = settings{"listen": d.finance.federation()["listen"], "secret": theirs, "bootstrap": true}
			stranger.start().ready(1)
			left := d.without(d.finance)
			d.keptApart(stranger, left)
			d.awaitLoss(left...)
			d.awaitTruth(left, withoutValues...)
			check(t, stranger.lists(stranger))
			stranger.kill()
			d.up(d.finance)
			d.converge(d.members)
		})
	}
}
