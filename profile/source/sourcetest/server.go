package sourcetest

import (
	"os"
	"testing"
)

// Server returns the address of a real server, which .ci/servers puts in an environment variable.
// Without it the test is skipped, but not in CI. Trino is too large for CI, and has a make target of its own.
func Server(t testing.TB, variable string) string {
	t.Helper()
	address := os.Getenv(variable)
	if address == "" && os.Getenv("CI") == "true" && variable != "AURUM_TEST_TRINO" {
		t.Fatalf("%s is not set", variable)
	}
	if address == "" {
		t.Skipf("%s is not set; see .ci/servers", variable)
	}
	return address
}
