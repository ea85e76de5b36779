package daemon

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/cmd/internal/tokenflags"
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
	var request wire.TokenRequest
	create := &cobra.Command{
		Use: "create NAME", Short: "Print a new token, which cannot be shown again", Args: cobra.ExactArgs(1),
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, settings *config.Config, args []string) error {
			request.Name = args[0]
			var secret string
			holder, err := auth.Holder(request, settings)
			if err == nil {
				_, secret, err = store.Grant(holder)
			}
			f.record(command, audit.Grant(request), err)
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), secret)
			}
			return err
		}),
	}
	create.Flags().StringVar(&request.Role, "role", string(auth.Reader), "the token's `ROLE`: reader, curator or admin")
	tokenflags.Add(create.Flags(), &request)
	list := &cobra.Command{
		Use: "list", Short: "List the tokens, with their limits and last use", Args: cobra.NoArgs,
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, _ *config.Config, _ []string) error {
			tokens, err := store.List()
			if err != nil {
				return err
			}
			return render.Tokens(command.OutOrStdout(), api.TokenList(tokens))
		}),
	}
	revoke := &cobra.Command{
		Use: "revoke NAME", Short: "End a token's use at once", Args: cobra.ExactArgs(1),
		RunE: f.withTokens(func(command *cobra.Command, store *auth.Store, _ *config.Config, args []string) error {
			err := store.Revoke(args[0])
			f.record(command, args[0], err)
			return err
		}),
	}
	command.AddCommand(create, list, revoke)
	return command
}

// withTokens passes nil for the settings if only a data folder is given.
func (f *flags) withTokens(run func(*cobra.Command, *auth.Store, *config.Config, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		var settings *config.Config
		folder := f.dataDir
		if folder == "" {
			if f.config == "" {
				return errors.New("give --config FILE or --data-dir FOLDER")
			}
			var err error
			if settings, err = config.Load(f.config); err != nil {
				return err
			}
			folder = settings.DataDir
		}
		f.accepted, f.dataDir = true, folder
		if err := datadir.Ensure(folder); err != nil {
			return err
		}
		return run(command, auth.NewStore(folder), settings, args)
	}
}
