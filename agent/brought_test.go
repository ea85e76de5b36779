package agent_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation"
	"aurum/federation/memnet"
	"aurum/profile/values"
)

func csvOf(header string, rows int, row func(n int) string) []byte {
	text := header + "\n"
	for n := range rows {
		text += row(n) + "\n"
	}
	return []byte(text)
}

// crm adds a key that is too large for its signature to hold, and a table that refers to it.
func crm(t *testing.T, s *site) {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "customers.csv"), csvOf("customer_code,town,segment", 5000, func(n int) string {
		return fmt.Sprintf("CUST-%06d,town %d,segment %d", 3*n+1000, n%70, n%4)
	}), 0o600))
	s.config.Sources = append(s.config.Sources, config.Source{Name: "crm", Path: folder})
}

// leads has 100 rows: 60 with a customer of their own, 37 with the same one, and 3 with strangers.
func leads(spell func(int) string) *wire.Upload {
	return &wire.Upload{Name: "fair_leads.csv", Content: csvOf("customer,stand,salary", 100, func(n int) string {
		id := 3*(70*min(n, 60)) + 1000
		if n >= 97 {
			id = 3*n + 1001
		}
		return fmt.Sprintf("%s,stand %d,%d", spell(id), n%5, 880000+n)
	})}
}

func asStored(id int) string { return fmt.Sprintf("CUST-%06d", id) }

func TestAFileFindsALargeKeyAtAnySiteAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	asker, owner := sites[0], sites[1]
	crm(t, owner)
	var mu sync.Mutex
	var sent bytes.Buffer
	asker.options.Tap = func(message []byte) {
		mu.Lock()
		defer mu.Unlock()
		sent.Write(message)
	}
	asker.start()
	owner.start().ready(2)
	asker.ready(2)
	for _, s := range sites {
		for name, spell := range map[string]func(int) string{"as stored": asStored, "as numbers": func(id int) string { return fmt.Sprint(id) }} {
			brought := must(s.Bring(t.Context(), *leads(spell)))
			own := brought.Results[0]
			if !brought.Complete || len(own.Completes) != 1 || !slices.Equal(own.Completes[0].Adds, []string{"town", "segment"}) || len(own.Joins) != 1 {
				t.Fatalf("%s at %s: %+v", name, s.config.Site, brought)
			}
			if join := own.Joins[0]; join.Rows == nil || *join.Rows != 97 || !join.RowsExact || join.Hops[0].MatchText != "97%" || join.SQL.Statement == "" {
				t.Errorf("%s at %s, the join is %+v", name, s.config.Site, join)
			}
			if !strings.Contains(fmt.Sprint(brought.Warnings), "salary may be sensitive") {
				t.Errorf("the warnings are %q", brought.Warnings)
			}
		}
		shared := must(s.Query(t.Context(), wire.Query{SRQL: `joinable("fair_leads:customer")`, With: leads(asStored)})).Columns
		if len(shared) != 1 || shared[0].Score != 61 {
			t.Errorf("at %s it shares values with %+v", s.config.Site, shared)
		}
		if _, err := s.Describe(t.Context(), "fair_leads"); !client.HasCode(err, wire.CodeName) || s.stores("fair_leads") || s.stores("stand 3") {
			t.Errorf("%s keeps the file: %v", s.config.Site, err)
		}
	}
	key := values.KeyFrom(federation.HashKey(secret))
	crossed := func(value string) bool {
		return bytes.Contains(sent.Bytes(), binary.BigEndian.AppendUint64(nil, key.Hash([]byte(strings.ToLower(value)))))
	}
	mu.Lock()
	defer mu.Unlock()
	if !crossed(asStored(1000)) || crossed("880007") || strings.Contains(sent.String(), "fair_leads") || strings.Contains(sent.String(), "CUST-001000") {
		t.Error("more or less than the hashes of open columns went to the other site")
	}
}

func TestAListOfWhichFewAreKnownStillFindsThem(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	crm(t, sites[1])
	sites[1].start()
	sites[0].start().ready(2)
	file := wire.Upload{Name: "leads.csv", Content: csvOf("who", 90, func(n int) string { return asStored(1000 + n) })}
	own := must(sites[0].Bring(t.Context(), file)).Results[0]
	if len(own.Joins) != 0 || len(own.Shares) != 1 || !strings.HasPrefix(own.Shares[0].Summary, "holds 30 of the 90 values") {
		t.Errorf("it finds %+v", own)
	}
}

func TestASiteThatRefusesSearchesIsNamedAsMissing(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	crm(t, sites[1])
	sites[1].config.Federation.ValueSearchRate = 10
	sites[1].start()
	sites[0].start().ready(2)
	if brought := must(sites[0].Bring(t.Context(), *leads(asStored))); brought.Complete || !strings.Contains(fmt.Sprint(brought.Warnings), "value_search_rate") {
		t.Errorf("it answers %+v", brought)
	}
}

// A table that is taken out of the lake and brought as a file must have the edges that it had, and leave the others' alone.
func TestABroughtTableHasTheEdgesThatItWouldHaveInTheLake(t *testing.T) {
	t.Parallel()
	_, folders := federate(t, memnet.New(0), 5)
	for i, name := range []string{"a", "b", "c", "x", "y"} { // on both sides of the file's place in the catalog
		check(t, os.Rename(folders[i], filepath.Join(filepath.Dir(folders[i]), name)))
		folders[i] = filepath.Join(filepath.Dir(folders[i]), name)
	}
	lone := func(folders ...string) *site {
		s := newSite(t, "lone", memnet.New(0).Host(1), nil, folders...)
		s.config.Federation = nil
		s.start().ready(1)
		return s
	}
	whole, rest := lone(folders...), lone(slices.Delete(slices.Clone(folders), 2, 3)...)
	file := &wire.Upload{Name: "itemd.csv", Content: must(os.ReadFile(filepath.Join(folders[2], "itemd.csv")))}
	for _, relation := range []string{"jaccardContentSim", "cosineSim", "rangeSim", "attributeNameSim", "overlap", "pkfkCandidate"} {
		for _, table := range []string{"itemb", "itemd", "iteme", "itemf"} {
			ask := func(s *site, with *wire.Upload) (found []string) {
				for _, c := range must(s.Query(t.Context(), wire.Query{SRQL: fmt.Sprintf(`%s(columns(%q))`, relation, table), With: with})).Columns {
					found = append(found, c.Table+":"+c.Column.Column)
				}
				slices.Sort(found)
				return found
			}
			if want, got := ask(whole, nil), ask(rest, file); !slices.Equal(want, got) || relation == "pkfkCandidate" && len(got) == 0 {
				t.Errorf("%s of %s: %v in the lake, %v as a file", relation, table, want, got)
			}
		}
	}
}

func TestAFileThatCannotBeUsedIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 2)
	sites[0].config.Federation = nil
	s := sites[0].start()
	s.ready(1)
	for want, file := range map[string]wire.Upload{
		"without a folder": {Name: "../leads.csv", Content: []byte("a\n1\n")},
		"is empty":         {Name: "leads.csv"},
		"holds no table":   {Name: "leads", Content: []byte{0, 1, 2}},
		"cannot read":      {Name: "leads.parquet", Content: []byte("not Parquet")},
	} {
		_, err := s.Bring(t.Context(), file)
		if !client.HasCode(err, wire.CodeBadRequest) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), s.config.DataDir) {
			t.Errorf("%s gives %v", file.Name, err)
		}
	}
	if left := must(filepath.Glob(filepath.Join(s.config.DataDir, "spill", "brought-*"))); left != nil {
		t.Errorf("%v are left", left)
	}
}
