// Package scenarios tests the programs as users run them.
package scenarios

import (
	"errors"
	"flag"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"aurum/agent/auth/providertest"
	"aurum/cmd/internal/ctl"
	"aurum/cmd/internal/daemon"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and transcripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"aurumctl": func() { os.Exit(ctl.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
		"aurumd":   func() { os.Exit(daemon.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs testdata. In a script, $SAMPLE is the sample data, and $AURUM_ADDR a free loopback address.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			env.Setenv("AURUM_ADDR", listener.Addr().String())
			env.Setenv("SAMPLE", inProject(t, "examples/data"))
			env.Setenv("HOME", t.TempDir()) // for the local token, where the system needs one
			env.Setenv("GORACE", noRaceDelay)
			env.Values[providerKey{}] = new(*providertest.Provider)
			return listener.Close()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "empty": empty, "keep": keep, "certificate": certificate, "soon": soon,
			"provider": provider, "assistant": assistant, "keptsession": keptsession,
		},
	})
}

// exits STATUS PROGRAM ARGS... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// empty FOLDER asserts that nothing is in the folder.
func empty(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}
