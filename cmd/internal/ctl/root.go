// Package ctl is the aurumctl program. Each command is one file, and one line of newRoot or of its group. Most are a request.
package ctl

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"aurum/agent"
	"aurum/agent/client"
)

// Main runs aurumctl, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr, format: formatTable}
	root := newRoot(a)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteC()
	if err != nil && !a.started {
		err = usageError{err, command.CommandPath()}
	}
	return a.report(err)
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "aurumctl",
		Short: "Find where data is, and how it joins",
		Example: `  aurumctl --local ./exports edges --kind pkfk
  aurumctl join payments products --sql auto`,
		Version:       agent.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.address, "addr", "", "the agent's `URL` (default $AURUM_ADDR, else "+client.DefaultAddress+")")
	flags.StringArrayVar(&a.local, "local", nil, "profile this `PATH` and answer with no daemon; repeatable")
	flags.Var(oneOf(&a.format, formatTable, formatJSON, formatCSV), "format", "how to print results")
	flags.StringVar(&a.token, "token", "", "the API `TOKEN` (default $AURUM_TOKEN, which other users cannot see in the process list)")
	flags.StringVar(&a.caCert, "ca-cert", "", "trust the authorities in this PEM `FILE`, not the system's (default $AURUM_CA_CERT)")
	flags.DurationVar(&a.timeout, "timeout", 0, "give up after this long, 0 for never (default 2m; 1h for verify and rules; never for --local, edges, export, sql, view create, cache add, refresh, login and status --wait)")
	flags.BoolVar(&a.latest, "latest", false, "wait until the agent has every acknowledged note and decision; needs a quorum")
	root.MarkFlagsMutuallyExclusive("addr", "local")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		a.timeoutGiven = flags.Changed("timeout")
		if a.timeout < 0 {
			return errors.New("--timeout cannot be negative")
		}
		if a.configFile != "" && (a.address != "" || len(a.local) > 0) {
			return errors.New("give only one of --config, --local and --addr")
		}
		a.caCert = cmp.Or(a.caCert, os.Getenv("AURUM_CA_CERT"))
		a.address = cmp.Or(a.address, os.Getenv("AURUM_ADDR"))
		a.token = cmp.Or(a.token, os.Getenv("AURUM_TOKEN"))
		return nil
	}
	root.AddCommand(
		searchCommand(a),
		queryCommand(a),
		sqlCommand(a),
		shellCommand(a),
		mcpCommand(a),
		tablesCommand(a),
		topicsCommand(a),
		verifyCommand(a),
		describeCommand(a),
		historyCommand(a),
		changesCommand(a),
		lineageCommand(a),
		impactCommand(a),
		joinCommand(a),
		joinsCommand(a),
		edgesCommand(a),
		exportCommand(a),
		importCommand(a),
		viewCommand(a),
	)
	root.AddCommand(curationCommands(a)...)
	root.AddCommand(
		cacheCommand(a),
		statusCommand(a),
		refreshCommand(a),
		membersCommand(a),
		disclosureCommand(a),
		recoverCommand(a),
		backupCommand(a),
		restoreCommand(a),
		loginCommand(a),
		logoutCommand(a),
		tokenCommand(a),
		keygenCommand(a),
		initCommand(a),
	)
	a.addCompletions(root)
	return root
}
