package scenarios

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

const (
	stopHeading = "## Stop MongoDB\n"
	riskQuery   = `aurumctl sql --format csv 'SELECT * FROM supplier_risk ORDER BY worst, supplier'`
	riskAnswer  = "supplier,city,incidents,worst\n" +
		"Maas Polymers,Rotterdam,1,-8.0\nAlster Seals,Hamburg,3,-7.5\nElbe Castings,Hamburg,3,-7.5\nLigure Valves,Genoa,1,-4.0\n"

	// Remarks hold what a cache could confuse.
	remarks = `{"_id": 1, "text": "", "tags": ["a", "b"]}
{"_id": 2, "text": null}
{"_id": 3, "text": " late ", "tags": ["c"]}`
	remarksQuery  = `aurumctl sql --format json 'SELECT _id, text, json_array_length(tags) FROM remarks'`
	remarksAnswer = "[1,\"\",2],\n[2,null,null],\n[3,\" late \",1]\n"
)

var (
	suppliersBlock = regexp.MustCompile("(?ms)^```console suppliers\n(.*?)^```")
	// fleeting matches what differs from run to run: ages, times, and the words of the driver.
	fleeting = regexp.MustCompile(`\d+ (second|minute)s? old|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\dZ?)?|server selection error.*`)
)

// TestSuppliersAtRisk replays docs/suppliers.md, with a MongoDB of its own since it must stop it.
func TestSuppliersAtRisk(t *testing.T) {
	if _, err := exec.LookPath("mongod"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("mongod is not on the PATH; see .ci/servers")
	}
	t.Parallel()
	database := freeAddress(t)
	w := workshop{t, t.TempDir(), append(os.Environ(), "MONGODB="+database, "AURUM_TOKEN=", "GORACE="+noRaceDelay)}
	path := inProject(t, "docs/suppliers.md")
	page, err := os.ReadFile(path)
	w.check(errors.Join(err, os.CopyFS(w.dir, os.DirFS(inProject(t, "examples/suppliers")))))
	_, port, _ := net.SplitHostPort(database)
	stopMongoDB := w.start("mongod", "--dbpath", t.TempDir(), "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket",
		"--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false")
	suppliers, err := os.ReadFile(filepath.Join(w.dir, "suppliers.jsonl"))
	w.check(err)
	w.load(database, "suppliers", suppliers)
	w.env = append(w.env, "AURUM_ADDR="+freeAddress(t))
	stopAgent := w.startAgent()

	before, after, _ := strings.Cut(string(page), stopHeading)
	replayed := w.replay(before) + stopHeading
	w.expect("aurumctl lineage supplier_risk:worst", "events", "gs")
	w.expect("aurumctl note supplier_risk:worst", "Goldstein", "codebook")
	w.expect(riskQuery+" --no-cache", riskAnswer)
	w.load(database, "remarks", []byte(remarks))
	w.expect("aurumctl refresh && aurumctl cache add remarks")
	w.expect(remarksQuery+" --no-cache", remarksAnswer)

	stopMongoDB()
	w.expect(remarksQuery, remarksAnswer)
	replayed += w.replay(after)
	w.expect(riskQuery, riskAnswer, "purchasing/suppliers came from the cache")
	w.expect("! "+riskQuery+" --no-cache", "cannot read works/purchasing/suppliers")

	stopAgent()
	w.startAgent()
	w.expect("aurumctl tables", "stale")
	w.expect(riskQuery, riskAnswer, "purchasing/suppliers came from the cache")

	if *update {
		w.check(os.WriteFile(path, []byte(replayed), 0o600))
	} else if fleeting.ReplaceAllString(replayed, "") != fleeting.ReplaceAllString(string(page), "") {
		t.Errorf("docs/suppliers.md should be this (-update rewrites it):\n%s", replayed)
	}
}

// workshop is a folder and an environment in which programs run.
type workshop struct {
	t   *testing.T
	dir string
	env []string
}

func (w workshop) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// start runs a server, and returns a function that kills it and waits for its end.
func (w workshop) start(program string, args ...string) (stop func()) {
	w.t.Helper()
	var log bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Env, command.Stderr = w.dir, w.env, &log
	w.check(command.Start())
	stop = sync.OnceFunc(func() {
		_ = command.Process.Kill() // it may have ended by itself
		_ = command.Wait()
	})
	w.t.Cleanup(func() {
		if stop(); w.t.Failed() {
			w.t.Logf("%s:\n%s", program, &log)
		}
	})
	return stop
}

func (w workshop) startAgent() (stop func()) {
	w.t.Helper()
	stop = w.start("aurumd", "--config", "aurum.yaml")
	w.expect("aurumctl status --wait --timeout 2m")
	return stop
}

// load does the work of mongoimport, which is no part of the server. The driver waits for the server's start.
func (w workshop) load(address, collection string, lines []byte) {
	w.t.Helper()
	var documents []bson.D
	for line := range bytes.Lines(lines) {
		var document bson.D
		w.check(bson.UnmarshalExtJSON(line, false, &document))
		documents = append(documents, document)
	}
	client, err := mongo.Connect(options.Client().ApplyURI("mongodb://" + address + "/?serverSelectionTimeoutMS=120000"))
	w.check(err)
	_, err = client.Database("purchasing").Collection(collection).InsertMany(w.t.Context(), documents)
	w.check(errors.Join(err, client.Disconnect(context.Background())))
}

func (w workshop) run(line string) (string, error) {
	command := exec.CommandContext(w.t.Context(), "sh", "-c", line)
	command.Dir, command.Env = w.dir, w.env
	output, err := command.CombinedOutput()
	return string(output), err
}

// expect runs a command line that must succeed, and print each of the texts.
func (w workshop) expect(line string, texts ...string) {
	w.t.Helper()
	output, err := w.run(line)
	if err != nil {
		w.t.Errorf("%s: %v\n%s", line, err, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			w.t.Errorf("%s: no %q in\n%s", line, text, output)
		}
	}
}

// replay returns a part of the page with what its commands really print.
func (w workshop) replay(text string) string {
	return suppliersBlock.ReplaceAllStringFunc(text, func(block string) string {
		var steps []string
		for _, prompt := range promptLine.FindAllStringSubmatch(block, -1) {
			output, _ := w.run(prompt[1]) // a transcript may show a failure
			steps = append(steps, prompt[0]+"\n"+output)
		}
		return "```console suppliers\n" + strings.Join(steps, "\n") + "```"
	})
}
