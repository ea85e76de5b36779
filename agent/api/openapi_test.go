package api

import (
	"encoding/json"
	"strings"
	"testing"

	"aurum/agent/wire"
)

func TestEachRouteHasAnIDAndAnAnswer(t *testing.T) {
	ids := map[string]bool{}
	for _, route := range routes(newStar(0).backend(), Options{}) {
		if ids[operationID(route)] || route.answer == nil {
			t.Errorf("%s repeats the id %s, or lacks withLayout", route.path, operationID(route))
		}
		ids[operationID(route)] = true
	}
}

func TestCommentsBecomeDescriptions(t *testing.T) {
	types := schemas{}
	types.of(wire.History{}, false)
	event := types["Event"]
	if !strings.Contains(event.Description, "one change") || !strings.Contains(event.Properties["kind"].Description, "first_seen") || event.Properties["column"].Description != "" {
		t.Errorf("got %+v", event)
	}
}

func TestSchemasFollowTheEncoder(t *testing.T) {
	type named struct {
		Name string `json:"name"`
	}
	type tree struct {
		named
		Size     *float64 `json:"size,omitempty"`
		Children []tree   `json:"children"`
	}
	types := schemas{}
	types.of(tree{}, true)
	got, err := json.Marshal(types)
	for _, want := range []string{
		`"name":{"type":"string"},"size":{"type":"number","format":"double"}`, `{"$ref":"#/components/schemas/Tree"}`,
		`"required":["name","children"]`, `"additionalProperties":false`,
	} {
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %s (%v)", got, want, err)
		}
	}
}
