package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent/wire"
)

// parameter declares a URL parameter, as OpenAPI's object of that name.
type parameter struct {
	Name        string            `json:"name"`
	In          string            `json:"in"`
	Description string            `json:"description"`
	Required    bool              `json:"required,omitempty"`
	Schema      jsonschema.Schema `json:"schema"`
}

func optional(name, jsonType, description string) parameter {
	return parameter{Name: name, In: "query", Description: description, Schema: jsonschema.Schema{Type: jsonType}}
}

func required(name, description string) parameter {
	p := optional(name, "string", description)
	p.Required = true
	return p
}

func oneOf(name, description string, choices ...string) parameter {
	p := optional(name, "string", description)
	p.Schema.Enum = asAny(choices)
	return p
}

func (p parameter) from(least float64) parameter {
	p.Schema.Minimum = &least
	return p
}

func (p parameter) between(least, most float64) parameter {
	p.Schema.Maximum = &most
	return p.from(least)
}

func (p parameter) byDefault(value int) parameter {
	p.Schema.Default = json.RawMessage(strconv.Itoa(value))
	return p
}

func (p parameter) repeatable() parameter {
	p.Schema = jsonschema.Schema{Type: "array", Items: new(p.Schema)}
	return p
}

// check says what the parameter must be, if the text is not that. A number must have a minimum.
func (p parameter) check(text string) (wanted string) {
	schema := p.Schema
	switch {
	case schema.Type == "boolean":
		if _, err := strconv.ParseBool(text); err != nil {
			return "true or false"
		}
	case schema.Type == "integer", schema.Type == "number":
		kind := "a number"
		number, err := strconv.ParseFloat(text, 64)
		if schema.Type == "integer" {
			kind = "a whole number"
			_, err = strconv.Atoi(text)
		}
		most := *cmp.Or(schema.Maximum, new(math.Inf(1)))
		if inRange := number >= *schema.Minimum && number <= most; err != nil || !inRange {
			return strings.Replace(fmt.Sprintf("%s from %v to %v", kind, *schema.Minimum, most), "to +Inf", "up", 1)
		}
	case schema.Enum != nil && !slices.Contains(schema.Enum, any(text)):
		return fmt.Sprint("one of ", schema.Enum)
	}
	return ""
}

// params are a URL's parameters, already checked against their declarations.
type params struct{ url.Values }

// Int is zero for a parameter that is absent.
func (p params) Int(name string) int {
	number, _ := strconv.Atoi(p.Get(name))
	return number
}

// Bool is false for a parameter that is absent.
func (p params) Bool(name string) bool {
	value, _ := strconv.ParseBool(p.Get(name))
	return value
}

// Float is nil for a parameter that is absent.
func (p params) Float(name string) *float64 {
	number, err := strconv.ParseFloat(p.Get(name), 64)
	if err != nil {
		return nil
	}
	return &number
}

// readParams refuses an unknown parameter, so that a misspelt filter does not pass for no filter. An empty one counts as absent.
func readParams(r *http.Request, declared []parameter) (params, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return params{}, refuse(wire.CodeBadRequest, "the URL's parameters cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.ContainsFunc(declared, func(p parameter) bool { return p.Name == name }) {
			return params{}, refuse(wire.CodeBadRequest, "%s has no parameter %q", r.URL.Path, name)
		}
	}
	for _, p := range declared {
		switch text := values.Get(p.Name); {
		case text != "":
			if wanted := p.check(text); wanted != "" {
				return params{}, refuse(wire.CodeBadRequest, "%s must be %s, not %q", p.Name, wanted, text)
			}
		case p.Required:
			return params{}, refuse(wire.CodeBadRequest, "name the %s", p.Name)
		case p.Schema.Default != nil:
			values.Set(p.Name, string(p.Schema.Default))
		}
	}
	return params{values}, nil
}
