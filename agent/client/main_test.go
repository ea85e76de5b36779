package client_test

import (
	"context"
	"log"
	"net/http/httptest"
	"testing"

	aurum "aurum/agent"
	"aurum/agent/client"
	"aurum/config"
)

// The examples ask a real agent over the sample data.
var (
	address string
	agent   *client.Client
)

func TestMain(m *testing.M) {
	if err := withSampleAgent(func() { m.Run() }); err != nil {
		log.Fatal(err)
	}
}

func withSampleAgent(run func()) error {
	settings, err := config.ForPaths([]string{"../../examples/data"})
	if err != nil {
		return err
	}
	running, err := aurum.Start(context.Background(), settings, aurum.Options{Ephemeral: true})
	if err != nil {
		return err
	}
	defer running.Close()
	server := httptest.NewServer(running.Handler())
	defer server.Close()
	address = server.URL
	if agent, err = client.New(address, client.Options{}); err != nil {
		return err
	}
	if _, err := agent.Wait(context.Background(), client.WaitOptions{}); err != nil {
		return err
	}
	run()
	return nil
}
