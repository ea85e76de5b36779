//go:build unix

package sql

import (
	"errors"
	"testing"
	"time"
)

// Each of these would run for minutes or days inside one call.
func TestAStatementEndsAtItsLimitEvenInsideAFunction(t *testing.T) {
	const long = "printf('%.*c', 20000000, 'a')"
	for _, statement := range []string{
		"SELECT instr(" + long + ", printf('%.*c', 10000000, 'a') || 'b')",
		"SELECT " + long + " LIKE '%' || printf('%.*c', 40000, 'a') || 'b%' FROM customers",
	} {
		_, _, err := shop().run(t, statement, Limits{Time: 300 * time.Millisecond})
		if limit, ok := errors.AsType[*LimitError](err); !ok || limit.Resource != Time {
			t.Errorf("got %v", err)
		}
	}
	if _, summary, err := shop().run(t, "SELECT 1", Limits{}); err != nil || summary.Rows != 1 {
		t.Errorf("the next statement gives %v, %v", summary, err)
	}
}
