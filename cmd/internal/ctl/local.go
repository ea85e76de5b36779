package ctl

import (
	"context"
	"log/slog"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/cmd/internal/inprocess"
	"aurum/config"
)

// localSettings returns the settings of an agent that reaches no other site, and needs no token.
func (s *session) localSettings() (*config.Config, error) {
	if s.configFile == "" {
		settings, err := config.ForPaths(s.local)
		if err == nil {
			settings.AllowSQL()
		}
		return settings, err
	}
	settings, err := config.Load(s.configFile)
	if err != nil {
		return nil, err
	}
	s.refusesValueSearch = settings.Federation != nil && settings.Federation.RefuseValueSearch
	settings.Federation, settings.API, settings.Search = nil, config.API{Listen: config.DefaultAPIListen}, config.Search{}
	return settings, nil
}

// runLocal runs a command against an agent that lives only as long as it does.
func (s *session) runLocal(ctx context.Context, command func(context.Context, *session) error) error {
	settings, err := s.localSettings()
	if err != nil {
		return err
	}
	local, err := agent.Start(ctx, settings, agent.Options{Logger: slog.New(slog.DiscardHandler), Ephemeral: true})
	if err != nil {
		return err
	}
	transport := &inprocess.Transport{Handler: local.Handler()}
	defer func() {
		transport.Wait()
		if err := local.Close(); err != nil {
			s.warn("cannot clean up: " + err.Error())
		}
	}()
	if s.client, err = client.New("localhost", client.Options{Transport: transport}); err != nil {
		return err
	}
	if s.startsAtOnce {
		return command(ctx, s)
	}
	status, err := s.wait(ctx, client.WaitOptions{})
	if err != nil {
		return err
	}
	if status.Problems > 0 {
		tables, err := s.client.Tables(ctx)
		if err != nil {
			return err
		}
		s.warnOfProblems(tables.Problems)
	} else if status.Tables == 0 {
		s.warn("no tables were found")
	}
	return command(ctx, s)
}
