package benchmark

import (
	"os"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/keyfit"
)

func keysCommand() *cobra.Command {
	var weights string
	var options keyfit.Options
	command := &cobra.Command{
		Use:   "keys FOLDER...",
		Short: "Fit the model of foreign keys, and measure it on databases that it has not seen",
		Long: `Fit the model of foreign keys, and measure it with each database left out in turn.

Each FOLDER holds databases. A database is a folder with its tables in tables/, and a foreign_keys.csv of five columns:
child table, child column, parent table, parent column, and a name that the parts of a composite key share.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, folders []string) error {
			options.Folders, options.Report, options.Progress = folders, command.OutOrStdout(), command.ErrOrStderr()
			model, err := keyfit.Run(command.Context(), options)
			if err != nil || weights == "" {
				return err
			}
			source, err := keyfit.Source(model)
			if err != nil {
				return err
			}
			return os.WriteFile(weights, source, 0o644)
		},
	}
	flags := command.Flags()
	flags.StringVar(&weights, "write", "", "write the weights as Go to this `FILE`; the agents' are in lshshard/join/weights.go")
	flags.StringArrayVar(&options.Keyless, "keyless", nil, "a `FOLDER` of unrelated tables, whose integers refer to nothing")
	flags.BoolVar(&options.Quick, "quick", false, "leave nothing out, and measure on what was fitted")
	flags.BoolVarP(&options.Verbose, "verbose", "v", false, "list the missed and the wrong keys")
	return command
}
