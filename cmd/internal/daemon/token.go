package daemon

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/cmd/internal/render"
	"aurum/config"
	"aurum/config/datadir"
)

func tokenCommand(f *flags) *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke API tokens, whether or not the agent runs",
		Long: `Create, list and revoke the API tokens in a site's data folder. A running agent sees a change at once.
Run it as the user that the agent runs as.`,
		Example: "  aurumd token create ana --role admin --config aurum.yaml",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var role string
	var sql bool
	create := &cobra.Command{
		Use: "create NAME", Short: "Print a new token, which cannot be shown again", Args: cobra.ExactArgs(1),
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, args []string) error {
			_, secret, err := store.Grant(auth.Caller{Name: args[0], Role: auth.Role(role), SQL: sql})
			f.record(command, audit.Grant(args[0], role, sql), err)
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), secret)
			}
			return err
		}),
	}
	create.Flags().StringVar(&role, "role", string(auth.Reader), "the token's `ROLE`: reader, curator or admin")
	create.Flags().BoolVar(&sql, "sql", false, "let the token read rows with SQL, which no role does")
	list := &cobra.Command{
		Use: "list", Short: "List the tokens' names and roles", Args: cobra.NoArgs,
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, _ []string) error {
			tokens, err := store.List()
			if err != nil {
				return err
			}
			return render.Tokens(command.OutOrStdout(), api.TokenList(tokens))
		}),
	}
	revoke := &cobra.Command{
		Use: "revoke NAME", Short: "End a token's use at once", Args: cobra.ExactArgs(1),
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, args []string) error {
			err := store.Revoke(args[0])
			f.record(command, args[0], err)
			return err
		}),
	}
	command.AddCommand(create, list, revoke)
	return command
}

func (f *flags) withTokens(run func(*cobra.Command, *auth.Store, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		folder := f.dataDir
		if folder == "" {
			if f.config == "" {
				return errors.New("give --config FILE or --data-dir FOLDER")
			}
			settings, err := config.Load(f.config)
			if err != nil {
				return err
			}
			folder = settings.DataDir
		}
		f.accepted, f.dataDir = true, folder
		if err := datadir.Ensure(folder); err != nil {
			return err
		}
		return run(command, auth.NewStore(folder), args)
	}
}
