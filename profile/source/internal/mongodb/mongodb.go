// Package mongodb reads the collections of one MongoDB database.
package mongodb

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"

	"aurum/config"
	"aurum/profile/source"
)

// connectTimeout bounds the search for a server, unless the URL sets another.
const connectTimeout = 10 * time.Second

type database struct {
	cfg     config.Source
	name    string
	secrets []string
	uuids   uuidOrder

	lock     sync.Mutex
	client   *mongo.Client
	readFrom *readpref.ReadPref
}

// Open returns the database that a mongodb:// or mongodb+srv:// URL names. It does no I/O.
func Open(cfg config.Source) (source.Source, error) {
	// net/url refuses a list of hosts, and the driver's parser looks up DNS records.
	scheme, rest, _ := strings.Cut(cfg.URL, "://")
	cfg.URL = strings.ToLower(scheme) + "://" + rest
	rest, query, _ := strings.Cut(rest, "?")
	hosts, path, _ := strings.Cut(rest, "/")
	name, err := url.PathUnescape(path)
	if err != nil || name == "" || strings.ContainsAny(path, "/@") {
		return nil, errors.New("expected mongodb://user:password@host/database, with any of @ : / ? % in the password percent-encoded")
	}
	d := &database{cfg: cfg, name: name}
	if at := strings.LastIndex(hosts, "@"); at >= 0 {
		_, password, _ := strings.Cut(hosts[:at], ":")
		d.addSecret(password)
	}
	for option := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(option, "="); strings.Contains(strings.ToLower(key), "password") || strings.EqualFold(key, "authMechanismProperties") {
			d.addSecret(value)
		} else if strings.EqualFold(key, "uuidRepresentation") {
			if d.uuids, err = uuidOrderNamed(value); err != nil {
				return nil, err
			}
		}
	}
	return d, nil
}

func (d *database) addSecret(secret string) {
	plain, _ := url.PathUnescape(secret)
	d.secrets = slices.DeleteFunc(append(d.secrets, secret, plain), func(s string) bool { return s == "" })
}

func (d *database) connect() (*mongo.Database, error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.client == nil {
		settings := options.Client().SetAppName("aurum").SetReadPreference(readpref.SecondaryPreferred()).
			SetConnectTimeout(connectTimeout).SetServerSelectionTimeout(connectTimeout).
			ApplyURI(d.cfg.URL).SetMaxPoolSize(uint64(d.cfg.Connections()))
		settings.Timeout = nil // statement_timeout takes its place
		client, err := mongo.Connect(settings)
		if err != nil {
			// The driver may quote any piece of the URL.
			return nil, errors.New("the URL cannot be used: check its options, the files that they name, the percent-encoding of the password and, for mongodb+srv, the host's DNS records")
		}
		d.client, d.readFrom = client, settings.ReadPreference
	}
	return d.client.Database(d.name), nil
}

// explain words a driver's error without secrets, and without the server's message, which may quote a document.
func (d *database) explain(ctx context.Context, err error) error {
	var refusal mongo.CommandError
	text := err.Error()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case strings.Contains(text, "auth error"):
		return errors.New("the server refused the login; check the user, the password and the URL's authSource")
	case errors.Is(err, errOverdue), errors.As(err, &refusal) && refusal.IsMaxTimeMSExpiredError():
		return fmt.Errorf("reading took longer than %s; raise the source's statement_timeout", d.cfg.Timeout())
	case refusal.Name == "Interrupted":
		return fmt.Errorf("the server stopped the read: it was killed, or outran the source's statement_timeout of %s", d.cfg.Timeout())
	case refusal.Name == "Unauthorized":
		return errors.New("the user may not read this; grant it the read role on the database")
	case refusal.Code != 0:
		return fmt.Errorf("the server answered %s (code %d)", refusal.Name, refusal.Code)
	}
	for _, secret := range d.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return errors.New(text)
}

// collections lists names in the one way that needs no more than the right to read them.
func (d *database) collections(ctx context.Context, db *mongo.Database, filter bson.D) ([]mongo.CollectionSpecification, error) {
	bounded, cancel := context.WithTimeout(ctx, d.cfg.Timeout())
	defer cancel()
	found, err := db.ListCollectionSpecifications(bounded, filter, options.ListCollections().SetNameOnly(true).SetAuthorizedCollections(true))
	if err != nil {
		return nil, d.explain(ctx, err)
	}
	return found, nil
}

// List implements source.Source. MongoDB has no free evidence of change, so tables have no version.
func (d *database) List(ctx context.Context) (source.Listing, error) {
	db, err := d.connect()
	if err != nil {
		return source.Listing{}, err
	}
	found, err := d.collections(ctx, db, bson.D{})
	if err != nil {
		return source.Listing{}, err
	}
	var listing source.Listing
	for _, collection := range found {
		if !strings.HasPrefix(collection.Name, "system.") && !strings.HasPrefix(collection.Name, "enxcol_.") && (collection.Type != "view" || d.cfg.Views) {
			listing.Tables = append(listing.Tables, source.Table{Name: collection.Name})
		}
	}
	slices.SortFunc(listing.Tables, func(a, b source.Table) int { return strings.Compare(a.Name, b.Name) })
	return listing, nil
}

// Close implements source.Source.
func (d *database) Close() error {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.client == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	client := d.client
	d.client = nil
	return client.Disconnect(ctx)
}
