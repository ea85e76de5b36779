package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

func (b backend) Views(ctx context.Context, name string) (*wire.Views, error) {
	all := b.ownViews(auth.From(ctx))
	for _, saved := range b.Knowledge().Views().All() {
		if saved.ID.Site != b.config.Site {
			all = append(all, listedView(&saved.ViewRecord, saved.Entry.Author, saved.Entry.Time))
		}
	}
	slices.SortFunc(all, func(a, b wire.View) int {
		return catalog.CompareTables(catalog.TableID(a.Table), catalog.TableID(b.Table))
	})
	if name == "" {
		return &wire.Views{Answer: wire.Done(), Results: all}, nil
	}
	all = slices.DeleteFunc(all, func(view wire.View) bool {
		return !strings.HasSuffix(strings.ToLower("/"+catalog.TableID(view.Table).String()), strings.ToLower("/"+name))
	})
	if own := slices.IndexFunc(all, func(view wire.View) bool { return view.Site == b.config.Site }); own >= 0 {
		all = all[own : own+1]
	}
	switch len(all) {
	case 0:
		return nil, &wire.Error{Code: wire.CodeName, Message: fmt.Sprintf("unknown view %q", name), Suggestion: "see aurumctl view list"}
	case 1:
		return &wire.Views{Answer: wire.Done(), Results: all}, nil
	}
	return nil, &wire.Error{Code: wire.CodeName, Message: fmt.Sprintf("%d sites have a view %q", len(all), name), Suggestion: "name it in full, such as " + catalog.TableID(all[0].Table).String()}
}

// ownViews lists this site's views under the catalog's names. Only those who may read a view's rows see its SQL text,
// or a view that is withheld whole.
func (a *Agent) ownViews(caller auth.Caller) []wire.View {
	set, policy := a.site.Views()
	all := []wire.View{}
	for _, view := range set.Views {
		id, record := view.TableID(a.config.Site), set.RecordUnder(view, policy)
		readsRows := caller.MayRead(set.Sources(view)...)
		if record == nil {
			if !readsRows && !view.Frozen {
				continue
			}
			record = &knowledge.ViewRecord{ID: id}
		}
		listed := listedView(record, view.Author, view.Time)
		if listed.State, listed.Reason = wire.ViewOK, view.Broken; view.Broken != "" {
			listed.State = wire.ViewBroken
		}
		if readsRows {
			listed.SQL = view.SQL
		}
		for _, decision := range set.Decide(id, policy) {
			if at := slices.IndexFunc(listed.Columns, func(c wire.ViewColumn) bool { return c.Name == decision.SharedAs }); at >= 0 {
				listed.Columns[at].Share = string(decision.Effective())
			}
		}
		all = append(all, listed)
	}
	return all
}

func listedView(record *knowledge.ViewRecord, author string, made int64) wire.View {
	named := func(ids []catalog.ColumnID) []wire.Column {
		columns := []wire.Column{}
		for _, id := range ids {
			columns = append(columns, wire.Column{Site: id.Site, Source: id.Source, Table: id.Table, Column: id.Column})
		}
		return columns
	}
	view := wire.View{
		Table: wire.Table(record.ID), Author: author, Time: time.UnixMilli(made).UTC(), State: wire.ViewElsewhere,
		Columns: []wire.ViewColumn{}, Conditions: named(record.Conditions), Uses: []wire.Table{},
	}
	for _, column := range record.Columns {
		view.Columns = append(view.Columns, wire.ViewColumn{Name: column.Name, Origins: named(column.Origins)})
	}
	for _, id := range record.Uses {
		view.Uses = append(view.Uses, wire.Table(id))
	}
	return view
}
