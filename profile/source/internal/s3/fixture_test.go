package s3

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/csv"
	"aurum/profile/source/internal/sqlite"
	"aurum/profile/source/sourcetest"
)

// TestMain keeps every test away from the credentials and services of the machine that it runs on.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") && name != "AWS_ACCESS_KEY_ID" && name != "AWS_SECRET_ACCESS_KEY" {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_EC2_METADATA_SERVICE_ENDPOINT": "http://127.0.0.1:0",
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_CONFIG_FILE": os.DevNull,
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, address string) source.Source {
	store, err := Open(address)
	must(t, err)
	src := files.New(store, files.Options{Formats: []files.Format{sqlite.Format(), csv.Format(config.Reading{})}})
	t.Cleanup(func() { _ = src.Close() })
	return src
}

// testBucket is a new bucket on the real server.
type testBucket struct {
	t              *testing.T
	name, endpoint string
	client         *minio.Client
}

func newBucket(t *testing.T) testBucket {
	b := testBucket{t: t, name: "aurum-" + strings.ToLower(rand.Text()), endpoint: sourcetest.Server(t, "AURUM_TEST_S3")}
	admin, err := Open(b.url(""))
	must(t, err)
	b.client = admin.Bucket.(*bucket).client.Client
	must(t, b.client.MakeBucket(t.Context(), b.name, minio.MakeBucketOptions{}))
	t.Cleanup(func() {
		ctx := context.Background()
		for range b.client.RemoveObjects(ctx, b.name, b.client.ListObjects(ctx, b.name, minio.ListObjectsOptions{Recursive: true}), minio.RemoveObjectsOptions{}) {
			t.Log("an object could not be removed")
		}
		_ = b.client.RemoveBucket(ctx, b.name)
	})
	return b
}

func (b testBucket) url(key string) string {
	return (&url.URL{Scheme: "s3", Host: b.name, Path: "/" + key, RawQuery: "endpoint=" + b.endpoint}).String()
}

func (b testBucket) put(key, content string) {
	if _, err := b.client.PutObject(b.t.Context(), b.name, key, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{}); err != nil {
		b.t.Errorf("put %s: %v", key, err)
	}
}
