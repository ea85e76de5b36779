package imports_test

import (
	"fmt"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/imports"
	"aurum/query/knowledge"
)

// log is a catalog with what has been imported into it.
type log struct{ knowledge.Base }

func (l *log) importer() *imports.Importer {
	var tables []*catalog.Table
	for _, name := range []string{"shop/public.orders", "shop/public.totals", "shop/old.people", "files/people.csv", "more/people.csv", "files/sales_*.csv"} {
		source, table, _ := strings.Cut(name, "/")
		tables = append(tables, &catalog.Table{
			ID: catalog.TableID{Site: "hq", Source: source, Table: table}, Columns: []catalog.Column{{Name: "id"}, {Name: "order_date"}},
		})
	}
	return imports.New("hq", tables, l.Base)
}

func (l *log) apply(t testing.TB, plan imports.Plan) (outcome string) {
	for _, entry := range plan.Entries {
		entry.ID = fmt.Sprint(len(l.Entries))
		var err error
		if l.Base, err = l.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprint(len(plan.Entries), plan.Unchanged, plan.Unfit)
}

func (l *log) notes() (text string) {
	for _, note := range l.Annotations().All() {
		text += fmt.Sprintf("%s=%s/%s/%v; ", note.On.FullName(), note.Text, note.Owner, note.Tags)
	}
	return text
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestADictionaryNamesTablesAsPeopleDo(t *testing.T) {
	l, rows := &log{}, []imports.Row{
		{Table: "ORDERS", Column: "Order Date", Description: "a", Tags: "x; y", Source: "SAP"},
		{Column: "ｔｏｔａｌｓ.id", Description: "b"},
		{Table: "people", Source: "more", Owner: "ana"},
		{Table: "sales_*.csv", Column: "id", Description: "c"},
		{Table: "people", Description: "which?"},
		{Table: "archive.orders", Description: "another schema's"},
		{Table: "orders", Column: "order_dat", Description: "typo"},
		{Table: "public.orders", Column: "order_date", Description: "again"},
	}
	unfit := "[{people 3 tables have that name, such as hq/files/people.csv and hq/more/people.csv} {archive.orders there is no such table} " +
		"{orders:order_dat hq/shop/public.orders has no such column; did you mean order_date?} " +
		"{public.orders:order_date an earlier row says something else of hq/shop/public.orders:order_date}]"
	same(t, l.apply(t, l.importer().Dictionary(rows)), "4 0 "+unfit)
	same(t, l.notes(), "hq/files/sales_*.csv:id=c//[]; hq/more/people.csv=/ana/[]; hq/shop/public.orders:order_date=a//[x y]; hq/shop/public.totals:id=b//[]; ")
	same(t, l.apply(t, l.importer().Dictionary(rows)), "0 4 "+unfit)
}

func TestAnEditedExportKeepsWhatOthersWroteMeanwhile(t *testing.T) {
	l := &log{}
	l.apply(t, l.importer().Dictionary([]imports.Row{{Table: "orders", Description: "a", Owner: "ana", Tags: "x, y"}, {Table: "orders", Column: "id", Description: "b"}}))
	rows := l.importer().Rows(func(id catalog.TableID) bool { return id.Table == "public.orders" })
	same(t, l.apply(t, l.importer().Dictionary(rows)), "0 2 []")

	l.apply(t, l.importer().Dictionary([]imports.Row{
		{Table: "orders", Description: "theirs"}, {Table: "orders", Column: "id", Description: "theirs"}, {Table: "orders", Column: "order_date", Description: "theirs"},
	}))
	rows[0].Owner, rows[0].Tags, rows[1].Description = "", "y, z", "mine"
	for _, want := range []string{"1 0 ", "0 1 "} {
		if got := l.apply(t, l.importer().Dictionary(rows)); !strings.HasPrefix(got, want+"[{hq/shop/public.orders:id the note has changed") {
			t.Error(got)
		}
	}
	same(t, l.notes(), "hq/shop/public.orders=theirs//[y z]; hq/shop/public.orders:id=theirs//[]; hq/shop/public.orders:order_date=theirs//[]; ")
}

const (
	started  = `{"eventType":"START","job":{"namespace":"n","name":"j"},"inputs":[{"name":"db.public.orders"}]}`
	finished = `{"eventType":"COMPLETE","job":{"namespace":"n","name":"j"},"outputs":[{"name":"db.public.totals"}]}`
	manifest = `{"metadata":{"dbt_schema_version":"/dbt/manifest/v12.json","project_name":"p"},
		"sources":{"source.p.s.orders":{"resource_type":"source","name":"orders","schema":"public","source_name":"s","tags":"raw"}},
		"nodes":{"model.p.hidden":{"resource_type":"model","name":"hidden","schema":"public","depends_on":{"nodes":["source.p.s.orders"]}},
		"model.p.totals":{"resource_type":"model","name":"totals","schema":"public","depends_on":{"nodes":["model.p.hidden"]}}}}`
)

func (l *log) flows() (text string) {
	for _, flow := range l.Flows() {
		text += fmt.Sprint(flow.Kind, " ", flow.ID, fmt.Sprint(flow.Uses), "; ")
	}
	return text
}

func TestTheEventsOfARunAddUpAndTheNextRunWritesNothing(t *testing.T) {
	l := &log{}
	send := func(event string) string {
		plan, err := l.importer().OpenLineage([]byte(event))
		if err != nil {
			t.Fatal(err)
		}
		return l.apply(t, plan)
	}
	send(started)
	same(t, l.flows(), "job hq/job:n/j[hq/shop/public.orders]; ")
	send(finished)
	same(t, l.flows(), "job output hq/shop/public.totals[hq/shop/public.orders]; ")
	same(t, send(started)+send(finished)+send("["+started+","+finished+"]"), strings.Repeat("0 1 []", 3))
	same(t, send(`{"eventType":"FAIL","job":{"name":"k"},"inputs":[{"name":"orders"}]}`), "0 0 []")
}

func TestAModelOutsideTheCatalogIsPassedOverAndNotNamedInTheLog(t *testing.T) {
	l := &log{}
	for _, step := range [][2]string{
		{manifest, "dbt model hq/shop/public.totals[hq/shop/public.orders]; "},
		{strings.Replace(manifest, `["model.p.hidden"]`, "[]", 1), ""},
	} {
		plan, err := l.importer().DBT([]byte(step[0]))
		if err != nil {
			t.Fatal(err)
		}
		l.apply(t, plan)
		same(t, l.flows(), step[1])
	}
}

func FuzzImportingTwiceChangesNothing(f *testing.F) {
	for _, file := range []string{started + finished, manifest, "", "[1]", `{"metadata":{"dbt_schema_version":"/manifest/"},"nodes":{"a":null}}`} {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		l := &log{}
		events, _ := l.importer().OpenLineage(file)
		l.apply(t, events)
		plan, _ := l.importer().DBT(file)
		l.apply(t, plan)
		if again, _ := l.importer().DBT(file); again.Entries != nil {
			t.Errorf("%+v", again)
		}
	})
}
