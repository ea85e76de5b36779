package mongodb

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"golang.org/x/time/rate"

	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
)

var errOverdue = errors.New("the statement timeout has passed")

// Scan implements source.Source.
func (d *database) Scan(ctx context.Context, table source.Table, _ source.ScanOptions, emit source.Emit) (source.Schema, error) {
	db, err := d.connect()
	if err != nil {
		return source.Schema{}, err
	}
	// The first pass emits nothing, so pacing the batches would not slow it.
	var pace *rate.Limiter
	if d.cfg.RowsPerSecond > 0 {
		pace = rate.NewLimiter(rate.Limit(d.cfg.RowsPerSecond), d.cfg.RowsPerSecond)
	}
	f := flattener{uuids: d.uuids}
	schema, err := nested.Read(ctx, emit, func(b *nested.Builder) error {
		defer func() { pace = nil }()
		f.b = b
		return d.walk(ctx, db, bson.D{{Key: "find", Value: table.Name}}, d.cfg.RowsPerSecond, pace, f.row)
	})
	if err != nil {
		return source.Schema{}, err
	}
	// A collection that is gone reads as an empty one.
	kind, err := d.kindOf(ctx, db, table.Name)
	if err != nil {
		return source.Schema{}, err
	}
	schema.PrimaryKey, schema.Warnings = primaryKey(kind, schema), f.warnings
	return schema, nil
}

// plainCollection is the kind that is neither a view nor a time series.
const plainCollection = "collection"

func (d *database) kindOf(ctx context.Context, db *mongo.Database, name string) (string, error) {
	found, err := d.collections(ctx, db, bson.D{{Key: "name", Value: name}})
	if err != nil {
		return "", err
	}
	if len(found) == 0 {
		return "", errors.New("the collection no longer exists")
	}
	return found[0].Type, nil
}

func primaryKey(kind string, schema source.Schema) []string {
	if kind == plainCollection && slices.ContainsFunc(schema.Columns, func(c source.Column) bool { return c.Name == "_id" }) {
		return []string{"_id"}
	}
	return nil
}

// walk gives the documents that a command returns to visit, fetching batchSize at a time unless that is zero.
func (d *database) walk(ctx context.Context, db *mongo.Database, command bson.D, batchSize int, pace *rate.Limiter, visit func(document []byte) error) error {
	// The driver would turn a deadline into a second maxTimeMS.
	query, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { cancel(nil) })()
	// A server does not always heed maxTimeMS, as in a view that runs JavaScript.
	defer time.AfterFunc(d.cfg.Timeout(), func() { cancel(errOverdue) }).Stop()
	explain := func(err error) error { return d.explain(ctx, cmp.Or(context.Cause(query), err)) }

	command = append(slices.Clip(command), bson.E{Key: "maxTimeMS", Value: min(max(d.cfg.Timeout().Milliseconds(), 1), math.MaxInt32)})
	cursor, err := db.RunCommandCursor(query, command, options.RunCmd().SetReadPreference(d.preference()))
	if err != nil {
		return explain(err)
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		_ = cursor.Close(closing) // the server also ends an idle cursor by itself
	}()
	if batchSize > 0 {
		cursor.SetBatchSize(int32(min(batchSize, math.MaxInt32)))
	}
	for cursor.Next(query) {
		if pace != nil {
			if err := pace.Wait(query); err != nil {
				return explain(err)
			}
		}
		if err := visit(cursor.Current); err != nil {
			return err
		}
	}
	if err := cursor.Err(); err != nil {
		return explain(err)
	}
	return nil
}

func (d *database) preference() *readpref.ReadPref {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.readFrom
}
