package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// parse turns YAML into settings of Config's shape. Viper's own reader would fold and split keys, drop empty ones,
// and read the name 007 as 7, so it could not be strict.
func parse(text []byte) (map[string]any, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return map[string]any{}, nil
	} else if err != nil {
		return nil, syntaxError("", err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("the file holds more than one YAML document")
	}
	return parseBlock(document.Content[0], reflect.TypeFor[Config](), "")
}

// quotedInput matches where the YAML library repeats its input, which may be a secret.
var quotedInput = regexp.MustCompile("(?s) `.*`| '.{2,}'")

func syntaxError(key string, err error) error {
	cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")
	if strings.HasPrefix(cause, "unknown anchor") {
		cause = "unknown anchor; quote a value that starts with *"
	}
	return keyError(key, "not valid YAML: %s", strings.Join(strings.Fields(quotedInput.ReplaceAllString(cause, "")), " "))
}

// parseValue returns nil for a value that is left to its default.
func parseValue(node *yaml.Node, want reflect.Type, key string) (any, error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	switch {
	case want.Kind() == reflect.Struct:
		return parseBlock(node, want, key)
	case isNull(node):
		return nil, nil
	case want.Kind() == reflect.Slice:
		return parseList(node, want.Elem(), key)
	default:
		return parseScalar(node, want, key)
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func parseBlock(node *yaml.Node, want reflect.Type, key string) (map[string]any, error) {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		return nil, keyError(key, "expected a block of `key: value` lines (line %d)", node.Line)
	}
	var entries map[string]yaml.Node
	if err := node.Decode(&entries); err != nil {
		return nil, syntaxError(key, err)
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(want) {
		if !field.Anonymous {
			fields[field.Tag.Get("mapstructure")] = field.Type
		}
	}
	block := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name]
		field, known := fields[name]
		if !known {
			return nil, unknownKey(key, name, entry.Line, slices.Sorted(maps.Keys(fields)))
		}
		value, err := parseValue(&entry, field, childKey(key, name))
		if err != nil {
			return nil, err
		}
		if value != nil {
			block[name] = value
		}
	}
	return block, nil
}

func unknownKey(parent, name string, line int, known []string) error {
	// In {secret:value} the value is a part of the key, and must not be shown.
	if name, _, joined := strings.Cut(name, ":"); joined {
		return keyError(childKey(parent, name), "put a space after the colon (line %d)", line)
	}
	return keyError(childKey(parent, name), "unknown key (line %d); %s", line, suggest(name, known))
}

func childKey(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func itemKey(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

func parseList(node *yaml.Node, want reflect.Type, key string) ([]any, error) {
	if node.Kind != yaml.SequenceNode {
		return nil, keyError(key, "expected a list, as [a, b] or as lines that start with - (line %d)", node.Line)
	}
	list := make([]any, len(node.Content))
	for i, item := range node.Content {
		var err error
		if list[i], err = parseValue(item, want, itemKey(key, i)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func parseScalar(node *yaml.Node, want reflect.Type, key string) (any, error) {
	if node.Kind != yaml.ScalarNode {
		return nil, keyError(key, "expected one value, not a list or a block (line %d)", node.Line)
	}
	text, err := expand(node.Value)
	if err != nil {
		return nil, keyError(key, "%v (line %d)", err, node.Line)
	}
	switch want {
	case reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(text)
		if err != nil || duration < 0 || strings.Trim(text, "+-0") == "" {
			return nil, keyError(key, "expected a duration with its unit, such as 0s, 90s, 15m or 24h (line %d)", node.Line)
		}
		return duration, nil
	case reflect.TypeFor[bool]():
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return nil, keyError(key, "expected true or false (line %d)", node.Line)
		}
		return strings.EqualFold(text, "true"), nil
	case reflect.TypeFor[float64]():
		share, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(share) || share < 0 || share >= 1 {
			return nil, keyError(key, "expected a share from 0 to below 1, such as 0.1 for 10%% (line %d)", node.Line)
		}
		return share, nil
	case reflect.TypeFor[int]():
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 { // zero would pass for the default
			return nil, keyError(key, "expected a whole number from 1 up (line %d)", node.Line)
		}
		return number, nil
	default:
		return text, nil
	}
}
