package rows

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

// selfJoin joins a table of a source named shop to itself.
func selfJoin(site string) joinsql.Join {
	id := catalog.TableID{Site: site, Source: "shop", Table: "orders.csv"}
	key := catalog.ColumnID{TableID: id, Column: "id"}
	return joinsql.Join{
		Steps: []joinsql.Step{{Pairs: []joinsql.Pair{{From: key, To: key}}}},
		Tables: map[catalog.TableID]joinsql.Table{id: {
			Table: &catalog.Table{ID: id, Columns: []catalog.Column{{Name: "id", Type: catalog.Integer}}},
			Place: joinsql.Place{Trino: config.TrinoCatalog{Catalog: "hive", Schema: "raw"}},
		}},
	}
}

func TestTrinoIsAskedOnlyForACallerWithLeaveAndUnderTheRightName(t *testing.T) {
	users := make(chan string, 100)
	cluster := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		users <- r.Header.Get("X-Trino-User")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer cluster.Close()
	service, home := openShop(t, config.SQL{})
	person, err := auth.Person("ana@example.org", []string{"all"}, []config.Group{{Name: "all", Role: "reader", SQL: true}})
	succeed(t, err)
	for _, c := range []struct {
		caller           auth.Caller
		site             string
		shared           bool
		code, askedUnder string
	}{
		{person, "far", false, wire.CodeSource, "ana@example.org"},
		{person, "far", true, wire.CodeSource, "joiner"},
		{auth.Caller{Name: "root", SQL: true}, "far", false, wire.CodeSource, "joiner"},
		{auth.Caller{Name: "none"}, "far", false, wire.CodeForbidden, ""},
		{auth.Caller{Name: "namesake", SQLSources: []string{"shop"}}, "far", false, wire.CodeForbidden, ""},
		{auth.Caller{Name: "other", SQLSources: []string{"other"}}, "hq", false, wire.CodeForbidden, ""},
	} {
		settings := *home.Settings()
		settings.TrinoCluster = config.TrinoCluster{URL: strings.Replace(cluster.URL, "http://", "trino://joiner@", 1), SharedUser: c.shared}
		succeed(t, home.Reconfigure(&settings))
		_, _, err := service.RunJoin(auth.With(t.Context(), c.caller), selfJoin(c.site))
		wantCode(t, err, c.code)
		user := ""
		for len(users) > 0 {
			user = <-users
		}
		if user != c.askedUnder {
			t.Errorf("%s was sent as %q, want %q", c.caller.Name, user, c.askedUnder)
		}
	}
}
