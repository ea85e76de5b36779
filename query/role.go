package query

import (
	"strings"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// Role is what a table is to the others: its Kind, the table that it is made Of, if any, and a curator's Verdict.
type Role struct {
	Kind, Verdict string
	Of            *catalog.TableID
	// Text says that in words. It is empty for an original without a verdict.
	Text string
}

// RoleOf says what a table is to the others.
func (e *Engine) RoleOf(id catalog.TableID) (found Role) {
	table, known := e.Catalog().FindTable(id)
	if !known {
		return found
	}
	kind := e.built.Roles.Kind(table)
	if found.Kind, found.Verdict = string(kind), string(e.VerdictOn(id)); kind != role.Original {
		found.Text = found.Kind
	}
	if origin, made := e.built.Roles.MadeFrom(table); made {
		found.Of = &e.Catalog().Tables[origin].ID
		short, _ := e.Names().Short(*found.Of)
		found.Text += " of " + short
	}
	if view := e.Views().Of(id); view != nil && view.Kind.InDatabase() {
		if found.Text = string(view.Kind) + ", " + found.Text; !e.built.Roles.Derived(table) {
			found.Kind, found.Text = string(knowledge.DatabaseView), string(view.Kind)
		}
	}
	found.Text = strings.Trim(found.Verdict+", "+found.Text, ", ")
	return found
}
