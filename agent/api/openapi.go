package api

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent/wire"
)

type jsonObject = map[string]any

func (s *server) openAPI(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	return writeJSON(w, describeAPI(s.routes(), contracts()))
}

// describeAPI makes the OpenAPI description of the routes.
func describeAPI(routes []route, known map[string]contract) jsonObject {
	types, paths := schemas{}, map[string]jsonObject{}
	for _, route := range routes {
		if paths[route.pattern] == nil {
			paths[route.pattern] = jsonObject{}
		}
		paths[route.pattern][strings.ToLower(route.method)] = operationOf(route, known[route.method+" "+route.pattern], types)
	}
	latest := oneOf(wire.ReadHeader, "Wait until this agent has every acknowledged write. It needs a quorum.", wire.ReadLatest)
	latest.In = "header"
	return jsonObject{
		"openapi": "3.1.0",
		"info": jsonObject{
			"title": "Aurum", "version": "1",
			"description": "Find where data is, and how it joins. An answer says whether it is `complete` or `truncated`. " +
				"A token is needed unless the agent listens on loopback and does not require one.",
		},
		"servers":  []jsonObject{{"url": "/"}},
		"security": []jsonObject{{"token": []string{}}, {}},
		"paths":    paths,
		"components": jsonObject{
			"schemas":         types,
			"parameters":      jsonObject{"Latest": latest},
			"responses":       jsonObject{"Failure": jsonObject{"description": "Why there is no answer.", "content": jsonContent(types.of(wire.Failure{}, false))}},
			"securitySchemes": jsonObject{"token": jsonObject{"type": "http", "scheme": "bearer"}},
		},
	}
}

func operationOf(route route, terms contract, types schemas) jsonObject {
	taken := []any{}
	for _, parameter := range terms.parameters {
		taken = append(taken, parameter)
	}
	answer := jsonObject{"description": "The answer."}
	if terms.answer != nil {
		answer["content"] = jsonContent(types.of(terms.answer, false))
	}
	operation := jsonObject{
		"operationId": operationID(route),
		"summary":     route.summary,
		"description": fmt.Sprintf("The least role is %s.", route.least),
		"parameters":  append(taken, jsonObject{"$ref": "#/components/parameters/Latest"}),
		"responses":   jsonObject{"200": answer, "default": jsonObject{"$ref": "#/components/responses/Failure"}},
	}
	if terms.body != nil {
		operation["requestBody"] = jsonObject{"required": true, "content": jsonContent(types.of(terms.body, true))}
	}
	return operation
}

// operationID names GET /v1/other-files getOtherFiles.
func operationID(route route) string {
	id := strings.ToLower(route.method)
	for word := range strings.FieldsFuncSeq(strings.TrimPrefix(route.pattern, "/v1"), func(r rune) bool { return strings.ContainsRune("/-.", r) }) {
		id += strings.ToUpper(word[:1]) + word[1:]
	}
	return id
}

func jsonContent(schema *jsonschema.Schema) jsonObject {
	return jsonObject{"application/json": jsonObject{"schema": schema}}
}

// parameter is OpenAPI's object of that name.
type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description"`
	Required    bool               `json:"required,omitempty"`
	Schema      *jsonschema.Schema `json:"schema"`
}

func optional(name, jsonType, description string) parameter {
	return parameter{Name: name, In: "query", Description: description, Schema: &jsonschema.Schema{Type: jsonType}}
}

func needed(name, description string) parameter {
	p := optional(name, "string", description)
	p.Required = true
	return p
}

func oneOf(name, description string, choices ...string) parameter {
	p := optional(name, "string", description)
	p.Schema.Enum = asAny(choices)
	return p
}

func (p parameter) between(least, most float64) parameter {
	p.Schema.Minimum, p.Schema.Maximum = &least, &most
	return p
}

func (p parameter) from(least float64) parameter {
	p.Schema.Minimum = &least
	return p
}

func (p parameter) repeatable() parameter {
	p.Schema = &jsonschema.Schema{Type: "array", Items: p.Schema}
	return p
}
