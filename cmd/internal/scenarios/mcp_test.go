package scenarios

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAnAssistantGetsAJoinOverStdio(t *testing.T) {
	temporary := t.TempDir()
	var complaints strings.Builder
	program := exec.Command("aurumctl", "mcp", "--local", inProject(t, "examples/data"))
	program.Env, program.Stderr = append(os.Environ(), "GORACE="+noRaceDelay, "TMPDIR="+temporary), &complaints
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: program}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "join_paths", Arguments: map[string]any{"from": "invoices", "to": "orders"}})
	if err != nil {
		t.Fatal(err)
	}
	if text := result.Content[0].(*sdk.TextContent).Text; result.IsError || !strings.Contains(text, `ON \"invoices\".\"order_ref\" = \"orders\".\"order_id\"`) {
		t.Error(text)
	}
	if err := session.Close(); err != nil || complaints.Len() > 0 {
		t.Errorf("it ended with %v: %s", err, &complaints)
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("it left %v, %v", left, err)
	}
}
