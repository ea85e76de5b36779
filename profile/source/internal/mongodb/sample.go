package mongodb

import (
	"cmp"
	"context"
	"errors"

	"github.com/zeebo/xxh3"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
)

// $sample reads a whole collection, unless that has over minSampled documents and under maxSampleShare of them are wanted.
const (
	minSampled     = 100
	maxSampleShare = 0.05
)

// A sample must reach the last of endParts parts of a collection, or come within endGaps of its mean gaps of the end.
const (
	endParts = 100
	endGaps  = 20
	endBatch = 100
)

var errReached = errors.New("the sample reaches the end")

// Sample implements source.Sampler. The server chooses the documents, so the seed has no effect.
func (d *database) Sample(ctx context.Context, table source.Table, options source.SampleOptions, emit source.Emit) (source.Sample, error) {
	db, err := d.connect()
	if err != nil {
		return source.Sample{}, err
	}
	kind, err := d.kindOf(ctx, db, table.Name)
	if err != nil {
		return source.Sample{}, err
	}
	if kind != plainCollection {
		return source.Sample{}, source.ErrNoSample
	}
	bounded, cancel := context.WithTimeout(ctx, d.cfg.Timeout())
	defer cancel()
	count, err := db.Collection(table.Name).EstimatedDocumentCount(bounded)
	if err != nil {
		return source.Sample{}, d.explain(ctx, err)
	}
	if options.Rows <= 0 || count <= minSampled || float64(options.Rows) >= maxSampleShare*float64(count) {
		return source.Sample{}, source.ErrNoSample
	}
	command := bson.D{
		{Key: "aggregate", Value: table.Name},
		{Key: "pipeline", Value: bson.A{bson.M{"$sample": bson.M{"size": options.Rows}}}},
		{Key: "cursor", Value: bson.D{}},
	}
	schema, err := nested.Read(ctx, emit, func(b *nested.Builder) error {
		f, drawn := flattener{b: b, uuids: d.uuids}, map[uint64]bool{}
		err := d.walk(ctx, db, command, d.cfg.RowsPerSecond, nil, func(document []byte) error {
			drawn[idOf(document)] = true
			return f.row(document)
		})
		if err != nil {
			return err
		}
		return d.checkEnd(ctx, db, table.Name, max(count/endParts, endGaps*count/options.Rows), drawn)
	})
	if err != nil {
		return source.Sample{}, err
	}
	schema.PrimaryKey = primaryKey(kind, schema)
	return source.Sample{Schema: schema, PartialSchema: true, TableRows: count, Estimated: true}, nil
}

// checkEnd refuses a sample that has none of the last documents, since $sample can be blind to a run of recent inserts.
func (d *database) checkEnd(ctx context.Context, db *mongo.Database, collection string, last int64, drawn map[uint64]bool) error {
	backwards := bson.D{
		{Key: "find", Value: collection},
		{Key: "sort", Value: bson.M{"$natural": -1}},
		{Key: "projection", Value: bson.M{"_id": 1}},
		{Key: "limit", Value: last},
	}
	err := d.walk(ctx, db, backwards, endBatch, nil, func(document []byte) error {
		if drawn[idOf(document)] {
			return errReached
		}
		return nil
	})
	if errors.Is(err, errReached) {
		return nil
	}
	return cmp.Or(err, source.ErrNoSample)
}

func idOf(document bson.Raw) uint64 { return xxh3.Hash(document.Lookup("_id").Value) }
