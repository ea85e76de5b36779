package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func loadText(t *testing.T, text string) (*Config, string, error) {
	folder := t.TempDir()
	for name, content := range map[string]string{"aurum.yaml": text, "key": "0123456789abcdef\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cfg, err := Load(filepath.Join(folder, "aurum.yaml"))
	return cfg, folder, err
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing", "api:\nrefresh: {}\nsources:"} {
		cfg, folder, err := loadText(t, text)
		if err != nil || cfg.Site != "local" || cfg.DataDir != filepath.Join(folder, "data") || cfg.Federation != nil ||
			cfg.API.Listen != DefaultAPIListen || cfg.Refresh.Interval != DefaultRefreshInterval {
			t.Errorf("%q: got %+v, %v", text, cfg, err)
		}
	}
}

func TestValuesStayAsWritten(t *testing.T) {
	t.Setenv("ODD", "a: [${B}] #$$")
	cfg, folder, err := loadText(t, `
site: 007
refresh: {interval: 0s}
federation: {listen: ":7421", secret_file: key, bootstrap: true, value_search_rate: 090}
sources:
  - &first {name: One.Two, path: in, contact: "${ODD} $${ODD} $5"}
  - {<<: *first, name: other}`)
	if err != nil {
		t.Fatal(err)
	}
	if cfg.Site != "007" || cfg.Federation.ValueSearchRate != 90 || cfg.Refresh.Interval != 0 || cfg.Federation.Secret != "0123456789abcdef" || cfg.Sources[0].Name != "One.Two" ||
		cfg.Sources[0].Contact != "a: [${B}] #$$ ${ODD} $5" || cfg.Sources[1].Path != filepath.Join(folder, "in") {
		t.Errorf("got %+v", cfg)
	}
}

func TestManualExampleLoads(t *testing.T) {
	t.Setenv("EXPORTS", "exports")
	manual, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	cfg, _, err := loadText(t, regexp.MustCompile("(?s)```yaml(.*?)```").FindStringSubmatch(string(manual))[1])
	if err != nil || !slices.Contains(cfg.Sources[0].Columns, ColumnRule{"payroll:salary", ShareNone}) {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestErrorsNameTheKeyAndNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"sources: [{name: a, pth: hunter2}]":   `sources[0].pth: unknown key (line 1); did you mean "path"?`,
		"Site: a":                              `Site: unknown key`,
		"api.listen:":                          `api.listen: unknown key`,
		"site: a\nsite: b":                     `"site" already defined`,
		"site: a\n---\nsite: b":                "more than one",
		"site: hunter2${AURUM_UNSET}":          "site: the environment variable AURUM_UNSET is not set",
		"site: ${hunter2":                      "site: ${ must",
		"site: a/b":                            "site: a name cannot",
		"site: [a]":                            "site: expected one value",
		"hunter2":                              "expected a block",
		"refresh: {interval: 30}":              "refresh.interval: expected a duration",
		"refresh: {interval: -1s}":             "refresh.interval: expected a duration",
		"refresh: {threshold: 10}":             "refresh.threshold: expected a share",
		"refresh: {threshold: NaN}":            "refresh.threshold: expected a share",
		"refresh: {max_age: 7d}":               "refresh.max_age: expected a duration",
		"api: {listen: 7420}":                  "api.listen: expected host:port",
		"api: {listen: '0.0.0.0:7420'}":        "loopback only",
		"api: {tls_cert: a}":                   "both tls_cert and tls_key",
		"site: " + strings.Repeat("é", 32):     "site: a name has at most 63 bytes",
		"federation: {value_search_rate: 0}":   "value_search_rate: expected a whole",
		"federation: {value_search_rate: 1.5}": "value_search_rate: expected a whole",
		"federation: {refuse_value_search: 1}": "refuse_value_search: expected true",
		"federation:":                          "one of secret and secret_file",
		"federation: {secret: *hunter2}":       "not valid YAML",
		"federation: {secret:hunter2}":         "federation.secret: put a space",
		"federation: {secret: hunter2}":        "one of `bootstrap",
		"sources: [{name: a}]":                 "sources[0]: give exactly one",
		"sources: [{path: a}]":                 "sources[0].name: a value is needed",
		"sources: [{path: 'a1://u:hunter2@'}]": "sources[0].path: this is a URL",

		"federation: {listen: ':1', secret: hunter2, bootstrap: true}":                              "federation.secret: the secret needs",
		"federation: {listen: ':1', secret_file: hunter2, bootstrap: true}":                         "federation.secret_file: cannot read",
		"federation: {listen: ':1', secret: hunter2, join: [':1']}":                                 "federation.join[0]:",
		"federation: {secret: a, bootstrap: true, refuse_value_search: true, value_search_rate: 1}": "give only one",
		"sources: [{name: a, path: a}, {name: a, path: b}]":                                         "sources[1].name:",
		"sources: [{name: a, path: a, columns: [{match: a, share: shema}]}]":                        `columns[0].share: unknown share level; did you mean "schema"?`,
	} {
		_, _, err := loadText(t, text)
		if _, typed := errors.AsType[*Error](err); !typed || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyLoopbackDoesWithoutTokens(t *testing.T) {
	for listen, want := range map[string]bool{"127.0.0.1:1": false, "[::1]:1": false, "localhost:1": false, ":1": true, "0.0.0.0:1": true, "hq.example:1": true} {
		cfg, folder, err := loadText(t, "api: {tls_cert: key, tls_key: absent, listen: '"+listen+"'}")
		if err != nil || cfg.API.NeedsTokens() != want || cfg.API.TLSCert != filepath.Join(folder, "key") {
			t.Fatalf("%s: got %+v, %v", listen, cfg, err)
		}
		if _, err := cfg.API.Certificate(); err == nil || !strings.Contains(err.Error(), "api.tls_key") {
			t.Errorf("got %v", err)
		}
	}
}

func TestForPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"2024/exports", "2025/exports", "hr"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cfg, err := ForPaths([]string{"2024/exports", "2025/exports/", "hr", "./hr", "mysql://u:p@db/shop?x=1", "mysql://a@db/x", "mysql://b@db/x"})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, source := range cfg.Sources {
		names = append(names, source.Name)
	}
	if got := fmt.Sprint(names); got != "[2024-exports 2025-exports hr shop mysql-db-x mysql-db-x-2]" || cfg.DataDir != "" {
		t.Errorf("got %s in %+v", got, cfg)
	}
	for _, bad := range []string{"", "missing", "mysql://u:hunter2%@db", "mysql://u:1/hunter2@db"} {
		if _, err := ForPaths([]string{bad}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestPatterns(t *testing.T) {
	source := Source{Include: []string{"2024/*.csv", "ab*ba", "rate[1]"}, Exclude: []string{"*/tmp*"}}
	for table, want := range map[string]bool{"2024/q1/A.CSV": true, "2024/tmp.csv": false, "x2024/a.csv": false, "aba": false, "abba": true, "rate[1]": true} {
		if source.Includes(table) != want {
			t.Errorf("Includes(%q) is not %v", table, want)
		}
	}
}
