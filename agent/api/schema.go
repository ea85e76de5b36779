package api

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// schemas derives JSON schemas from Go types, and keeps each struct's under its name.
// jsonschema.For would not do: it has no references, so it refuses a type that holds itself, as a topic does.
type schemas map[string]*jsonschema.Schema

// anyOf, given as a route's answer, stands for any one of these values' types.
type anyOf []any

// of returns the schema of a value's type. A strict one refuses unknown fields, as the API does in a request.
func (s schemas) of(value any, strict bool) *jsonschema.Schema {
	choices, several := value.(anyOf)
	if !several {
		return s.ofType(reflect.TypeOf(value), strict)
	}
	schema := &jsonschema.Schema{}
	for _, choice := range choices {
		schema.AnyOf = append(schema.AnyOf, s.of(choice, strict))
	}
	return schema
}

func (s schemas) ofType(t reflect.Type, strict bool) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{}
	case reflect.TypeFor[[]byte]():
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	case reflect.TypeFor[edgeOrClass]():
		return s.of(anyOf{listedEdge{}, listedClass{}}, strict)
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return s.ofType(t.Elem(), strict)
	case kind == reflect.Struct:
		return s.ofStruct(t, strict)
	case kind == reflect.Slice, kind == reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: s.ofType(t.Elem(), strict)}
	case kind == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: s.ofType(t.Elem(), strict)}
	case kind == reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case kind == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Zero(t).CanFloat():
		return &jsonschema.Schema{Type: "number", Format: "double"}
	case reflect.Zero(t).CanInt(), reflect.Zero(t).CanUint():
		return &jsonschema.Schema{Type: "integer", Format: "int64"}
	}
	return &jsonschema.Schema{}
}

func (s schemas) ofStruct(t reflect.Type, strict bool) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	if strict {
		object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	if t.Name() == "" {
		s.addFields(object, t, strict)
		return object
	}
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	if s[name] == nil {
		object.Description = descriptions()[t.Name()]
		s[name] = object
		s.addFields(object, t, strict)
	}
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

func (s schemas) addFields(object *jsonschema.Schema, t reflect.Type, strict bool) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			s.addFields(object, field.Type, strict)
		}
		if name == "" || name == "-" {
			continue
		}
		schema := s.ofType(field.Type, strict)
		schema.Enum = asAny(choicesOf(t, name))
		schema.Description = descriptions()[t.Name()+"."+field.Name]
		object.Properties[name] = schema
		if slices.Contains(object.PropertyOrder, name) {
			continue
		}
		object.PropertyOrder = append(object.PropertyOrder, name)
		if !strings.Contains(options, "omit") {
			object.Required = append(object.Required, name)
		}
	}
}

// choicesOf lists the values of a field that has only a few.
func choicesOf(t reflect.Type, field string) []string {
	switch t.Name() + "." + field {
	case "Query.view":
		return []string{wire.ViewColumns, wire.ViewTables, wire.ViewPaths}
	case "Import.kind":
		return []string{wire.ImportDictionary, wire.ImportDBT, wire.ImportOpenLineage}
	case "Query.rank":
		return []string{wire.RankCertainty, wire.RankCoverage}
	case "Query.sql":
		return Dialects()
	case "TokenRequest.role":
		return []string{string(auth.Reader), string(auth.Curator), string(auth.Admin)}
	case "columnResults.view":
		return []string{wire.ViewColumns}
	case "tableResults.view":
		return []string{wire.ViewTables}
	case "pathResults.view":
		return []string{wire.ViewPaths}
	}
	return nil
}

func asAny(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

// These are the layouts of the answers that are not written from a struct of package wire.
type (
	columnResults results[wire.ScoredColumn]
	tableResults  results[wire.ScoredTable]
	pathResults   results[wire.Path]

	results[Item any] struct {
		wire.Answer
		View    string `json:"view"`
		Results []Item `json:"results"`
	}

	edgeOrClass struct{}
	listedEdge  struct {
		wire.Edge
		wire.StreamLabels
	}
	listedClass struct {
		wire.Class
		wire.StreamLabels
	}
	edgeListing struct {
		Results []edgeOrClass `json:"results"`
		wire.StreamEnd
	}

	rowListing struct {
		Columns []wire.SQLColumn `json:"columns"`
		Results [][]any          `json:"results"`
		wire.SQLEnd
	}
)
