package ctl

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
	"aurum/config"
)

func initCommand(a *app) *cobra.Command {
	var file string
	command := &cobra.Command{
		Use:     "init [PATH...]",
		Short:   "Write a commented configuration for these files, folders and URLs",
		Long:    "Write a commented configuration for these files, folders and URLs, or for the current folder.\nIt never replaces a file, and leaves passwords to environment variables.",
		Example: "  aurumctl init ./exports shop.db postgres://aurum@db.example.org/ledger",
		RunE: func(_ *cobra.Command, paths []string) error {
			a.started = true
			if len(paths) == 0 {
				paths = []string{"."}
			}
			folder, err := filepath.Abs(filepath.Dir(file))
			if err != nil {
				return err
			}
			text, variables, err := config.Starter(folder, paths)
			if err != nil {
				return err
			}
			if err := writeNew(file, text); err != nil {
				return err
			}
			shown := render.EscapeLines(file)
			fmt.Fprintf(a.stdout, "Wrote %s.\n", shown)
			for _, variable := range variables {
				fmt.Fprintf(a.stdout, "A secret was left out: set %s to it, percent-encoded as in the URL.\n", variable)
			}
			_, err = fmt.Fprintf(a.stdout, "Check it:  aurumd --check --config %s\nRun it:    aurumd --config %[1]s\n", shown)
			return err
		},
	}
	command.Flags().StringVarP(&file, "output", "o", "aurum.yaml", "write this `FILE`")
	return command
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and was left as it is; name another file with --output", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
