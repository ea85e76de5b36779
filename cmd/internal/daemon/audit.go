package daemon

import (
	"errors"
	"fmt"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"aurum/agent/audit"
	"aurum/agent/wire"
)

// record enters a change of tokens in the audit log, under the system's name for the user.
func (f *flags) record(command *cobra.Command, subject string, err error) {
	event := audit.Event{Who: fmt.Sprint("uid ", os.Getuid()), From: "command line", Action: command.CommandPath(), Subject: subject, Outcome: audit.Done}
	if account, err := user.Current(); err == nil && account.Username != "" {
		event.Who = account.Username
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		event.Outcome = refusal.Code
	} else if err != nil {
		event.Outcome = wire.CodeInternal
	}
	if err := audit.New(f.dataDir).Record(event); err != nil {
		command.PrintErrln("aurumd: cannot write the audit log:", err)
	}
}
