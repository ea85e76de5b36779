package api

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

func TestEachRouteHasOneContract(t *testing.T) {
	left, ids := contracts(), map[string]bool{}
	for _, route := range (&server{}).routes() {
		name := route.method + " " + route.pattern
		terms, found := left[name]
		switch {
		case !found:
			t.Errorf("%s has no entry in contracts", name)
		case (terms.body != nil) != (route.method == http.MethodPost), terms.answer == nil:
			t.Errorf("%s needs an answer, and a body only if it is a POST", name)
		case ids[operationID(route)]:
			t.Errorf("%s repeats the id %s", name, operationID(route))
		}
		ids[operationID(route)] = true
		delete(left, name)
	}
	for name := range left {
		t.Errorf("%s is in contracts, but is no route", name)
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
