package api

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"slices"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

func writeJSON(to io.Writer, object any) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	_, _ = to.Write(append(body, '\n')) // fails only when nobody is left to tell
	return nil
}

// fillLists keeps the lists at the top of an answer from being null in JSON. It takes a pointer.
func fillLists(answer any) {
	object := reflect.ValueOf(answer)
	for object.Kind() == reflect.Pointer {
		object = object.Elem()
	}
	if object.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(object.Type()) {
		if list := object.FieldByIndex(field.Index); list.Kind() == reflect.Slice && list.IsNil() && list.CanSet() {
			list.Set(reflect.MakeSlice(field.Type, 0, 0))
		}
	}
}

// addShortNames gives an answer the short name of every table that it mentions, so that no handler has to.
func addShortNames(ctx context.Context, snapshots Snapshots, answer any) {
	if envelope, isAnswer := answer.(enveloped); isAnswer && envelope.Envelope().ShortNames == nil {
		if tables := mentionedTables(answer); len(tables) > 0 {
			_ = snapshots.Read(ctx, func(snapshot Snapshot) error { // without a snapshot, clients show full names
				envelope.Envelope().ShortNames = shortNames(snapshot, tables)
				return nil
			})
		}
	}
}

type enveloped interface{ Envelope() *wire.Answer }

func mentionedTables(answer any) []catalog.TableID {
	tables := map[catalog.TableID]bool{}
	findTables(reflect.ValueOf(answer), tables)
	return slices.Collect(maps.Keys(tables))
}

func shortNames(snapshot Snapshot, tables []catalog.TableID) map[string]string {
	names := map[string]string{}
	for _, table := range tables {
		if short, found := snapshot.Engine().Names().Short(table); found {
			names[table.String()] = short
		}
	}
	return names
}

func findTables(v reflect.Value, tables map[catalog.TableID]bool) {
	switch {
	case !v.IsValid() || !v.CanInterface():
	case v.Type() == reflect.TypeFor[wire.Table](), v.Type() == reflect.TypeFor[wire.Column](), v.Type() == reflect.TypeFor[wire.Place]():
		tables[catalog.TableID{Site: v.Field(0).String(), Source: v.Field(1).String(), Table: v.Field(2).String()}] = true
	case v.Kind() == reflect.Pointer:
		findTables(v.Elem(), tables)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			findTables(v.Field(i), tables)
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			findTables(v.Index(i), tables)
		}
	}
}

func answerOf(snapshot Snapshot, gaps []query.Gap) wire.Answer {
	gaps = slices.Concat(gaps, snapshot.Gaps())
	answer := wire.Answer{Snapshot: snapshot.Engine().Number(), Complete: true, Missing: []string{}}
	for _, gap := range gaps {
		if !gap.Withheld {
			answer.Complete, answer.Missing = false, appendNew(answer.Missing, gap.Site)
		}
		answer.Warnings = appendNew(answer.Warnings, gap.Site+": "+gap.Reason)
	}
	return answer
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[Item any](list []Item) []Item {
	if list == nil {
		return []Item{}
	}
	return list
}

// appendNew appends a text that is neither empty nor in the list.
func appendNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
