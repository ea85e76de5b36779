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
	if len(args) > 0 || a.daemonless() {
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
	return tableCompletions(tables.Results, typed), cobra.ShellCompDirectiveNoFileComp
}

// tableCompletions gives, for each table, the shortest ending of its name that starts with typed and fits no other.
func tableCompletions(tables []wire.TableSummary, typed string) (names []string) {
	uses := map[string]int{}
	for _, table := range tables {
		for _, ending := range nameEndings(table.FullName()) {
			uses[strings.ToLower(ending)]++
		}
	}
	for _, table := range tables {
		for _, ending := range nameEndings(table.FullName()) {
			if strings.HasPrefix(ending, typed) && uses[strings.ToLower(ending)] == 1 && !strings.ContainsFunc(ending, activeInShell) {
				names = append(names, ending)
				break
			}
		}
	}
	slices.Sort(names)
	return names
}

func nameEndings(name string) (endings []string) {
	for i := len(name) - 1; i >= 0; i-- {
		if i == 0 || name[i-1] == '/' {
			endings = append(endings, name[i:])
		}
	}
	return endings
}

// activeInShell marks what a completion script could run, since other sites choose their tables' names.
func activeInShell(r rune) bool {
	return unicode.IsControl(r) || strings.ContainsRune("$`;|&<>()\\'\"", r)
}
