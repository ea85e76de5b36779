// Package packaging tests the scripts behind `make dist`.
package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"aurum/config"
)

const packagingFolder = "../../../packaging"

func need(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func runScript(t *testing.T, folder string, env []string, script string, args ...string) (string, error) {
	t.Helper()
	need(t, "sh")
	path, err := filepath.Abs(filepath.Join(packagingFolder, script))
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), path, args...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func TestLicensesAreThoseOfWhatIsLinked(t *testing.T) {
	module := writeFiles(t, map[string]string{
		"go.mod": "module app\ngo 1.26\nrequire (\nfree.test v1.2.3\nbare.test v1.0.0\n)\n" +
			"replace free.test => ./free\nreplace bare.test => ./bare\n",
		"main.go":               "package main\nimport _ \"free.test/borrowed\"\nfunc main() {}",
		"main_windows.go":       "package main\nimport _ \"bare.test\"",
		"free/go.mod":           "module free.test",
		"free/Licence.md":       "free's terms",
		"free/NOTICE":           "free's notice",
		"free/borrowed/a.go":    "package borrowed",
		"free/borrowed/COPYING": "the lender's terms",
		"bare/go.mod":           "module bare.test",
		"bare/license.go":       "package bare",
		"bare/NOTICE":           "not a licence",

		"agent/internal/web/static/third_party/chart/LICENSE": "chart's terms",
		"agent/internal/web/static/third_party/chart/VERSION": "Chart 1",
	})
	out := t.TempDir()
	if output, err := runScript(t, module, []string{"GOOS=linux"}, "licenses.sh", out, "."); err != nil {
		t.Fatal(err, output)
	}
	for name, want := range map[string]string{
		"INDEX.txt":                  "chart\tChart 1\nfree.test\tv1.2.3\n",
		"go/LICENSE":                 "The Go Authors",
		"chart/LICENSE":              "chart's terms",
		"free.test/Licence.md":       "free's terms",
		"free.test/NOTICE":           "free's notice",
		"free.test/borrowed/COPYING": "the lender's terms",
	} {
		if got, err := os.ReadFile(filepath.Join(out, name)); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s holds %q (%v), want %q in it", name, got, err, want)
		}
	}

	output, err := runScript(t, module, []string{"GOOS=windows"}, "licenses.sh", t.TempDir(), ".")
	if err == nil || !strings.Contains(output, "bare.test has no licence") {
		t.Errorf("a module without a licence gave %q (%v)", output, err)
	}
}

func TestDebianVersionsRiseWithAge(t *testing.T) {
	need(t, "dpkg")
	previous := "0~"
	for _, build := range []struct{ described, time string }{
		{"f5a0161", "1000"},
		{"307b62d-dirty", "2000"},
		{"v1.0.0-rc1", "3000"},
		{"v1.0.0-rc1-2-gabc1234", "4000"},
		{"v1.0.0", "5000"},
		{"v1.0.0-9-gfff1234", "6000"},
		{"v1.0.0-10-g0001234", "7000"},
		{"v1.0.0-10-g0001234-dirty", "7000"},
		{"v1.0.1", "8000"},
	} {
		version, err := runScript(t, ".", []string{"SOURCE_DATE_EPOCH=" + build.time}, "debian/version.sh", build.described)
		if err != nil {
			t.Fatal(err, version)
		}
		output, err := exec.CommandContext(t.Context(), "dpkg", "--compare-versions", previous, "lt", version).CombinedOutput()
		if err != nil || len(output) > 0 {
			t.Errorf("%s became %s, which does not follow %s: %s", build.described, version, previous, output)
		}
		previous = version
	}
}

func TestPackagedSettingsAskForTokens(t *testing.T) {
	settings, err := config.Load(filepath.Join(packagingFolder, "debian/aurum.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if !settings.API.NeedsTokens() {
		t.Error("every user of the machine would be an admin")
	}
}
