package agent_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func (s *site) fetch(path string) string {
	response := httptest.NewRecorder()
	s.agent.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
	return response.Body.String()
}

func (s *site) reports(figures ...string) error {
	text := s.fetch("/metrics")
	for _, figure := range figures {
		if !strings.Contains(text, "\n"+figure+"\n") {
			return fmt.Errorf("no %s in\n%s", figure, text)
		}
	}
	return nil
}

func TestMetricsPassTheLinterAndNameNoData(t *testing.T) {
	sites, _ := federate(t, memnet.New(0), 1)
	s := sites[0].start()
	status := s.ready(1)
	s.fetch("/v1/describe?table=itemb")
	s.fetch("/itemb")
	check(t, s.reports("aurum_tables 1", "aurum_columns 4", "aurum_quorum 1", "aurum_leader 1", "aurum_stale_tables 0",
		fmt.Sprint("aurum_snapshot ", status.Snapshot), `aurum_refreshes_total{outcome="ok"} 1`,
		`aurum_http_requests_total{route="/",status="404"} 1`))
	text := s.fetch("/metrics")
	if problems := must(promlint.New(strings.NewReader(text)).Lint()); len(problems) > 0 {
		t.Error(problems)
	}
	if strings.Contains(text, "itemb") || strings.Contains(text, "source0") {
		t.Errorf("a name from the data is in\n%s", text)
	}
}

// Without a handover, the others name the old leader until their timeout, and then none until they have elected one.
func TestALeaderThatStopsHasASuccessorAlready(t *testing.T) {
	sites, _ := federate(t, memnet.New(0), 3)
	for _, s := range sites {
		s.options.Tick = 4 * tick // the handover must end within one, also on a busy machine
		s.start()
	}
	leader := sites[0].ready(3).Leader
	old := slices.IndexFunc(sites, func(s *site) bool { return s.config.Site == leader })
	sites[old].stop()
	sites = slices.Delete(sites, old, old+1)
	if !slices.ContainsFunc(sites, func(s *site) bool {
		return slices.ContainsFunc(must(s.Members(t.Context())).Results, func(m wire.Member) bool { return m.Leader && m.Site == s.config.Site })
	}) {
		t.Fatal("nobody leads")
	}
	eventually(t, func() error {
		return sites[0].reports("aurum_members 3", "aurum_members_alive 2", "aurum_quorum 1", "aurum_stale_tables 1")
	})
}
