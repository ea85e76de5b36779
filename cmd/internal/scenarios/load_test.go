package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRowsAfterAVeryWideOneKeepTheirCells(t *testing.T) {
	folder, row := t.TempDir(), func(i int) string { return fmt.Sprintf("%d,x", i) }
	wide := "7,y" + strings.Repeat(",", 998) + "z\n"
	must(t, os.WriteFile(filepath.Join(folder, "a.csv"), []byte("a,b\n"+lines(300, row)+wide+lines(300, row)+wide+wide+lines(5, row)), 0o600))
	got, err := shell(t, "aurumctl --format csv --local '"+folder+"' sql 'SELECT count(*) n, sum(a) a, count(b) b, count(column_1000) c FROM a'", "")
	if want := "608,89731,608,3"; err != nil || !strings.Contains(got, want) {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
