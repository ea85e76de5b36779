package config

import (
	"strings"
	"testing"
)

func TestTrinoCatalogsOfAnySite(t *testing.T) {
	const start = "site: a\nsources: [{name: x, path: x}]\ntrino: "
	settings, _, err := loadText(t, start+"[{source: x, catalog: own}, {source: b/x, catalog: theirs, schema: raw}]")
	if err != nil {
		t.Fatal(err)
	}
	for site, want := range map[string]string{"a": "own", "b": "theirs", "c": ""} {
		if got := settings.TrinoCatalogOf(site, "x").Catalog; got != want {
			t.Errorf("%s/x is in %q, want %q", site, got, want)
		}
	}
	for entries, key := range map[string]string{
		"[]\ntrino_cluster: {url: 'http://h'}":         "trino_cluster.url",
		"[]\ntrino_cluster: {url: 'trino://u@h/hive'}": "trino_cluster.url",
		"[{source: x}]":                 "trino[0].catalog",
		"[{source: a/x/t, catalog: c}]": "trino[0].source",
		"[{source: x, catalog: c}, {source: a/x, catalog: d}]": "trino[1].source",
	} {
		if _, _, err := loadText(t, start+entries); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v, want a fault in %s", entries, err, key)
		}
	}
}
