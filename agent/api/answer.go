package api

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"

	"aurum/agent/wire"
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

func answerOf(snapshot Snapshot, gaps []query.Gap) wire.Answer {
	for _, site := range snapshot.Awaited() {
		gaps = append(gaps, query.Gap{Site: site, Reason: "its tables are not in the graph yet"})
	}
	answer := wire.Answer{Snapshot: snapshot.Engine().Number(), Complete: len(gaps) == 0, Missing: []string{}}
	for _, gap := range gaps {
		answer.Missing = appendNew(answer.Missing, gap.Site)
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
