package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
)

func TestARuleIsFoundKeptAndReportedWhenItGetsWorse(t *testing.T) {
	folder := t.TempDir()
	write := func(wrong int) {
		text := "stay,postcode,town\n"
		for i := range 400 {
			town := fmt.Sprint("Town ", i%40/4)
			if i < wrong {
				town = "Else <b>where"
			}
			text += fmt.Sprintf("%d,P%d,%s\n", i, i%40, town)
		}
		check(t, os.WriteFile(filepath.Join(folder, "stays.csv"), []byte(text), 0o600))
	}
	write(2)
	s := ownSites(t, config.Config{Site: "hq", Sources: []config.Source{{Name: "inn", Path: folder, SQL: true}}})[0]
	b := visit(t, s, pageURL("table", "name", "hq/inn/stays.csv"))
	b.sees(".rules", "No rule is kept.")
	b.click(".rules button", "Find rules")
	b.click(".rules summary", "The rows that break it")
	b.sees(".rules", "postcode fixes town", "2 rows", "Else <b>where", "Town 0")
	b.click(".rules button", "Keep")
	b.sees(".rules", "kept by", "Drop")
	b.screenshots("rules")

	write(7)
	must(s.Refresh(t.Context(), wire.RefreshRequest{}))
	b.click("header a", "Changes")
	b.sees(".changes", "postcode fixes town", "from 2 of 400 to 7 of 400")
	b.click(".changes a", "stays.csv")
	b.sees(".rules", "7 rows")
	b.click(".rules button", "Drop")
	b.sees(".rules", "Keep")
}
