package mongodb

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
)

// $sample reads a whole collection, unless that has over minSampled documents and under maxSampleShare of them are wanted.
const (
	minSampled     = 100
	maxSampleShare = 0.05
)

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
	schema, err := nested.Read(ctx, emit, func(b *nested.Builder) error { return d.walk(ctx, db, command, nil, b) })
	if err != nil {
		return source.Sample{}, err
	}
	schema.PrimaryKey = primaryKey(kind, schema)
	return source.Sample{Schema: schema, PartialSchema: true, TableRows: count, Estimated: true}, nil
}
