package mongodb

import (
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"aurum/config"
	"aurum/profile/source/sourcetest"
)

func TestSample(t *testing.T) {
	db, address := newDatabase(t)
	documents := make([]bson.D, 60000)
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
