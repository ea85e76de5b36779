package postgres

import (
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/sourcetest"
)

func TestTheParametersOfLibpqWorkOrAreRefusedByName(t *testing.T) {
	s := newServer(t)
	for query, refusal := range map[string]string{
		"keepalives=1&keepalives_idle=30&keepalives_count=3&gssencmode=disable&tcp_user_timeout=9000": "",
		"hostaddr=127.0.0.1": "", "hostaddr=nowhere": "hostaddr", "gssencmode=require": "gssencmode", "keepalives=yes": "keepalives",
		"sslcrl=revoked.pem": "sslcrl", "no_such_setting=1": "parameters of the URL",
	} {
		address := s.URL
		if address.RawQuery = query; strings.HasPrefix(query, "hostaddr") {
			address.Host = "never-looked-up.invalid:" + address.Port()
		}
		_, err := s.Source(config.Source{URL: address.String()}).List(t.Context())
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func TestAStandbyAndAPoolerGiveThePrimarysRowsAndChanges(t *testing.T) {
	for _, variable := range []string{"AURUM_TEST_POSTGRES_STANDBY", "AURUM_TEST_POSTGRES_POOLER"} {
		t.Run(variable, func(t *testing.T) {
			s := newServer(t)
			other := s.URL
			other.Host = sourcetest.Server(t, variable)
			catchUp := func() {
				s.Await("SELECT bool_and(replay_lsn >= '"+s.Exec("SELECT pg_current_wal_lsn()")+"') FROM pg_stat_replication", "t")
			}
			s.Exec("CREATE TABLE orders (id int PRIMARY KEY, code text UNIQUE, at timestamptz); INSERT INTO orders VALUES (1, 'a', '2024-01-31 13:05+02')")
			catchUp()
			src := s.Source(config.Source{URL: other.String()})
			before := sourcetest.List(t, src)["public.orders"].Version
			rows, schema := relationaltest.Read(t, src, "public.orders")
			if len(rows) != 1 || rows[0][2] != "2024-01-31T11:05:00Z" || len(schema.UniqueKeys) != 1 {
				t.Errorf("got %v, %+v", rows, schema)
			}
			s.Exec("UPDATE orders SET code = 'b'")
			catchUp()
			if after := sourcetest.List(t, src)["public.orders"].Version; after != "" && after == before {
				t.Errorf("the version is still %q", after)
			}
		})
	}
}
