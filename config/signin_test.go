package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSignInSettingsAreChecked(t *testing.T) {
	const provider, staff = "issuer: 'https://login.example.org', client_id: a, ", "groups: [{name: staff, role: reader}]"
	for block, key := range map[string]string{
		provider + staff: "",
		"issuer: 'http://127.0.0.1:5556', client_id: a, " + staff:                  "",
		"issuer: 'http://login.example.org', client_id: a, " + staff:               "issuer",
		"issuer: 'https://a:hunter2@login.example.org', client_id: a":              "issuer",
		"issuer: 'https://login.example.org', " + staff:                            "client_id",
		provider + "session: 9999h, " + staff:                                      "session",
		provider + "groups: []":                                                    "groups",
		provider + "groups: [{role: reader}]":                                      "groups[0].name",
		provider + "groups: [{name: a, role: root}]":                               "groups[0].role",
		provider + "groups: [{name: a, role: admin, sql: true, sql_sources: [b]}]": "groups[0]",
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "aurum.yaml")
		if err := os.WriteFile(path, []byte("{sources: [{name: b, path: b}], api: {sign_in: {"+block+"}}}"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load(path)
		if (err == nil) != (key == "") || err != nil && (!strings.Contains(err.Error(), "api.sign_in."+key+":") || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%s: got %v", block, err)
		}
	}
}
