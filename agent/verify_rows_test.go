package agent_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func TestExampleRowsNeedWhatSQLNeeds(t *testing.T) {
	t.Parallel()
	for _, sourceAllows := range []bool{false, true} {
		folder := filepath.Join(t.TempDir(), "shop")
		writeShop(t, folder, folder)
		s := newSite(t, "lone", memnet.New(0).Host(1), nil, folder)
		s.config.Sources[0].SQL = sourceAllows
		s.start().ready(1)
		for _, callerMay := range []bool{false, true} {
			token := must(s.CreateToken(t.Context(), wire.TokenRequest{Name: fmt.Sprint(callerMay), Role: "admin", SQL: callerMay}))
			caller := must(client.New("", client.Options{Transport: handlerTransport{s.agent.Handler()}, Token: token.Secret}))
			why := ""
			if !callerMay {
				why = "needs the permission sql"
			} else if !sourceAllows {
				why = "SQL is off for the source"
			}
			for table, faults := range map[string]int64{"orders": 3, "customers": 1} {
				report := must(caller.Verify(t.Context(), table))
				text := strings.ToLower(string(must(json.Marshal(report))))
				counted := report.Orphans
				if table == "customers" {
					counted = report.Duplicates
				}
				if len(counted) != 1 || counted[0].Count != faults || strings.Contains(text, "marker") != (why == "") || !strings.Contains(text, strings.ToLower(why)) {
					t.Errorf("sql: %v, permission: %v: %s", sourceAllows, callerMay, text)
				}
			}
		}
	}
}
