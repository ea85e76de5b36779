package export_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/profile/source/sourcetest"
	"aurum/query/export"
	"aurum/query/joinsql"
)

func consumer(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skipf("%s is not set; see make test-exports", variable)
	}
	return os.Getenv(variable)
}

func outputOf(t *testing.T, command *exec.Cmd) []byte {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &complaint)
	}
	return output
}

func TestConsumerDBML(t *testing.T) {
	script, err := os.ReadFile("testdata/dbml.mjs")
	check(t, err)
	schema := awkwardSchema("s")
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", string(script))
	node.Dir, node.Stdin = consumer(t, "AURUM_TEST_NODE_PACKAGES"), strings.NewReader(write(t, schema, export.DBML, ""))
	var read struct {
		Tables []struct {
			Name, Note string
			Columns    []string
		}
		Joins [][]string
	}
	check(t, json.Unmarshal(outputOf(t, node), &read))
	if len(read.Tables) != len(schema.Tables) || len(read.Joins) != len(schema.Joins) {
		t.Fatalf("read %d tables and %d joins", len(read.Tables), len(read.Joins))
	}
	for i, table := range schema.Tables {
		same(t, "table", read.Tables[i].Name, table.ID.Table)
		same(t, "note", read.Tables[i].Note, table.Note.Text)
	}
	same(t, "columns", read.Tables[0].Columns[:len(awkward)], awkward)
	for i, j := range schema.Joins {
		same(t, "join", read.Joins[i], slices.Concat([]string{j.Child.ID.Table}, j.From, []string{j.Parent.ID.Table}, j.To))
	}
}

// drawing leaves each drawn label in the page's title, without spaces, since wrapping drops some.
const drawing = `<meta charset="utf-8"><body><script src="%s"></script><script>
mermaid.render("drawn", %s).then(({svg}) => {
  document.body.innerHTML = svg;
  return [...document.querySelectorAll("foreignObject, text")].map((label) => label.textContent.replaceAll(" ", ""));
}).catch((error) => [String(error)]).then((labels) => { document.title = encodeURIComponent(JSON.stringify(labels)); });
</script>`

func TestConsumerMermaid(t *testing.T) {
	library := filepath.Join(consumer(t, "AURUM_TEST_NODE_PACKAGES"), "node_modules/mermaid/dist/mermaid.min.js")
	schema, folder := awkwardSchema("s"), t.TempDir()
	diagram, err := json.Marshal(write(t, schema, export.Mermaid, ""))
	check(t, err)
	page := filepath.Join(folder, "page.html")
	check(t, os.WriteFile(page, fmt.Appendf(nil, drawing, library, diagram), 0o600))
	dom := outputOf(t, exec.CommandContext(t.Context(), "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+folder, "--virtual-time-budget=60000", "--dump-dom", page))
	_, title, _ := strings.Cut(string(dom), "<title>")
	title, _, _ = strings.Cut(title, "</title>")
	title, err = url.PathUnescape(title)
	check(t, err)
	var labels []string
	check(t, json.Unmarshal([]byte(title), &labels))
	wanted := []string{"y, x → q, p (confirmed)", "a_b", "a_b_2", "a_b_3"}
	for _, j := range schema.Joins[:len(awkward)] {
		wanted = append(wanted, j.Parent.ID.Table, fmt.Sprintf("%[1]s → %[1]s (inferred 0.90: %[1]s)", j.Note))
	}
	spelt := strings.NewReplacer(" ", "", `\`, `\\`, "\n", `\n`, "\r", `\r`)
	for _, want := range wanted {
		if !slices.Contains(labels, spelt.Replace(want)) {
			t.Errorf("no label reads %q", want)
		}
	}
	if t.Failed() {
		t.Logf("drawn: %q", labels)
	}
}

func TestDBTCompilesAwkwardNames(t *testing.T) {
	program, server := filepath.Join(sourcetest.Server(t, "AURUM_TEST_PYTHON"), "bin", "dbt"), sourcetest.Server(t, "AURUM_TEST_POSTGRES")
	db, name := onServer(t, "pgx", server, joinsql.Postgres, " CASCADE")
	// Each part is in the key, but the pair is not: only the composite test may fail.
	_, err := db.ExecContext(t.Context(), fmt.Sprintf("INSERT INTO %[1]s.pairs VALUES (1, 23), (12, 4), (5, 3); INSERT INTO %[1]s.hub (x, y) VALUES (12, 3)", name))
	check(t, err)
	address, err := url.Parse(server)
	check(t, err)
	schema, project := awkwardSchema(name), t.TempDir()
	for file, text := range map[string]string{
		"dbt_project.yml":    "{name: p, profile: p, model-paths: [models], flags: {send_anonymous_usage_stats: false}}",
		"profiles.yml":       sourcetest.DBTProfile(address, name),
		"models/sources.yml": write(t, schema, export.DBT, ""),
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(project, file)), 0o700))
		check(t, os.WriteFile(filepath.Join(project, file), []byte(text), 0o600))
	}
	dbt := exec.CommandContext(t.Context(), program, "compile", "--no-populate-cache", "--profiles-dir", ".")
	dbt.Dir, dbt.Env = project, append(os.Environ(), "DO_NOT_TRACK=1")
	if output, err := dbt.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var manifest struct {
		Sources map[string]struct{ Description string }
		Nodes   map[string]struct {
			Name string
			SQL  string `json:"compiled_code"`
		}
	}
	content, err := os.ReadFile(filepath.Join(project, "target", "manifest.json"))
	check(t, err)
	check(t, json.Unmarshal(content, &manifest))
	same(t, "tests", len(manifest.Nodes), 3*len(schema.Joins)+1) // each key is unique, and its columns are not null
	for _, test := range manifest.Nodes {
		var orphans bool
		if err := db.QueryRowContext(t.Context(), "SELECT EXISTS ("+test.SQL+")").Scan(&orphans); err != nil {
			t.Errorf("%v: %s", err, test.SQL)
		}
		same(t, "orphans in "+test.Name, orphans, test.Name == "hub_y_x_in_pairs")
	}
	described := map[string]bool{}
	for _, source := range manifest.Sources {
		described[source.Description] = true
	}
	for _, table := range schema.Tables {
		same(t, "description "+table.Note.Text, described[table.Note.Text], true)
	}
}
