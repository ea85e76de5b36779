package rows

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/blob"
	"aurum/agent/internal/site"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
	"aurum/query/sql"
)

// shopNames takes every name for a CSV file of the source shop.
type shopNames struct{}

func (shopNames) Resolve(name string) (catalog.TableID, error) {
	return catalog.TableID{Site: "hq", Source: "shop", Table: name + ".csv"}, nil
}

func (shopNames) SnapshotNumber() uint64 { return 1 }

func (shopNames) Contact(catalog.TableID) string { return "" }

// onRow is a sink that runs a function for each row.
type onRow func()

func (onRow) Columns([]sql.Column) error { return nil }

func (run onRow) Row([]any) error {
	run()
	return nil
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want the code %s", err, code)
	}
}

func openShop(t *testing.T, limits config.SQL) (*Service, *site.Site) {
	folder := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(folder, "items.csv"), []byte("id,name\n1,nut\n2,bolt\n"), 0o600))
	settings := &config.Config{Site: "hq", DataDir: t.TempDir(), SQL: limits, Sources: []config.Source{{Name: "shop", Path: folder, SQL: true}}}
	home, err := site.Open(site.Options{Config: settings, Dir: t.TempDir(), Key: values.DefaultKey(), Blobs: blob.NewStore(t.TempDir())})
	succeed(t, err)
	t.Cleanup(func() { succeed(t, home.Close()) })
	_, err = home.Refresh(t.Context(), profile.RefreshOptions{})
	succeed(t, err)
	service, err := Open(Options{Site: home, Names: func(context.Context) (Names, error) { return shopNames{}, nil }, Logger: slog.New(slog.DiscardHandler), TempDir: t.TempDir()})
	succeed(t, err)
	t.Cleanup(func() { succeed(t, service.Close()) })
	return service, home
}

func TestAStatementOverTheBoundIsRefusedUntilOneEnds(t *testing.T) {
	service, _ := openShop(t, config.SQL{MaxStatements: 1})
	run := func(sink onRow) error {
		_, err := service.SQL(t.Context(), wire.SQLRequest{SQL: "SELECT 1"}, sink)
		return err
	}
	var second error
	succeed(t, run(func() { second = run(func() {}) }))
	wantCode(t, second, wire.CodeBusy)
	succeed(t, run(func() {}))
}

func TestTheConfiguredTimeLimitEndsAStatement(t *testing.T) {
	service, _ := openShop(t, config.SQL{TimeLimit: time.Millisecond})
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
	_, err := service.SQL(t.Context(), wire.SQLRequest{SQL: endless}, onRow(func() {}))
	wantCode(t, err, wire.CodeTimeLimit)
}

func TestCloseEndsARunningStatement(t *testing.T) {
	service, _ := openShop(t, config.SQL{})
	started, ended := make(chan bool, 1), make(chan error)
	go func() {
		const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 2"
		_, err := service.SQL(t.Context(), wire.SQLRequest{SQL: endless}, onRow(func() { started <- true }))
		ended <- err
	}()
	select {
	case <-started:
	case err := <-ended:
		t.Fatal(err)
	}
	succeed(t, service.Close())
	wantCode(t, <-ended, wire.CodeRefused)
}

func TestOnlyAChangeToItsOwnSourceEndsARead(t *testing.T) {
	service, home := openShop(t, config.SQL{})
	scope := service.NewScope(auth.Caller{SQL: true}, shopNames{})
	defer scope.Close()
	table, err := scope.Table(t.Context(), "items")
	succeed(t, err)
	readAfter := func(sources ...config.Source) (rows int, err error) {
		next := *home.Settings()
		next.Sources = sources
		succeed(t, home.Reconfigure(&next))
		err = table.Read(t.Context(), source.Selection{Columns: []string{"name"}}, func(batch *source.Batch) error {
			rows += batch.Rows
			return nil
		})
		return rows, err
	}
	shop := home.Settings().Sources[0]
	if rows, err := readAfter(shop, config.Source{Name: "other", Path: t.TempDir()}); rows != 2 || err != nil {
		t.Errorf("got %d rows, %v", rows, err)
	}
	shop.SQL = false
	for _, sources := range [][]config.Source{{shop}, nil} {
		rows, err := readAfter(sources...)
		if wantCode(t, err, wire.CodeRefused); rows != 0 {
			t.Errorf("%d rows were read after their withdrawal", rows)
		}
	}
}
