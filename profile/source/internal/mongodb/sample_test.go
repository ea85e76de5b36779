package mongodb

import (
	"errors"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

func TestSample(t *testing.T) {
	db, address := newDatabase(t)
	documents := make([]bson.D, 20000)
	for i := range documents {
		documents[i] = bson.D{{Key: "n", Value: float64(i) / 7}, {Key: "to", Value: bson.M{"at": time.Unix(int64(i), 0)}}}
	}
	_, err := db.Collection("orders").InsertMany(t.Context(), documents)
	must(t, err)
	_, err = db.Collection("few").InsertMany(t.Context(), documents[:minSampled])
	must(t, err)
	must(t, db.CreateView(t.Context(), "seen", "orders", bson.A{}))
	src := open(t, config.Source{URL: address.String(), Views: true})
	sourcetest.CheckSampler(t, src, "orders", 0)
	sourcetest.WantNoSample(t, src, "seen", int64(len(documents)))
	sourcetest.WantNoSample(t, src, "few", minSampled)
}

func TestASampleThatMissesTheEndIsRefused(t *testing.T) {
	db, address := newDatabase(t)
	documents := make([]bson.M, 1000)
	for i := range documents {
		documents[i] = bson.M{"_id": -i}
	}
	_, err := db.Collection("orders").InsertMany(t.Context(), documents)
	must(t, err)
	d := open(t, config.Source{URL: address.String()}).(*database)
	connected, err := d.connect()
	must(t, err)
	for place, want := range map[int]error{999: nil, 700: nil, 699: source.ErrNoSample} {
		document, err := bson.Marshal(documents[place])
		must(t, err)
		if err := d.checkEnd(t.Context(), connected, "orders", 300, map[uint64]bool{idOf(document): true}); !errors.Is(err, want) {
			t.Errorf("a sample of document %d gave %v, want %v", place, err, want)
		}
	}
}
