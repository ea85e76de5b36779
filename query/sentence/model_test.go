package sentence

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func folder(dir string) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) }
}

func load(t testing.TB, dir string) *Model {
	t.Helper()
	if dir == "" && os.Getenv("CI") != "true" {
		t.Skip("AURUM_TEST_MODEL names no folder with all-MiniLM-L6-v2")
	}
	model, err := Load(folder(dir))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestVectorsAreThoseOfTheReferenceLibrary(t *testing.T) {
	for name, dir := range map[string]string{"tiny": "testdata/tiny", "minilm": os.Getenv("AURUM_TEST_MODEL")} {
		t.Run(name, func(t *testing.T) {
			model := load(t, dir)
			var want map[string]Vector
			if data, _ := os.ReadFile("testdata/" + name + ".json"); json.Unmarshal(data, &want) != nil {
				t.Fatal("the reference cannot be read")
			}
			texts := slices.Collect(maps.Keys(want))
			for i, got := range model.Embed(texts...) {
				near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
				if !slices.EqualFunc(got, want[texts[i]], near) || !slices.Equal(got, model.Embed(texts[i])[0]) {
					t.Errorf("%.40q has the cosine %v with the reference", texts[i], got.Likeness(want[texts[i]]))
				}
			}
		})
	}
}

func TestAModelThatCannotRunSaysWhy(t *testing.T) {
	for want, edit := range map[string][3]string{
		`it is a "mpnet" network`:        {configFile, `"bert"`, `"mpnet"`},
		"it has no encoder.layer.2":      {configFile, `"num_hidden_layers": 2`, `"num_hidden_layers": 3`},
		"it lacks tokens":                {tokenizerFile, `"the": `, `"the": 9`},
		`its step "Dense"`:               {modulesFile, "models.Pooling", "models.Dense"},
		"its tokenizer is not WordPiece": {tokenizerFile, `"vocab": {`, `"vocab": [], "x": {`},
		"model.safetensors: ":            {weightsFile, "F32", "F3"},
	} {
		_, err := Load(func(name string) ([]byte, error) {
			data, err := folder("testdata/tiny")(name)
			if name == edit[0] {
				data = []byte(strings.Replace(string(data), edit[1], edit[2], 1))
			}
			return data, err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Load(folder(t.TempDir())); err == nil || !strings.HasPrefix(err.Error(), "there is no config.json") {
		t.Errorf("an empty folder gives %v", err)
	}
}

func TestVectorsAreKeptForOneModelAndItsTexts(t *testing.T) {
	model := load(t, "testdata/tiny")
	vectors, done := NewVectors(model, nil), 0
	if err := vectors.Add(t.Context(), vectors.Keep([]string{"a", "b", "a"}), 2, func(texts int) { done += texts }); err != nil || done != 2 {
		t.Fatalf("%d were computed: %v", done, err)
	}
	again := NewVectors(model, vectors.Bytes())
	if lacking := again.Keep([]string{"b", "c"}); !slices.Equal(lacking, []string{"c"}) || again.Of("a") != nil || !slices.Equal(again.Of("b"), model.Embed("b")[0]) {
		t.Errorf("after a restart it lacks %q", lacking)
	}
	other := *model
	if other.Digest++; NewVectors(&other, vectors.Bytes()).Of("a") != nil {
		t.Error("another model's vector is used")
	}
}

func FuzzEmbed(f *testing.F) {
	model := load(f, "testdata/tiny")
	f.Add("the order\xff客, é")
	f.Fuzz(func(t *testing.T, text string) {
		if v := model.Embed(text)[0]; !(math.Abs(v.Likeness(v)-1) < 1e-4) {
			t.Errorf("the vector of %q is %v", text, v)
		}
	})
}

func BenchmarkEmbed(b *testing.B) {
	model := load(b, os.Getenv("AURUM_TEST_MODEL"))
	texts := slices.Repeat([]string{strings.Repeat("order line ", 15)}, batchTexts)
	for b.Loop() {
		model.Embed(texts...)
	}
}
