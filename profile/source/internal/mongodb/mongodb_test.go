package mongodb

import (
	"context"
	"crypto/rand"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDatabase(t *testing.T) (*mongo.Database, *url.URL) {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_MONGODB"))
	must(t, err)
	client, err := mongo.Connect(options.Client().ApplyURI(address.String()))
	must(t, err)
	db := client.Database("aurum_" + rand.Text())
	t.Cleanup(func() {
		must(t, db.Drop(context.Background()))
		must(t, client.Disconnect(context.Background()))
	})
	address.Path = "/" + db.Name()
	return db, address
}

func open(t *testing.T, cfg config.Source) source.Source {
	src, err := Open(cfg)
	must(t, err)
	t.Cleanup(func() { must(t, src.Close()) })
	return src
}

// withoutID hides the first column, which the server adds to every document.
type withoutID struct{ source.Source }

func (w withoutID) Scan(ctx context.Context, table source.Table, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	schema, err := w.Source.Scan(ctx, table, options, func(batch *source.Batch) error {
		var cells []source.Span
		for row := range slices.Chunk(batch.Cells, batch.Width) {
			cells = append(cells, row[1:]...)
		}
		batch.Cells, batch.Width = cells, batch.Width-1
		return emit(batch)
	})
	schema.Columns = schema.Columns[min(1, len(schema.Columns)):]
	return schema, err
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		db, address := newDatabase(t)
		drop := func(name string) { must(t, db.Collection(name).Drop(t.Context())) }
		put := func(name string, table sourcetest.Table) string {
			drop(name)
			must(t, db.CreateCollection(t.Context(), name))
			documents := make([]bson.D, len(table.Rows))
			for i, row := range table.Rows {
				for j, cell := range row {
					documents[i] = append(documents[i], bson.E{Key: table.Columns[j], Value: cell})
				}
			}
			if len(documents) > 0 {
				_, err := db.Collection(name).InsertMany(t.Context(), documents)
				must(t, err)
			}
			return name
		}
		return sourcetest.Fixture{Source: withoutID{open(t, config.Source{URL: address.String()})}, Put: put, Drop: drop, Schemaless: true}
	})
}

func TestTypesViewsAndTimeout(t *testing.T) {
	db, address := newDatabase(t)
	var document bson.D
	must(t, bson.UnmarshalExtJSON([]byte(`{"_id":{"$oid":"65b9a0000000000000000abc"},"at":{"$date":"2024-01-31T13:05:00.5Z"},
		"sum":{"$numberDecimal":"90000000000000000001.25"},"x":0.1,"n":7,"ok":true,"none":null,
		"id":{"$uuid":"bbd05ae7-76e5-4f1a-a31f-247408251fc9"},"raw":{"$binary":{"base64":"aGk=","subType":"00"}},
		"to":{"city":"Köln"},"items":[{"sku":"a"},{"sku":"b"}]}`), false, &document))
	_, err := db.Collection("orders").InsertOne(t.Context(), document)
	must(t, err)
	slow := bson.M{"$function": bson.M{"body": "function() { for (const end = Date.now() + 3000; Date.now() < end;) {} }", "args": bson.A{}, "lang": "js"}}
	must(t, db.CreateView(t.Context(), "slow", "orders", bson.A{bson.M{"$set": bson.M{"x": slow}}}))
	scan := func(src source.Source, name string) (string, source.Schema) {
		return sourcetest.Spell(func(emit source.Emit) (source.Schema, error) {
			return src.Scan(t.Context(), source.Table{Name: name}, source.ScanOptions{}, emit)
		})
	}

	plain := open(t, config.Source{URL: address.String(), Limits: config.Limits{RowsPerSecond: 100}})
	got, schema := scan(plain, "orders")
	const want = "_id,at,sum,x,n,ok,none,id,raw,to.city,items.sku | 65b9a0000000000000000abc,2024-01-31T13:05:00.5Z," +
		"90000000000000000001.25,0.1,7,true,,bbd05ae7-76e5-4f1a-a31f-247408251fc9,hi,Köln,a+b"
	if got != want || schema.Columns[2].Hint != source.HintNumber || schema.Columns[8].Hint != source.HintBinary || !slices.Equal(schema.PrimaryKey, []string{"_id"}) {
		t.Errorf("got %s, %+v", got, schema)
	}
	if names := slices.Sorted(maps.Keys(sourcetest.List(t, plain))); !slices.Equal(names, []string{"orders"}) {
		t.Errorf("listed %q", names)
	}
	if names := slices.Sorted(maps.Keys(sourcetest.List(t, open(t, config.Source{URL: address.String(), Views: true})))); !slices.Equal(names, []string{"orders", "slow"}) {
		t.Errorf("with views, listed %q", names)
	}
	hasty := open(t, config.Source{URL: address.String(), Limits: config.Limits{StatementTimeout: 100 * time.Millisecond}})
	if got, _ := scan(hasty, "slow"); !strings.Contains(got, "statement_timeout") {
		t.Errorf("a slow view gave %s", got)
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	host := silent.Addr().String()
	refused := func(address string) {
		src, err := Open(config.Source{URL: address})
		if err == nil {
			_, err = src.List(t.Context())
			must(t, src.Close())
		}
		if err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %v", address, err)
		}
	}
	for _, rest := range []string{"hunter2@" + host, "hunter%zz@" + host + "/db", "hunter/2@" + host + "/db", "hunter2@" + host + "/db?serverSelectionTimeoutMS=50&connectTimeoutMS=50"} {
		refused("mongodb://reader:" + rest)
	}
	_, address := newDatabase(t)
	address.User = url.UserPassword("nobody", "hunter2")
	refused(address.String())
}

func TestALegacyUUIDIsReadInTheOrderThatTheURLNames(t *testing.T) {
	db, address := newDatabase(t)
	_, err := db.Collection("c").InsertOne(t.Context(), bson.M{"_id": bson.Binary{Subtype: bson.TypeBinaryUUIDOld, Data: []byte("0123456789abcdef")}})
	must(t, err)
	for order, want := range map[string]string{
		"standard": "0123456789abcdef", "pythonLegacy": "30313233-3435-3637-3839-616263646566",
		"javaLegacy": "37363534-3332-3130-6665-646362613938", "csharpLegacy": "33323130-3534-3736-3839-616263646566",
	} {
		table, schema, err := sourcetest.Read(t.Context(), open(t, config.Source{URL: address.String() + "?uuidRepresentation=" + order}), source.Table{Name: "c"})
		must(t, err)
		if table.Rows[0][0] != want || (len(schema.Warnings) > 0) != (order == "standard") {
			t.Errorf("%s: got %q, %q", order, table.Rows, schema.Warnings)
		}
	}
}
