package imports

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// event is the part of an OpenLineage event that is read. A job's SQL is not, since it may hold values.
type event struct {
	Type string `json:"eventType"`
	Job  struct {
		dataset
		Facets struct {
			Ownership struct {
				Owners []struct{ Name string }
			}
		}
	}
	Inputs  []dataset
	Outputs []struct {
		dataset
		Facets struct {
			ColumnLineage struct {
				Fields map[string]struct{ InputFields []inputField }
				// Dataset lists what chooses the rows.
				Dataset []inputField
			}
		}
	}
	// Dataset is set in an event that is about no job.
	Dataset *dataset
}

type dataset struct{ Namespace, Name string }

type inputField struct {
	dataset
	Field           string
	Transformations []struct{ Type string }
}

func (f inputField) onlyChoosesRows() bool {
	return len(f.Transformations) > 0 && !slices.ContainsFunc(f.Transformations, func(t struct{ Type string }) bool { return t.Type != "INDIRECT" })
}

// readEvents takes one event, several in a row, or a list.
func readEvents(file []byte) (events []event, _ error) {
	decoder := json.NewDecoder(bytes.NewReader(file))
	if bytes.HasPrefix(bytes.TrimSpace(file), []byte("[")) {
		_, _ = decoder.Token() // the bracket
	}
	for decoder.More() {
		var next event
		if err := decoder.Decode(&next); err != nil {
			return nil, fmt.Errorf("event %d cannot be read as JSON", len(events)+1)
		}
		if next.Job.Name == "" && next.Dataset == nil {
			return nil, fmt.Errorf("event %d is no OpenLineage event: it names no job", len(events)+1)
		}
		events = append(events, next)
	}
	if events == nil {
		return nil, errors.New("the file holds no OpenLineage event")
	}
	return events, nil
}

// OpenLineage plans the lineage that some events report. A run that failed says nothing.
func (m *Importer) OpenLineage(file []byte) (Plan, error) {
	events, err := readEvents(file)
	if err != nil {
		return Plan{}, err
	}
	r, before, after := &reporter{m, map[dataset]catalog.TableID{}}, m.standingFlows(), map[string]flows{}
	for i := range events {
		if e := &events[i]; e.Job.Name != "" && e.Type != "FAIL" && e.Type != "ABORT" {
			by := "job " + e.Job.Namespace + "/" + e.Job.Name
			if after[by] == nil {
				after[by] = flows{}
				maps.Copy(after[by], before[by])
			}
			r.report(e, by, after[by])
		}
	}
	for _, by := range slices.Sorted(maps.Keys(after)) {
		m.replaceFlows(before[by], after[by])
	}
	return m.plan, nil
}

// reporter looks for each dataset once.
type reporter struct {
	*Importer
	found map[dataset]catalog.TableID
}

func (r *reporter) tableOf(d dataset) (catalog.TableID, bool) {
	table, asked := r.found[d]
	if !asked {
		var reason string
		if table, reason = r.table(d.Name, r.home); reason != "" {
			r.leaveOut(d.Name, reason)
		}
		r.found[d] = table
	}
	return table, table.Table != ""
}

// report changes a job's flows. The events of a run add up, so one may name only its inputs, or only its outputs.
func (r *reporter) report(e *event, by string, known flows) {
	reader := knowledge.Flow{Kind: knowledge.Job, By: by}
	reader.ID = catalog.TableID{Site: r.home.Site, Source: "job:" + e.Job.Namespace, Table: e.Job.Name}
	for _, input := range e.Inputs {
		if table, found := r.tableOf(input); found {
			reader.Uses = append(reader.Uses, table)
		}
	}
	var read []catalog.TableID
	for _, id := range sortedIDs(known) {
		read, reader.Owner = append(read, known[id].Uses...), cmp.Or(reader.Owner, known[id].Owner)
	}
	for i, owner := range e.Job.Facets.Ownership.Owners {
		if i == 0 {
			reader.Owner = owner.Name
		} else {
			reader.Owner += ", " + owner.Name
		}
	}
	if len(e.Inputs) == 0 {
		reader.Uses = read
	}
	reader.Opaque = reader.Uses
	tidy(&reader)
	made := 0
	for i := range e.Outputs {
		if flow, found := r.flowInto(e, i, reader); found {
			// An event without column lineage does not undo that of an earlier one.
			if earlier := known[flow.ID]; flow.Columns == nil && flow.Conditions == nil && slices.Equal(earlier.Uses, flow.Uses) {
				flow.Columns, flow.Conditions, flow.Opaque = earlier.Columns, earlier.Conditions, earlier.Opaque
			}
			known[flow.ID], made = flow, made+1
		}
	}
	isNew := func(id catalog.TableID) bool { return !slices.Contains(read, id) && known[id].By == "" }
	switch {
	case made > 0 && made == len(e.Outputs):
		delete(known, reader.ID)
	case len(reader.Uses) > 0 && (len(e.Outputs) > 0 || slices.ContainsFunc(reader.Uses, isNew)):
		known[reader.ID] = reader
	}
}

func (r *reporter) flowInto(e *event, output int, reader knowledge.Flow) (flow knowledge.Flow, found bool) {
	flow, facet := reader, e.Outputs[output].Facets.ColumnLineage
	if flow.ID, found = r.tableOf(e.Outputs[output].dataset); !found {
		return flow, false
	}
	flow.Kind, flow.Uses = knowledge.JobOutput, slices.Clone(reader.Uses)
	traced := map[catalog.TableID]bool{}
	add := func(to *[]catalog.ColumnID, field inputField) {
		table, _ := r.tableOf(field.dataset)
		if column, found := r.tables.Column(table, field.Field); found && !slices.Contains(*to, column) {
			*to, flow.Uses, traced[table] = append(*to, column), append(flow.Uses, table), true
		}
	}
	for _, field := range facet.Dataset {
		add(&flow.Conditions, field)
	}
	for _, name := range slices.Sorted(maps.Keys(facet.Fields)) {
		own, isColumn := r.tables.Column(flow.ID, name)
		column := knowledge.ViewColumn{Name: own.Column}
		for _, field := range facet.Fields[name].InputFields {
			if isColumn && !field.onlyChoosesRows() {
				add(&column.Origins, field)
			} else {
				add(&flow.Conditions, field)
			}
		}
		if isColumn {
			flow.Columns = append(flow.Columns, column)
		}
	}
	// Many producers list only where values come from. Any other column may then choose the rows.
	flow.Opaque = slices.DeleteFunc(slices.Clone(flow.Uses), func(id catalog.TableID) bool { return traced[id] && flow.Conditions != nil })
	tidy(&flow)
	return flow, len(flow.Uses) > 0
}
