package api_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/config"
)

type content struct {
	Content map[string]struct{ Schema json.RawMessage }
}

func (c content) key() string {
	return strings.ReplaceAll(string(c.Content["application/json"].Schema), "#", "")
}

// described is a real agent, with the description that it serves.
type described struct {
	t       *testing.T
	handler http.Handler
	schemas *jsonschema.Resolved
	unseen  map[string]bool // operations, and their parameters

	Paths map[string]map[string]struct {
		Parameters  []struct{ Name string }
		RequestBody content
		Responses   map[string]content
	}
	Components struct {
		Schemas   map[string]map[string]any
		Responses map[string]content
	}
}

func newDescribed(t *testing.T) *described {
	settings, err := config.ForPaths([]string{"../../examples/data"})
	if err != nil {
		t.Fatal(err)
	}
	settings.AllowSQL()
	settings.Sources[0].Cache = true
	running, err := agent.Start(t.Context(), settings, agent.Options{Ephemeral: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { running.Close() })
	d := &described{t: t, handler: running.Handler(), unseen: map[string]bool{}}
	server := httptest.NewServer(d.handler)
	defer server.Close()
	c, err := client.New(server.URL, client.Options{})
	if err == nil {
		_, err = c.Wait(t.Context(), client.WaitOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(d.send(http.MethodGet, "/v1/openapi.json", "").Body.Bytes(), d); err != nil {
		t.Fatal(err)
	}
	for _, schema := range d.Components.Schemas {
		schema["additionalProperties"] = false // so that a field that is not described fails
	}
	if err := d.resolve(); err != nil {
		t.Fatal(err)
	}
	for path, operations := range d.Paths {
		for method, operation := range operations {
			d.unseen[method+" "+path] = true
			for _, parameter := range operation.Parameters {
				name := method + " " + path + "?" + parameter.Name
				if d.unseen[name] {
					t.Errorf("%s is described twice", name)
				}
				if parameter.Name != "" {
					d.unseen[name] = true
				}
			}
		}
	}
	return d
}

func (d *described) send(method, target, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(d.t.Context(), method, "http://localhost"+target, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	d.handler.ServeHTTP(response, request)
	return response
}

// resolve makes one schema with a property for each body and answer, since resolving each apart is slow.
func (d *described) resolve() (err error) {
	all, properties := []content{d.Components.Responses["Failure"]}, map[string]json.RawMessage{}
	for _, operations := range d.Paths {
		for _, operation := range operations {
			all = append(all, operation.RequestBody, operation.Responses["200"])
		}
	}
	for _, one := range all {
		if schema := one.Content["application/json"].Schema; schema != nil {
			properties[one.key()] = schema
		}
	}
	whole, err := json.Marshal(map[string]any{"$defs": d.Components.Schemas, "properties": properties, "additionalProperties": false})
	if err != nil {
		return err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(whole), "#/components/schemas/", "#/$defs/")), &schema); err != nil {
		return err
	}
	d.schemas, err = schema.Resolve(nil)
	return err
}

func (d *described) validate(against content, text string) error {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	return d.schemas.Validate(map[string]any{against.key(): value})
}

// ask sends a GET, or a POST if there is a body. It holds the request and the answer to the description.
func (d *described) ask(status int, route, body string) (answer []byte) {
	d.t.Helper()
	if !strings.HasPrefix(route, "/") {
		route = "/v1/" + route
	}
	path, query, _ := strings.Cut(route, "?")
	method := "get"
	if body != "" {
		method = "post"
	}
	operation := d.Paths[path][method]
	delete(d.unseen, method+" "+path)
	given, _ := url.ParseQuery(query)
	for name := range given {
		delete(d.unseen, method+" "+path+"?"+name)
		if !slices.Contains(operation.Parameters, struct{ Name string }{name}) {
			d.t.Errorf("%s: the parameter %s is not described", route, name)
		}
	}
	if body != "" {
		if err := d.validate(operation.RequestBody, body); err != nil {
			d.t.Errorf("%s: the body: %v", route, err)
		}
	}
	response, expected := d.send(strings.ToUpper(method), route, body), operation.Responses["200"]
	if status != http.StatusOK {
		expected = d.Components.Responses["Failure"]
	}
	if response.Code != status {
		d.t.Errorf("%s %s: got %d %.300s", route, body, response.Code, response.Body)
	} else if err := d.validate(expected, response.Body.String()); err != nil {
		d.t.Errorf("%s %s: the answer: %.2000v", route, body, err)
	}
	return response.Body.Bytes()
}

func TestRealAnswersFitTheDescription(t *testing.T) {
	d := newDescribed(t)
	ok := func(route, body string) []byte { return d.ask(http.StatusOK, route, body) }
	join := `{"pairs":[{"from":"agents:name","to":"payroll:full_name"}],"reason":"one person"}`
	var linked struct{ Results []struct{ ID string } }
	if err := json.Unmarshal(ok("link", join), &linked); err != nil || len(linked.Results) != 1 {
		t.Fatal(linked, err)
	}
	decision := `{"id":"` + linked.Results[0].ID + `"}`
	d.ask(http.StatusConflict, "proposals/accept", decision)
	d.ask(http.StatusConflict, "proposals/reject", decision)
	if err := json.Unmarshal(ok("access/request", `{"tables":["payments","customers"],"needs":["products"],"reason":"an audit"}`), &linked); err != nil {
		t.Fatal(err)
	}
	for _, post := range [][2]string{
		{"access/answer", `{"id":"` + linked.Results[0].ID + `","state":"approved","text":"ask Ana"}`},
		{"decisions/undo", decision},
		{"unlink", `{"pairs":[{"from":"tickets:agent_id","to":"agents:agent_id"}]}`},
		{"notes/change", `{"target":"orders:status","text":"Set at dispatch","tags":["core"],"metadata":{"unit":"none"}}`},
		{"views/create", `{"name":"states","sql":"SELECT order_id, status FROM orders"}`},
		{"cache/add", `{"table":"products"}`},
		{"query", `{"query":"pkfkCandidate(\"orders\")","why":true,"how":true}`},
		{"query", `{"query":"unionable(\"customers\")","rank":"coverage"}`},
		{"query", `{"query":"path(\"payments\", \"products\", pkfkCandidate(), hops=4)","sql":"extracts"}`},
		{"query", `{"query":"viewSearch(\"email\", \"city\")","sql":"postgres"}`},
		{"query", `{"query":"schemaSearch(\"absent\")"}`},
		{"join", `{"tables":["payments","customers","products"],"hops":4,"limit":2,"why":true,"sql":"duckdb"}`},
		{"join", `{"tables":["orders","customers"],"run":true,"route":1}`},
		{"join/rows", `{"tables":["orders","customers"],"route":1,"route_id":""}`},
		{"search", `{"text":"status"}`},
		{"search", `{"text":"absent"}`},
		{"sql", `{"sql":"SELECT sku, list_price, NULL, x'00' FROM products LIMIT 2"}`},
		{"query/rows", `{"query":"viewSearch(\"email\", \"city\")"}`},
		{"verify", `{"table":"orders"}`},
		{"refresh", `{}`},
		{"import", `{"kind":"dictionary","rows":[{"table":"products","description":"For sale"},{"table":"absent"}],"source":"data","dry_run":true}`},
		{"/api/v1/lineage", `{"job":{"namespace":"n","name":"j"},"inputs":[{"name":"orders"}]}`},
		{"tokens", `{"name":"ana","role":"reader"}`},
	} {
		ok(post[0], post[1])
	}
	for _, route := range []string{
		"openapi.json", "status?members=1", "tables", "topics", "other-files", "describe?table=states", "describe?table=orders&assistant=true",
		"rules?table=orders&kept=false", "history?table=orders", "lineage?target=states&direction=upstream", "edges?kind=name&kind=pkfk&min=0.5&classes=true&labels=true",
		"joins?table=orders&guesses=true&offset=0&limit=2", "similar?table=customers", "copies?table=customers",
		"members", "proposals?doubtful=3", "decisions", "notes", "notes?target=orders:status&history=true", "notes?target=orders:customer_id&to=customers:id&source=false",
		"impact?target=orders", "changes?since=1h&offset=0&limit=1", "whereabouts?table=orders&column=status", "notes/stranded?table=orders",
		"dictionary?table=orders&source=data&site=local",
		"access?offset=0&limit=1", "views?name=states", "cache", "disclosure", "tokens",
		"primitives", "caller", "problems?offset=0&limit=1", "disclosure/columns?offset=0&limit=1", "review?proposals=0&decisions=0",
		"edges?table=orders&source=data&site=local", "nodes?offset=1&table=orders&source=data&site=local",
		"export?format=sql&dialect=postgres&min=0.5&table=orders&source=data&site=local",
		"overview", "browse?site=local&source=data&topic=&name=order&tag=&owner=&table_kind=original&family=&fold=true&offset=0&limit=2", "browse/topics?topic=&offset=0&limit=2",
	} {
		ok(route, "")
	}
	var backup struct{ File string }
	if err := json.Unmarshal(ok("backup", ""), &backup); err != nil {
		t.Fatal(err)
	}
	ok("restore", `{"file":"`+backup.File+`"}`)
	ok("tokens/revoke", `{"name":"ana"}`)
	ok("tokens", `{"name":"bo","role":"reader","sql_sources":["data"],"expires_in":"30d"}`)
	ok("sign-in", "")
	for route, body := range map[string]string{
		"sign-in/start": `{}`, "sign-in/finish": `{"ticket":"t","state":"s"}`, "sign-in/device": `{}`, "sign-in/poll": `{"ticket":"t"}`, "sign-out": `{}`,
	} {
		d.ask(http.StatusConflict, route, body)
	}
	d.ask(http.StatusNotFound, "sessions/end", `{"name":"ana"}`)
	ok("cache/drop", `{"table":"products"}`)
	ok("views/drop", `{"name":"states"}`)
	d.ask(http.StatusBadRequest, "query", `{"query":"schemaSerch(\"id\")"}`)
	d.ask(http.StatusBadRequest, "join", `{"tables":["payments","customers"],"hops":15}`)
	d.ask(http.StatusBadRequest, "join", `{"tables":["payments","customers"],"sql":"cobol"}`)
	d.ask(http.StatusNotFound, "join", `{"tables":["payments","orders:status"]}`)
	d.ask(http.StatusConflict, "members/remove", `{"site":"local"}`)
	d.ask(http.StatusOK, "bring", `{"name":"leads.csv","content":"Y3VzdG9tZXIKQy0xMDAxCkMtMTAwMgpDLTEwMDMK"}`)
	d.ask(http.StatusNotFound, "members/approve", `{"site":"nowhere"}`)
	d.ask(http.StatusNotFound, "notes/move", `{"from":"absent","to":"orders"}`)
	d.ask(http.StatusConflict, "recover", `{}`)
	d.ask(http.StatusConflict, "rules/keep", `{"table":"products","kind":"dependency","columns":["sku","list_price"]}`)
	d.ask(http.StatusNotFound, "rules/drop", `{"table":"products","kind":"dependency","columns":["sku","list_price"]}`)
	if len(d.unseen) > 0 {
		t.Errorf("described, but not tried: %v", slices.Sorted(maps.Keys(d.unseen)))
	}
	if d.validate(d.Paths["/v1/tables"]["get"].Responses["200"], string(ok("members", ""))) == nil {
		t.Error("one route's answer passes for another's")
	}
}
