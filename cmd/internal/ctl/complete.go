package ctl

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// completionTimeout is how long Tab waits for the agent.
const completionTimeout = 2 * time.Second

// addCompletions teaches a command and those under it their flags' choices, and table names where the usage has one.
func (a *app) addCompletions(command *cobra.Command) {
	offerChoices := func(flag *pflag.Flag) {
		if c, ok := flag.Value.(choice); ok {
			offer(command, flag.Name, c.allowed...)
		}
	}
	command.Flags().VisitAll(offerChoices)
	command.PersistentFlags().VisitAll(offerChoices)
	usage := strings.Fields(command.Use)
	if len(usage) > 1 && command.ValidArgsFunction == nil && (strings.Contains(usage[1], "TABLE") || strings.Contains(usage[1], "TARGET")) {
		command.ValidArgsFunction = a.completeTable
	}
	for _, child := range command.Commands() {
		a.addCompletions(child)
	}
}

func offer(command *cobra.Command, flag string, words ...string) {
	// It fails only for a flag that has its completion already.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// completeTable asks the daemon. It offers nothing under --local, where each Tab would read the sources.
func (a *app) completeTable(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 && !strings.HasSuffix(command.Use, "TABLE...") || a.daemonless() {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	daemon, err := client.New(a.address, client.Options{Token: a.token, CACert: a.caCert})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
	defer cancel()
	tables, err := daemon.Tables(ctx)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return tableCompletions(tables, typed), cobra.ShellCompDirectiveNoFileComp
}

// tableCompletions gives, for each table, the shortest ending of its name that starts with typed and holds its short name.
func tableCompletions(tables *wire.Tables, typed string) (names []string) {
	for full, short := range tables.ShortNames {
		for start := strings.LastIndex(full, short); start >= 0; start-- {
			if ending := full[start:]; (start == 0 || full[start-1] == '/') && strings.HasPrefix(ending, typed) && !strings.ContainsFunc(ending, activeInShell) {
				names = append(names, ending)
				break
			}
		}
	}
	slices.Sort(names)
	return names
}

// activeInShell marks what a completion script could run, since other sites choose their tables' names.
func activeInShell(r rune) bool {
	return unicode.IsControl(r) || strings.ContainsRune("$`;|&<>()\\'\"", r)
}
