package bench

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

const (
	fleetSecret = "a secret for a network that exists only in memory"
	fleetPort   = 7421
	// fleetPatience bounds one federation's life, so that a stuck one fails instead of hanging.
	fleetPatience = 10 * time.Minute
)

func federationWorkloads() []Workload {
	return []Workload{
		{Name: "members", Summary: "the share of work and the traffic of 3, 9 and 27 members", run: func(ctx context.Context, env Env) ([]Figure, error) {
			return measureMembers(ctx, env, 3, 9, 27)
		}},
		{Name: "share", Summary: "the memory of each of 9 members, and the bytes that one change makes them send", run: measureShare},
		{Name: "forms", Summary: "what reduced forms of keys add to a first build", run: measureForms},
		{Name: "hops", Summary: "the round trips of a 5-hop query over 9 distant members", run: measureHops},
		{Name: "clients", Summary: "64 clients querying while epochs build", run: measureClients},
	}
}

// fleet is a federation of real agents in this process. Members talk in memory, and clients over loopback.
type fleet struct {
	network   *memnet.Network
	forms     *bool
	lake      fleetLake
	members   []*fleetMember
	transport *http.Transport
	closers   []func() error
}

type fleetMember struct {
	*client.Client
	site  string
	trips *tripCounter
}

// withFleet starts a federation whose sources are empty, and stops it after use.
func withFleet(ctx context.Context, env Env, size int, use func(context.Context, *fleet) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, fleetPatience)
	defer cancel()
	dir, err := os.MkdirTemp(env.Dir, "fleet-")
	if err != nil {
		return err
	}
	f := &fleet{network: memnet.New(1), forms: env.forms, lake: fleetLake(filepath.Join(dir, "lake")), transport: &http.Transport{MaxIdleConnsPerHost: crowdSize}}
	defer func() { err = errors.Join(err, f.close()) }()
	logger := slog.New(slog.NewTextHandler(env.Progress, &slog.HandlerOptions{Level: slog.LevelError}))
	for n := range size {
		if err := f.add(ctx, dir, n, size, logger); err != nil {
			return err
		}
	}
	if _, err := f.settle(ctx); err != nil {
		return err
	}
	return use(ctx, f)
}

func (f *fleet) add(ctx context.Context, dir string, n, size int, logger *slog.Logger) error {
	host := f.network.Host(byte(n + 1))
	m := &fleetMember{site: fmt.Sprintf("site%02d", n), trips: &tripCounter{Network: host}}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	settings := &config.Config{
		Site: m.site, DataDir: filepath.Join(dir, m.site), API: config.API{Listen: listener.Addr().String()},
		Federation: &config.Federation{Listen: host.Address(fleetPort), Secret: fleetSecret, Bootstrap: n == 0},
	}
	if n > 0 {
		settings.Federation.Join = []string{f.network.Host(1).Address(fleetPort)}
	}
	for source := n; source < fleetSources; source += size {
		folder := f.lake.folder(source)
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return errors.Join(err, listener.Close())
		}
		settings.Sources = append(settings.Sources, config.Source{Name: filepath.Base(folder), Path: folder, Forms: f.forms})
	}
	running, err := agent.Start(ctx, settings, agent.Options{Network: m.trips, Logger: logger.With("member", m.site)})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: running.Handler()}
	go func() { _ = server.Serve(listener) }() // its clients report a failure
	f.closers = append(f.closers, func() error { return errors.Join(server.Close(), running.Close()) })
	f.members = append(f.members, m)
	m.Client, err = client.New(settings.API.Listen, client.Options{Transport: f.transport})
	return err
}

func (f *fleet) close() error {
	f.transport.CloseIdleConnections()
	var closing errgroup.Group
	for _, closer := range f.closers {
		closing.Go(closer)
	}
	return closing.Wait()
}

// settle waits until every member serves a snapshot of all the sources.
func (f *fleet) settle(ctx context.Context) (*wire.Status, error) {
	return f.members[0].Wait(ctx, client.WaitOptions{Members: len(f.members)})
}

// load gives all members a new version of the lake at once, and waits for its graph.
func (f *fleet) load(ctx context.Context, tables, version int) (*wire.Status, error) {
	if err := f.write(tables, version); err != nil {
		return nil, err
	}
	return f.build(ctx, tables)
}

func (f *fleet) write(tables, version int) error {
	for table := range tables {
		if err := f.lake.write(table, tables, version, version); err != nil {
			return err
		}
	}
	return nil
}

func (f *fleet) build(ctx context.Context, tables int) (*wire.Status, error) {
	var refreshes errgroup.Group
	for _, m := range f.members {
		refreshes.Go(func() error {
			_, err := m.Refresh(ctx, wire.RefreshRequest{Full: true})
			return err
		})
	}
	if err := refreshes.Wait(); err != nil {
		return nil, err
	}
	status, err := f.settle(ctx)
	if err == nil && status.Columns != tables*fleetColumns {
		err = fmt.Errorf("the graph has %d columns, not %d", status.Columns, tables*fleetColumns)
	}
	return status, err
}
