package daemon

import (
	"errors"
	"fmt"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/wire"
)

// record enters a change of tokens in the audit log, under the system's name for the user.
func (f *flags) record(command *cobra.Command, subject string, err error) {
	event := audit.Event{Who: fmt.Sprint("uid ", os.Getuid()), From: "command line", Action: command.CommandPath(), Subject: subject}
	if account, err := user.Current(); err == nil && account.Username != "" {
		event.Who = account.Username
	}
	switch {
	case err == nil:
		event.Outcome = audit.Done
	case errors.Is(err, auth.ErrInvalid):
		event.Outcome = wire.CodeBadRequest
	case errors.Is(err, auth.ErrNameTaken):
		event.Outcome = wire.CodeRefused
	case errors.Is(err, auth.ErrNoSuchName):
		event.Outcome = wire.CodeName
	default:
		event.Outcome = wire.CodeInternal
	}
	if err := audit.New(f.dataDir).Record(event); err != nil {
		command.PrintErrln("aurumd: cannot write the audit log:", err)
	}
}
