package ctl

import (
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/config"
	"aurum/query/srql"
)

// The exit statuses.
const (
	exitComplete   = 0
	exitFailure    = 1
	exitUsage      = 2
	exitIncomplete = 3
)

// errIncomplete ends a command that has printed an answer with a gap, and has warned of it.
var errIncomplete = errors.New("the answer is incomplete")

// usageError is a fault in the command line.
type usageError struct {
	error
	command string
}

// report tells the user of a command's error, and returns the exit status.
func (a *app) report(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return exitComplete
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	case errors.Is(err, syscall.EPIPE) && !errors.Is(err, client.ErrUnreachable):
		return exitFailure // the reader has all that it wants
	}
	message, status := strings.TrimSpace(err.Error()), exitFailure
	if usage, ok := errors.AsType[usageError](err); ok {
		message, status = message+"\nSee '"+usage.command+" --help'.", exitUsage
	}
	if _, ok := errors.AsType[*config.Error](err); ok {
		status = exitUsage
	}
	if fault, ok := errors.AsType[*srql.Error](err); ok {
		message, status = message+lineOf(fault.Excerpt), exitUsage
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		message += lineOf(refusal.Excerpt)
		if refusal.Code == wire.CodeSRQL || refusal.Code == wire.CodeSQL || refusal.Code == wire.CodeBadRequest || refusal.Code == wire.CodeTooLarge {
			status = exitUsage
		}
	}
	if client.HasCode(err, wire.CodeUnauthorized) {
		message += "\nGive a token in $AURUM_TOKEN, or with --token. Where the site has sign-in, run 'aurumctl login'."
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		message += "\nName the agent's certificate, or its authority's, with --ca-cert."
	}
	if errors.Is(err, client.ErrUnreachable) {
		message += "\nStart one with 'aurumd PATH', name another with --addr, or do without one: --local PATH."
	}
	_, _ = fmt.Fprintln(a.stderr, "aurumctl:", render.EscapeLines(message))
	return status
}

func lineOf(text string) string {
	if text == "" {
		return ""
	}
	return "\n" + strings.TrimRight(text, "\n")
}
