package web_test

import (
	"testing"
)

func TestAnUnknownPageSaysSo(t *testing.T) {
	b := visit(t, shared(t).sales, "#/nowhere")
	b.sees("main [role=alert]", "There is no such page.")
	b.click("#theme", "")
	b.fill("#search input", "abc")
}
