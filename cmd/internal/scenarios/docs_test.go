package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// noRaceDelay stops a program built with the race detector from sleeping for a second as it exits.
const noRaceDelay = "atexit_sleep_ms=0"

var (
	srqlBlock    = regexp.MustCompile("(?ms)^```srql\n(.*?)^```")
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	promptLine   = regexp.MustCompile(`(?m)^\$ (.*)$`)
)

func inProject(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("../../..", path))
	if err != nil {
		t.Fatal(err)
	}
	return absolute
}

// pages returns the text of the README and the docs, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(inProject(t, "docs/*.md"))
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, inProject(t, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// shell runs a command line in the project's folder, and returns all that it prints.
func shell(t *testing.T, line, stdin string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(line, "bin/aurumctl", "aurumctl"))
	command.Dir, command.Stdin = inProject(t, "."), strings.NewReader(stdin)
	command.Env = append(os.Environ(), "GORACE="+noRaceDelay)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestSRQLExamplesFindSomething(t *testing.T) {
	count := 0
	for path, text := range pages(t) {
		for _, block := range srqlBlock.FindAllStringSubmatch(text, -1) {
			count++
			output, err := shell(t, "aurumctl --local examples/data query -f -", block[1])
			if err != nil || strings.Contains(output, "No results.") {
				t.Errorf("%s:\n%s\n%s%v", filepath.Base(path), block[1], output, err)
			}
		}
	}
	if count == 0 {
		t.Error("the docs have no SRQL example")
	}
}

func TestTranscriptsAreReal(t *testing.T) {
	count := 0
	for path, text := range pages(t) {
		replayed := consoleBlock.ReplaceAllStringFunc(text, func(block string) string {
			count++
			var steps []string
			for _, prompt := range promptLine.FindAllStringSubmatch(block, -1) {
				output, _ := shell(t, prompt[1], "") // a transcript may show a failure
				steps = append(steps, prompt[0]+"\n"+output)
			}
			actual := "```console\n" + strings.Join(steps, "\n") + "```"
			if fleeting.ReplaceAllString(actual, "") != fleeting.ReplaceAllString(block, "") && !*update {
				t.Errorf("%s shows\n%s\nbut the output is this (-update rewrites it):\n%s", filepath.Base(path), block, actual)
			}
			return actual
		})
		if *update && replayed != text {
			if err := os.WriteFile(path, []byte(replayed), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	if count == 0 {
		t.Error("the docs have no transcript")
	}
}

func TestDemoRuns(t *testing.T) {
	output, err := shell(t, `AURUM_BIN=$(dirname "$(command -v aurumctl)") examples/demo.sh`, "")
	if err != nil || strings.Contains(output, "No results.") || !strings.Contains(output, "invoices.order_ref → orders.order_id") || strings.Count(output, " alive ") != 3 {
		t.Errorf("%s%v", output, err)
	}
}
