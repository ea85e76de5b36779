package scenarios

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"aurum/agent/auth/providertest"
)

// scriptPatience is how long a script waits for a condition.
const scriptPatience = time.Minute

// provider CERT KEY starts an OpenID Connect provider with TLS, at $ISSUER. It is down until "provider up".
// provider approve NAME ARGS... and provider deny ARGS... run aurumctl, and answer the code that it shows.
func provider(ts *testscript.TestScript, failing bool, args []string) {
	running := ts.Value(providerKey{}).(**providertest.Provider)
	switch args[0] {
	case "up":
		(*running).SetDown(false)
	case "approve":
		answerLogin(ts, failing, args[2:], func(code string) error { return (*running).Approve(code, args[1]) })
	case "deny":
		answerLogin(ts, failing, args[1:], (*running).Deny)
	default:
		pair, err := tls.LoadX509KeyPair(ts.MkAbs(args[0]), ts.MkAbs(args[1]))
		ts.Check(err)
		*running, err = providertest.Start(providertest.Options{Certificate: &pair, People: map[string][]string{"ana": {"stewards"}, "eve": {"visitors"}}})
		ts.Check(err)
		(*running).SetDown(true)
		ts.Defer(func() { (*running).Close() })
		ts.Setenv("ISSUER", (*running).Issuer)
		ts.Setenv("CLIENT_SECRET", providertest.ClientSecret)
	}
}

type providerKey struct{}

var shownCode = regexp.MustCompile(`confirm the code (\S+)\n`)

// codeWatcher passes on what aurumctl prints, and answers the code in it.
type codeWatcher struct {
	said   strings.Builder
	answer func(code string) error
}

func (w *codeWatcher) Write(text []byte) (int, error) {
	w.said.Write(text)
	if found := shownCode.FindStringSubmatch(w.said.String()); found != nil && w.answer != nil {
		defer func() { w.answer = nil }()
		return len(text), w.answer(found[1])
	}
	return len(text), nil
}

func answerLogin(ts *testscript.TestScript, failing bool, args []string, answer func(code string) error) {
	program, watcher := scriptCtl(ts, args...), &codeWatcher{answer: answer}
	program.Stdout, program.Stderr = ts.Stdout(), watcher
	err := program.Run()
	fmt.Fprint(ts.Stderr(), watcher.said.String())
	if (err != nil) != failing {
		ts.Fatalf("aurumctl ended with %v", err)
	}
}

func scriptCtl(ts *testscript.TestScript, args ...string) *exec.Cmd {
	program := exec.Command("aurumctl", args...)
	program.Dir, program.Env = ts.MkAbs("."), os.Environ()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "AURUM_ADDR", "AURUM_CA_CERT", "AURUM_TOKEN", "GORACE"} {
		program.Env = append(program.Env, name+"="+ts.Getenv(name))
	}
	return program
}

// assistant TABLE prints what `aurumctl mcp` says of a table.
func assistant(ts *testscript.TestScript, _ bool, args []string) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(context.Background(), &sdk.CommandTransport{Command: scriptCtl(ts, "mcp")}, nil)
	ts.Check(err)
	defer session.Close()
	result, err := session.CallTool(context.Background(), &sdk.CallToolParams{Name: "describe", Arguments: map[string]any{"table": args[0]}})
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), result.Content[0].(*sdk.TextContent).Text)
}

// keptsession VARIABLE asserts that one session is kept, for its owner only, and puts its secret in the variable.
func keptsession(ts *testscript.TestScript, _ bool, args []string) {
	var files []string
	ts.Check(filepath.WalkDir(ts.Getenv("HOME"), func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(filepath.Dir(path)) == "sessions" {
			files = append(files, path)
		}
		return err
	}))
	if len(files) != 1 {
		ts.Fatalf("the kept sessions are %q", files)
	}
	info, err := os.Stat(files[0])
	ts.Check(err)
	if runtime.GOOS != "windows" && info.Mode() != 0o600 {
		ts.Fatalf("the file has the mode %v", info.Mode())
	}
	ts.Setenv(args[0], ts.ReadFile(files[0]))
}

// soon PROGRAM ARGS... runs a program until it succeeds or, after !, until it fails.
func soon(ts *testscript.TestScript, failing bool, args []string) {
	for deadline, ticks := time.Now().Add(scriptPatience), time.Tick(100*time.Millisecond); ; <-ticks {
		if err := ts.Exec(args[0], args[1:]...); (err != nil) == failing {
			return
		} else if time.Now().After(deadline) {
			ts.Fatalf("it still ends with %v", err)
		}
	}
}
