package agent_test

import (
	"bytes"
	"sync"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

func TestNoValueIsInAnyPeerMessage(t *testing.T) {
	t.Parallel()
	sites, folders := federate(t, memnet.New(1), 3)
	var mu sync.Mutex
	var sent bytes.Buffer
	for _, s := range sites {
		s.options.Tap = func(message []byte) {
			mu.Lock()
			defer mu.Unlock()
			sent.Write(message)
		}
		s.start()
	}
	converge(t, sites, loneGraph(t, folders))
	for _, s := range sites {
		hits := must(s.Query(t.Context(), wire.Query{SRQL: `valueSearch("marker-2-7")`}))
		paths := must(s.Query(t.Context(), wire.Query{SRQL: `path(table("itemb"), table("itemd"), pkfkCandidate())`}))
		if len(hits.Columns) != 2 || len(paths.Paths) == 0 {
			t.Fatalf("%s finds %+v and %+v", s.config.Site, hits, paths)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if !bytes.Contains(sent.Bytes(), []byte("itemb_code")) {
		t.Fatal("the tap did not see the signatures")
	}
	for _, value := range []string{"marker", "tag17", "731007"} {
		if bytes.Contains(bytes.ToLower(sent.Bytes()), []byte(value)) {
			t.Errorf("%q crossed the network", value)
		}
	}
}

func TestASiteDescribesWhatItWithholds(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(1), 2)
	sites[0].config.Sources[0].Columns = []config.ColumnRule{{Match: "*:tag", Share: config.ShareSchema}, {Match: "*:amount", Share: config.ShareNone}}
	for _, s := range sites {
		s.start()
	}
	for i, s := range sites {
		s.ready(2)
		columns := must(s.Describe(t.Context(), "itemb")).Results
		if own := i == 0; len(columns) != 3 || (columns[2].Distinct == 40) != own {
			t.Errorf("%s describes %+v", s.config.Site, columns)
		}
	}
}
