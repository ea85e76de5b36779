package site

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
)

func TestPagesOfDisclosureFollowTablesAndSettings(t *testing.T) {
	options := newOptions(t)
	s := refreshed(t, open(t, options))
	agree := func(total, withheld int) {
		t.Helper()
		whole, err := s.Discloser.Disclosure(t.Context())
		check(t, err)
		for limit := 1; limit <= total+1; limit++ {
			var paged []wire.DisclosedColumn
			for offset := 0; offset < total; offset += limit {
				page, err := s.Discloser.DisclosedColumns(t.Context(), offset, limit)
				check(t, err)
				paged = append(paged, page.Results...)
				if page.Total != total || page.Levels["none"] != withheld || page.Truncated != (len(paged) < total) {
					t.Fatalf("%d from %d: %+v", limit, offset, page)
				}
			}
			if !reflect.DeepEqual(paged, whole.Results) {
				t.Fatalf("pages of %d give %+v, not %+v", limit, paged, whole.Results)
			}
		}
	}
	agree(5, 1)

	source := options.Config.Sources[0]
	check(t, os.WriteFile(filepath.Join(source.Path, "desks.csv"), []byte("floor,note\n1,warm\n2,cold\n"), 0o600))
	refreshed(t, s)
	agree(7, 2)

	settings := *options.Config
	source.Columns = []config.ColumnRule{{Match: "*:floor", Share: config.ShareNone}}
	settings.Sources = []config.Source{source}
	check(t, s.Reconfigure(&settings))
	agree(7, 1)

	if last, err := s.Discloser.DisclosedColumns(t.Context(), 100, 3); err != nil || last.Offset != 6 || len(last.Results) != 1 {
		t.Errorf("past the end: %+v, %v", last, err)
	}
}
