package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"time"

	"aurum/agent"
	"aurum/agent/auth/providertest"
	"aurum/agent/client"
	"aurum/config"
)

// sessionTarget is the most that a session's check may add to a request, as a share of its time.
const sessionRequests, sessionTarget = 20_000, 0.1

func sessionWorkloads() []Workload {
	return []Workload{{Name: "session", Summary: "the cheapest request with a person's session, beside the same with no check", run: raceSession}}
}

func raceSession(ctx context.Context, env Env) ([]Figure, error) {
	provider, err := providertest.Start(providertest.Options{People: map[string][]string{"ana": {"staff"}}})
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	settings := &config.Config{Site: "bench", DataDir: filepath.Join(env.Dir, "data")}
	settings.API = config.API{Listen: config.DefaultAPIListen, SignIn: provider.Settings(config.Group{Name: "staff", Role: "reader"})}
	running, err := agent.Start(ctx, settings, agent.Options{})
	if err != nil {
		return nil, err
	}
	defer running.Close()
	// Unlike a daemon, this handler lets in a caller without a token with no check at all.
	server := httptest.NewServer(running.Handler())
	defer server.Close()
	unchecked, err := client.New(server.URL, client.Options{Transport: http.DefaultTransport})
	if err != nil {
		return nil, err
	}
	var refused error
	session, err := unchecked.SignIn(ctx, func(_, code string) { refused = provider.Approve(code, "ana") })
	if err := errors.Join(err, refused); err != nil {
		return nil, err
	}
	person, err := client.New(server.URL, client.Options{Transport: http.DefaultTransport, Token: session.Secret})
	if err != nil {
		return nil, err
	}
	// The person's answer is the longer one, which counts against the check.
	medians, err := medianCalls(ctx, env.scaled(sessionRequests), unchecked, person)
	if err != nil {
		return nil, err
	}
	without, with := medians[0].Seconds()*1e6, medians[1].Seconds()*1e6
	added := with/without - 1
	return []Figure{{
		Work:   "Checking a session, in the cheapest request",
		Result: fmt.Sprintf("%+.1f%% (%.0f µs against %.0f µs with no check)", 100*added, with, without),
		Target: fmt.Sprintf("at most +%.0f%%", 100*sessionTarget),
		Holds:  added <= sessionTarget,
		Values: map[string]float64{"added": added, "session_us": with, "unchecked_us": without},
	}}, nil
}

// medianCalls has the clients ask in turn, so that a noisy spell falls on all of them.
func medianCalls(ctx context.Context, count int, clients ...*client.Client) (medians []time.Duration, err error) {
	times := make([][]time.Duration, len(clients))
	for range count {
		for i, c := range clients {
			began := time.Now()
			if _, err := c.Caller(ctx); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	for _, taken := range times {
		slices.Sort(taken)
		medians = append(medians, taken[len(taken)/2])
	}
	return medians, nil
}
