package api

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent/rowfile"
	"aurum/agent/wire"
)

type jsonObject = map[string]any

// openAPI takes a pointer since its own route is among those that it describes.
func openAPI(routes *[]route) func(context.Context) (jsonObject, error) {
	return func(context.Context) (jsonObject, error) { return describeAPI(*routes), nil }
}

// describeAPI makes the OpenAPI description of the routes.
func describeAPI(routes []route) jsonObject {
	types, paths := schemas{}, map[string]jsonObject{}
	for _, route := range routes {
		if paths[route.path] == nil {
			paths[route.path] = jsonObject{}
		}
		paths[route.path][strings.ToLower(route.method)] = operationOf(route, types)
	}
	latest := oneOf(wire.ReadHeader, "Wait until this agent has every acknowledged write. It needs a quorum.", wire.ReadLatest)
	latest.In = "header"
	return jsonObject{
		"openapi": "3.1.0",
		"info": jsonObject{
			"title": "Aurum", "version": "1",
			"description": "Find where data is, and how it joins. An answer says whether it is `complete` or `truncated`. " +
				"Only the agent's own user, on loopback, can do without a token. A session is sent like one.",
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

func operationOf(route route, types schemas) jsonObject {
	taken := []any{}
	for _, parameter := range route.parameters {
		taken = append(taken, parameter)
	}
	content := jsonContent(types.of(route.answer, false))
	if _, givesRows := route.answer.(rowListing); givesRows {
		for _, format := range rowfile.Formats {
			content[format.MediaType()] = jsonObject{}
		}
	}
	answer := jsonObject{"description": "The answer.", "content": content}
	operation := jsonObject{
		"operationId": operationID(route),
		"summary":     route.summary,
		"description": rulesOf(route),
		"parameters":  append(taken, jsonObject{"$ref": "#/components/parameters/Latest"}),
		"responses":   jsonObject{"200": answer, "default": jsonObject{"$ref": "#/components/responses/Failure"}},
	}
	if route.request != nil {
		operation["requestBody"] = jsonObject{"required": true, "content": jsonContent(types.of(route.request, true))}
	}
	return operation
}

func rulesOf(route route) string {
	rules := fmt.Sprintf("The least role is %s.", route.role)
	if route.strangers {
		rules = "It needs no token."
	}
	if route.needsSQL {
		rules += " It needs the permission sql."
	}
	if route.audited {
		rules += " It goes in the audit log."
	}
	if route.timeLimit > 0 {
		rules += fmt.Sprintf(" It may run for %.0f s.", route.timeLimit.Seconds())
	}
	if route.request != nil {
		rules += fmt.Sprintf(" The body may have %s.", sizeText(route.maxBodyBytes))
	}
	return rules
}

// operationID names GET /v1/other-files getOtherFiles.
func operationID(route route) string {
	id := strings.ToLower(route.method)
	for word := range strings.FieldsFuncSeq(strings.TrimPrefix(route.path, "/v1"), func(r rune) bool { return strings.ContainsRune("/-.", r) }) {
		id += strings.ToUpper(word[:1]) + word[1:]
	}
	return id
}

func jsonContent(schema *jsonschema.Schema) jsonObject {
	return jsonObject{"application/json": jsonObject{"schema": schema}}
}
