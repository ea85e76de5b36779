package scenarios

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/xuri/excelize/v2"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/inprocess"
	"aurum/config"
	"aurum/profile/source/sourcetest"
)

func searchFolder(t *testing.T) string {
	folder := t.TempDir()
	files := map[string]string{
		"shop/customers.csv":     "customer_id,given,surname,country\n" + lines(40, func(i int) string { return fmt.Sprintf("K%03d,Ada%c,Berg%c,Brazil", i, 'a'+i%26, 'a'+i%7) }),
		"shop/baskets.csv":       "basket_id,customer_id\n" + lines(90, func(i int) string { return fmt.Sprintf("B%03d,K%03d", i, i%40) }),
		"shop/refunds.csv":       "basket_id,qty,reason\n" + lines(120, func(i int) string { return fmt.Sprintf("B%03d,%d,damaged in Kraków depot", i%60, i%5) }),
		"usine/Réparations.csv":  "Coût,ville\n1,Besançon\n2,Nîmes\n",
		"usine/产品库存.csv":         "仓库名称,件数\n广州市天河区,1\n深圳市,2\n",
		"world/nations.csv":      "nation,lifeExp,mpg,zipcode\nChile,80,1,a\nPeru,76,2,b\n",
		"world/singers.csv":      "singer,movie,car\nIvo,One,Rain\nUma,Two,Snow\n",
		"world/performers.csv":   "vocalist,film,automobile\nRex,Red,Hail\nPia,Blue,Fog\n",
		"world/terms.csv":        "term\nrefunds\nsingers\nweather logs\nbaskets@depot.example\n",
		"world/weather_logs.csv": "station,humidity\nIT,1\nFR,2\n",
	}
	for day := range 9 {
		files[fmt.Sprintf("rates/fx-2024-01-0%d.csv", day+1)] = fmt.Sprintf("land,rate\nBrazil,%d\nPeru,0.5\n", day)
	}
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	book := excelize.NewFile()
	for i, row := range [][]any{{"team", "planned"}, {"north", 1}, {"south", 2}} {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	must(t, book.SaveAs(filepath.Join(folder, "Budget 2025.xlsx")))
	return folder
}

func search(t *testing.T, c *client.Client, request wire.SearchRequest) (found *wire.Search, tables []string) {
	t.Helper()
	found, err := c.Search(t.Context(), request)
	must(t, err)
	for _, table := range found.Results {
		tables = append(tables, found.ShortNames[table.FullName()])
	}
	return found, tables
}

func TestAQuestionFindsItsTableHoweverItIsPut(t *testing.T) {
	c, _ := serve(t, searchFolder(t))
	for first, questions := range map[string][]string{
		"refunds":      {"refunds", "What was refunded, and why on earth?", "refund quantity", "refnuds", "krakow", "shop/refunds.csv", "Kraków depot"},
		"customers":    {"Customers.csv", "Adac Bergc", "custom", "K007", "Brazil", "shop customers"},
		"Réparations":  {"reparations", "COUT", "besancon", "Nîmes"},
		"产品库存":         {"库存", "仓库", "天河", "广州市", "库"},
		"nations":      {"life expectancy", "miles per gallon", "zip code", "nation in Chile"},
		"weather_logs": {"weatherlogs", "logs of the weather", "Weather Logs", "IT", "humid"},
		"terms":        {"baskets@depot.example"},
		"Budget 2025":  {"budget", "Budget 2025.xlsx"},
	} {
		for _, text := range questions {
			if found, tables := search(t, c, wire.SearchRequest{Text: text}); len(tables) == 0 || tables[0] != first || len(found.Results[0].Matches) == 0 {
				t.Errorf("%q finds %v, want %s first with what matched", text, tables, first)
			}
		}
	}
	for program, want := range map[string]int{`valueSearch("krakow")`: 0, `valueSearch("kraków")`: 1, `columns("budget 2025")`: 2} {
		if found, err := c.Query(t.Context(), wire.Query{SRQL: program}); err != nil || len(found.Columns) != want {
			t.Errorf("%s gives %+v, %v", program, found, err)
		}
	}
}

func TestTablesThatJoinAnswerTogether(t *testing.T) {
	c, _ := serve(t, searchFolder(t))
	found, tables := search(t, c, wire.SearchRequest{Text: "refunds by country of origin"})
	if !slices.Equal(tables[:3], []string{"refunds", "customers", "baskets"}) || !slices.Equal(found.Unmatched, []string{"origin"}) ||
		!slices.Equal(found.Results[0].Lacks, []string{"country", "origin"}) || found.Results[2].Matches[0].Kind != "join" {
		t.Errorf("got %v: %+v", tables, found)
	}
	routes, err := c.Join(t.Context(), wire.RouteRequest{Tables: []string{"refunds", "customers"}})
	must(t, err)
	if set := found.Together; set == nil || fmt.Sprint(set.Tables[0].Words, set.Tables[1].Words) != "[refunds] [country]" || *set.Route.Rows != 120 || set.Route.Score != routes.Results[0].Score {
		t.Errorf("together are %+v", set)
	}
	if twice, _ := search(t, c, wire.SearchRequest{Text: "baskets B001 and baskets B002, top 10"}); !slices.Equal(twice.Results[0].Lacks, []string{"top"}) {
		t.Errorf("a word that is asked twice, or a second code, is missed: %+v", twice.Results[0])
	}
	if alone, _ := search(t, c, wire.SearchRequest{Text: "customer surname"}); alone.Together != nil {
		t.Errorf("one table answers, but together are %+v", alone.Together)
	}
}

func TestSearchesListsAndWhereNarrowAlike(t *testing.T) {
	c, _ := serve(t, searchFolder(t))
	for target, change := range map[string]wire.NoteChange{"customers:surname": {Tags: []string{"PII"}}, "shop/": {Owner: new("Ines")}} {
		change.Target = target
		_, err := c.ChangeNote(t.Context(), change)
		must(t, err)
	}
	for where, one := range map[string]struct {
		filter client.TableFilter
		want   int
	}{
		`tag="pii"`: {client.TableFilter{Tag: "pii"}, 1}, `owner="ines"`: {client.TableFilter{Owner: "ines"}, 3},
		`kind="family"`: {client.TableFilter{TableKind: "family"}, 9}, `kind="family", tag="pii"`: {client.TableFilter{TableKind: "family", Tag: "pii"}, 0},
	} {
		f := one.filter
		found, _ := search(t, c, wire.SearchRequest{Text: "Brazil basket", Tag: f.Tag, Owner: f.Owner, TableKind: f.TableKind})
		listed, err := c.Browse(t.Context(), f, client.Page{})
		must(t, err)
		kept, err := c.Query(t.Context(), wire.Query{SRQL: "where(table(all()), " + where + ")"})
		if must(t, err); found.Total != one.want || listed.Total != one.want || len(kept.Tables) != one.want {
			t.Errorf("%s gives %d, %d and %d tables", where, found.Total, listed.Total, len(kept.Tables))
		}
	}
	if kept, err := c.Query(t.Context(), wire.Query{SRQL: `where(all(), tag="pii")`}); err != nil || len(kept.Columns) != 1 {
		t.Errorf("the columns with the tag are %+v, %v", kept, err)
	}
	found, tables := search(t, c, wire.SearchRequest{Text: "Brazil", Fold: true})
	if !slices.Equal(tables, []string{"customers", "fx-2024-01-09"}) || found.TableKinds["family"] != 1 || found.Tags["PII"] != 1 || found.Kinds["value"] != 2 {
		t.Errorf("folded, it gives %v: %+v", tables, found)
	}
	if _, err := c.Search(t.Context(), wire.SearchRequest{Text: "a", TableKind: "wide"}); err == nil || !strings.Contains(err.Error(), "use one of original") {
		t.Errorf("an unknown kind gives %v", err)
	}
	long, _ := search(t, c, wire.SearchRequest{Text: lines(80, func(i int) string { return fmt.Sprintf("w%c%cx", 'a'+i%26, 'a'+i/26) })})
	if said := strings.Join(long.Warnings, "\n"); !strings.Contains(said, "only the first 64 words") || !strings.Contains(said, "but not in values") {
		t.Errorf("a long question warns %q", said)
	}
}

// withModel runs an agent until use returns.
func withModel(t *testing.T, folder, dataDir, model string, use func(*client.Client, *wire.Status)) {
	settings, err := config.ForPaths([]string{folder})
	must(t, err)
	settings.DataDir, settings.Search.Model = dataDir, model
	running, err := agent.Start(t.Context(), settings, agent.Options{})
	must(t, err)
	defer func() { must(t, running.Close()) }()
	c, err := client.New("localhost", client.Options{Transport: &inprocess.Transport{Handler: running.Handler()}})
	must(t, err)
	status, err := c.Wait(t.Context(), client.WaitOptions{})
	must(t, err)
	use(c, status)
}

func TestAModelIsDownloadedOnceOrSearchGoesOnByWords(t *testing.T) {
	var requests atomic.Int32
	files := http.StripPrefix("/some/tiny/resolve/main/", http.FileServer(http.Dir(inProject(t, "query/sentence/testdata/tiny"))))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		files.ServeHTTP(w, r)
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	folder, dataDir := searchFolder(t), t.TempDir()
	for _, step := range []struct {
		model, warning string
		requests       int32
	}{
		{"", "", 0},
		{"some/other", "answers 404: check the name", 1},
		{t.TempDir(), "there is no config.json", 0},
		{"some/tiny", "", 5},
		{"some/tiny", "", 0},
	} {
		withModel(t, folder, dataDir, step.model, func(c *client.Client, status *wire.Status) {
			found, tables := search(t, c, wire.SearchRequest{Text: "refunds"})
			_, err := os.Stat(filepath.Join(dataDir, "vectors"))
			if said := strings.Join(status.Warnings, ""); !strings.Contains(said, step.warning) || (found.Warnings == nil) != (step.warning == "") ||
				!slices.Contains(tables, "refunds") || requests.Swap(0) != step.requests || (err == nil) != (step.model == "some/tiny") {
				t.Errorf("%+v: the status says %q, and the search %q with %v; vectors: %v", step, said, found.Warnings, tables, err)
			}
		})
	}
}

func TestAModelFindsWhatIsMeant(t *testing.T) {
	model := sourcetest.Server(t, "AURUM_TEST_MODEL")
	withModel(t, searchFolder(t), t.TempDir(), model, func(c *client.Client, _ *wire.Status) {
		for text, want := range map[string]string{"clients": "customers", "how moist was the air": "weather_logs", "singers": "singers"} {
			if _, tables := search(t, c, wire.SearchRequest{Text: text}); len(tables) == 0 || tables[0] != want {
				t.Errorf("%q finds %v", text, tables)
			}
		}
		found, err := c.Query(t.Context(), wire.Query{SRQL: `unionable("singers")`})
		if must(t, err); len(found.Tables) == 0 || found.Tables[0].Table.Table != "world/performers.csv" {
			t.Errorf("like singers are %+v", found.Tables)
		}
	})
}
