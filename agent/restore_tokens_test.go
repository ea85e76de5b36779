package agent_test

import (
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func TestRestoreLeavesOutARevokedTokenAndSaysSo(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), startAlone(t, "lone", memnet.New(0).Host(1))
	token := must(s.CreateToken(ctx, wire.TokenRequest{Name: "leaver", Role: "admin"}))
	file := must(s.Backup(ctx)).File
	must(s.RevokeToken(ctx, "leaver"))
	if done := must(s.Restore(ctx, wire.Restoration{File: file})); !strings.Contains(strings.Join(done.Warnings, ""), `"leaver" was not restored`) {
		t.Errorf("the warnings are %q", done.Warnings)
	}
	leaver := must(client.New("", client.Options{Token: token.Secret, Transport: handlerTransport{s.agent.Handler()}}))
	if _, err := leaver.Members(ctx); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("the revoked token gave %v", err)
	}
}
