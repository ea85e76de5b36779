package ctl

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func readBrought(path string) (*wire.Upload, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	content, err := io.ReadAll(io.LimitReader(opened, wire.MaxFileBytes+1))
	if len(content) > wire.MaxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB: compress it, or bring a part of its rows", path, wire.MaxFileBytes>>20)
	}
	return &wire.Upload{Name: filepath.Base(path), Content: content}, err
}

func bring(a *app, file wire.Upload) func(*cobra.Command, []string) error {
	send := func(ctx context.Context, c *client.Client, _ []string) (*wire.Brought, error) {
		return c.Bring(ctx, file)
	}
	return request[wire.Brought]{send: send, table: render.Brought, csv: render.BroughtCSV}.on(a)
}
