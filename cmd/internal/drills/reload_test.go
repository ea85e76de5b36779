package drills

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestEditingTheConfigurationChangesSources(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "one", sample(t, "sales")).start()
	sales := p.ready(1).Tables
	save := func() { check(t, os.WriteFile(p.path("aurum.yaml"), must(json.Marshal(p.settings)), 0o600)) }
	warns := func(text string) func() bool {
		return func() bool {
			return slices.ContainsFunc(p.ready(1).Warnings, func(warning string) bool { return strings.Contains(warning, text) })
		}
	}
	support := settings{"name": "support", "path": sample(t, "support")}
	p.settings["sources"] = append(p.settings["sources"].([]settings), support)
	save()
	eventually(t, "the added source", func() bool { return p.ready(1).Tables > sales })
	both := p.ready(1).Tables

	support["pth"] = "typo"
	save()
	eventually(t, "a word on the broken edit", warns("sources[1].pth"))
	delete(support, "pth")
	p.settings["site"] = "two"
	save()
	eventually(t, "a word on the restart", warns("site needs a restart"))
	if p.ready(1).Tables != both {
		t.Fatal("a refused edit changed the tables")
	}

	p.settings["site"], p.settings["sources"] = "one", []settings{support}
	save()
	check(t, p.command.Process.Signal(syscall.SIGHUP))
	eventually(t, "the removed source to go", func() bool { return p.ready(1).Tables == both-sales && !warns("configuration")() })
}
