package imports

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// manifest is the part of dbt's manifest.json that is read.
type manifest struct {
	Metadata struct {
		Schema  string `json:"dbt_schema_version"`
		Project string `json:"project_name"`
		ID      string `json:"project_id"`
	} `json:"metadata"`
	Nodes     map[string]*node `json:"nodes"`
	Sources   map[string]*node `json:"sources"`
	Exposures map[string]*node `json:"exposures"`
	Groups    map[string]*node `json:"groups"`
}

// labels are what dbt lets a team say of anything, beside its description.
type labels struct {
	Tags stringOrList   `json:"tags"`
	Meta map[string]any `json:"meta"`
}

type described struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	labels
	Config struct {
		labels
		Materialized string `json:"materialized"`
		Severity     string `json:"severity"`
		Where        string `json:"where"`
	} `json:"config"`
}

// node is a model, a seed, a snapshot, a source, a test, an exposure or a group.
type node struct {
	described
	Type       string               `json:"resource_type"`
	Database   string               `json:"database"`
	Schema     string               `json:"schema"`
	Alias      string               `json:"alias"`
	Identifier string               `json:"identifier"`
	SourceName string               `json:"source_name"`
	SourceMeta map[string]any       `json:"source_meta"`
	Columns    map[string]described `json:"columns"`
	Group      string               `json:"group"`
	Owner      any                  `json:"owner"`
	Code       string               `json:"compiled_code"`
	DependsOn  struct {
		Nodes []string `json:"nodes"`
	} `json:"depends_on"`
	Attached string `json:"attached_node"`
	Test     struct {
		Name      string         `json:"name"`
		Arguments map[string]any `json:"kwargs"`
	} `json:"test_metadata"`
}

type stringOrList []string

func (s *stringOrList) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(s))
}

func readManifest(file []byte) (*manifest, error) {
	read := &manifest{}
	err := json.Unmarshal(file, read)
	switch _, malformed := errors.AsType[*json.SyntaxError](err); {
	case malformed:
		return nil, fmt.Errorf("the file is not JSON: %s; give target/manifest.json, which dbt compile writes", whereWrong(file, err))
	case !strings.Contains(read.Metadata.Schema, "/manifest/"):
		return nil, errors.New("the file is no dbt manifest: give target/manifest.json, which dbt compile writes")
	case err != nil:
		return nil, fmt.Errorf("the manifest cannot be read: %s", whereWrong(file, err))
	}
	if read.Nodes == nil {
		read.Nodes = map[string]*node{}
	}
	maps.Copy(read.Nodes, read.Sources)
	maps.Copy(read.Nodes, read.Exposures)
	maps.Copy(read.Nodes, read.Groups)
	maps.DeleteFunc(read.Nodes, func(_ string, n *node) bool { return n == nil })
	return read, nil
}

// whereWrong places a fault of JSON, and quotes nothing of the file.
func whereWrong(file []byte, err error) string {
	line := func(offset int64) int { return 1 + bytes.Count(file[:min(int(offset), len(file))], []byte("\n")) }
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("it goes wrong on line %d", line(fault.Offset))
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s has the wrong type", cmp.Or(fault.Field, "its outermost value"))
	}
	return "it ends too soon"
}

// relation is the name of a node's table, or empty if it has none.
func (n *node) relation() string {
	if !slices.Contains([]string{"model", "seed", "snapshot", "source"}, n.Type) || n.Config.Materialized == "ephemeral" {
		return ""
	}
	return strings.TrimLeft(n.Database+"."+n.Schema+".", ".") + cmp.Or(n.Identifier, n.Alias, n.Name)
}

// isBuilt reports a node whose table dbt makes from others.
func (n *node) isBuilt() bool { return n.Type == "model" || n.Type == "snapshot" }

// wordsOf spells an owner or a value of meta, which may be a list, or a name with an address.
func wordsOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return strings.TrimSpace(value)
	case []any:
		words := make([]string, len(value))
		for i, item := range value {
			words[i] = wordsOf(item)
		}
		return strings.Join(words, ", ")
	case map[string]any:
		if name, email := wordsOf(value["name"]), wordsOf(value["email"]); name != "" && email != "" {
			return name + " <" + email + ">"
		} else if name+email != "" {
			return name + email
		}
	}
	text, _ := json.Marshal(value) // it was read from JSON
	return string(text)
}
