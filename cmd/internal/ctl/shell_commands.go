package ctl

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"aurum/cmd/internal/render"
	"aurum/cmd/internal/shell"
	"aurum/query"
)

const shellHelp = `Type SRQL, such as schemaSearch("email"). Variables and functions last for the session.
An entry goes on inside brackets and after = or an operator. An empty line ends an indented function.

.help [PRIMITIVE]  this text, or what a primitive does
.tables            list the tables
.topics            list the tables in labelled groups
.describe TABLE    show a table's column profiles
.definitions       show the variables and functions
.forget            drop them all
.set FLAG [VALUE]  change a flag of the shell, such as format, view, why or expand
.quit              leave

`

func commandNames() (names []string) {
	for line := range strings.Lines(shellHelp) {
		if strings.HasPrefix(line, ".") {
			names = append(names, strings.Fields(line)[0])
		}
	}
	return names
}

// runCommand runs one of the shell's own commands.
func (p *prompt) runCommand(ctx context.Context, text string) error {
	name, argument, _ := strings.Cut(strings.TrimSpace(text), " ")
	argument = strings.TrimSpace(argument)
	switch strings.TrimPrefix(name, ".") {
	case "help":
		return p.help(strings.TrimRight(argument, "()"))
	case "tables":
		if err := p.learnNames(ctx); err != nil {
			return err
		}
		return runTables(ctx, p.session)
	case "topics":
		return topicsRequest(p.app).run(ctx, p.session)
	case "describe":
		return describeRequest().run(ctx, p.session, strings.Trim(argument, `"`))
	case "definitions":
		for _, definition := range p.memory.Definitions() {
			fmt.Fprintln(p.out, render.EscapeLines(definition))
		}
		return p.out.Flush()
	case "forget":
		p.memory = shell.Memory{}
		return nil
	case "set":
		return p.set(argument)
	case "quit", "exit":
		return io.EOF
	}
	return fmt.Errorf("unknown command %.40q; use one of %s", name, strings.Join(commandNames(), ", "))
}

func (p *prompt) help(name string) error {
	primitives := slices.DeleteFunc(query.Primitives(), func(primitive query.Primitive) bool {
		return name != "" && !strings.EqualFold(primitive.Name, name)
	})
	if len(primitives) == 0 {
		return fmt.Errorf("no primitive is named %.40q; .help lists them", name)
	}
	if name == "" {
		fmt.Fprint(p.out, shellHelp)
	}
	slices.SortFunc(primitives, func(a, b query.Primitive) int { return strings.Compare(a.Name, b.Name) })
	for _, primitive := range primitives {
		fmt.Fprintf(p.out, "%s\n    %s\n", primitive.Signature, primitive.Doc)
	}
	return p.out.Flush()
}

// set changes a flag. Without a value, a switch goes on and the view is again the result's own.
func (p *prompt) set(argument string) error {
	name, value, _ := strings.Cut(argument, " ")
	flag := p.command.LocalFlags().Lookup(name)
	if name == "format" {
		flag = p.command.Flags().Lookup(name)
	}
	switch value = strings.TrimSpace(value); {
	case flag == nil || name == "help":
		return fmt.Errorf("cannot set %.40q; see 'aurumctl shell --help' for the flags", name)
	case value == "" && name == "view":
		p.query.View = ""
		return nil
	case value == "":
		value = flag.NoOptDefVal
	}
	return p.command.Flags().Set(name, value)
}
