package registry

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

// remote is a new bucket on a server on loopback. Putting nil removes an object.
type remote struct {
	url func(prefix string) string
	put func(key string, content []byte) error
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func address(scheme, bucket, query string) func(string) string {
	return func(prefix string) string {
		return (&url.URL{Scheme: scheme, Host: bucket, Path: "/" + prefix, RawQuery: query}).String()
	}
}

func onAzurite(t *testing.T, name string) remote {
	endpoint := sourcetest.Server(t, "AURUM_TEST_AZURE")
	key, err := container.NewSharedKeyCredential("aurum", os.Getenv("AZURE_STORAGE_KEY"))
	check(t, err)
	client, err := container.NewClientWithSharedKeyCredential(endpoint+"/"+name, key, nil)
	check(t, err)
	_, err = client.Create(t.Context(), nil)
	check(t, err)
	return remote{address("az", name, "account=aurum&endpoint="+endpoint), func(key string, content []byte) (err error) {
		if content == nil {
			_, err = client.NewBlobClient(key).Delete(t.Context(), nil)
		} else {
			_, err = client.NewBlockBlobClient(key).UploadBuffer(t.Context(), content, nil)
		}
		return err
	}}
}

func onGCSEmulator(t *testing.T, name string) remote {
	endpoint := sourcetest.Server(t, "AURUM_TEST_GCS")
	send := func(method, path, kind string, body []byte) error {
		request, _ := http.NewRequestWithContext(t.Context(), method, endpoint+path, bytes.NewReader(body))
		request.Header.Set("Content-Type", kind)
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		if answer.Body.Close(); answer.StatusCode >= http.StatusMultipleChoices {
			return fmt.Errorf("%s %s: %s", method, path, answer.Status)
		}
		return nil
	}
	check(t, send(http.MethodPost, "/storage/v1/b", "application/json", fmt.Appendf(nil, `{"name":%q}`, name)))
	return remote{address("gs", name, "anonymous&endpoint="+endpoint), func(key string, content []byte) error {
		if content == nil {
			return send(http.MethodDelete, "/storage/v1/b/"+name+"/o/"+url.PathEscape(key), "text/plain", nil)
		}
		return send(http.MethodPost, "/upload/storage/v1/b/"+name+"/o?uploadType=media&name="+url.QueryEscape(key), "application/octet-stream", content)
	}}
}

func onS3(t *testing.T, name string) remote {
	endpoint := sourcetest.Server(t, "AURUM_TEST_S3")
	client, err := minio.New(strings.TrimPrefix(endpoint, "http://"), &minio.Options{Creds: credentials.NewEnvAWS()})
	check(t, err)
	check(t, client.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}))
	return remote{address("s3", name, "endpoint="+endpoint), func(key string, content []byte) error {
		_, err := client.PutObject(t.Context(), name, key, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
		return err
	}}
}

func opened(t *testing.T, address string) source.Source {
	src, err := Open(config.Source{URL: address}, Options{})
	check(t, err)
	return src
}

func TestBuckets(t *testing.T) {
	for kind, create := range map[string]func(*testing.T, string) remote{"azure": onAzurite, "gcs": onGCSEmulator, "s3": onS3} {
		t.Run(kind, func(t *testing.T) {
			name := "aurum-" + strings.ToLower(rand.Text())
			bucket := create(t, name)
			testTableFormats(t, bucket)
			if _, err := opened(t, strings.Replace(bucket.url(""), name, "absent", 1)).List(t.Context()); err == nil || !strings.Contains(err.Error(), `"absent"; check its name`) {
				t.Errorf("a bucket that is not there: %v", err)
			}
			if kind != "s3" { // which has a suite of its own
				sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture { return fixtureIn(t, bucket) })
			}
		})
	}
}

func fixtureIn(t *testing.T, bucket remote) sourcetest.Fixture {
	prefix := t.Name() + "/"
	return sourcetest.Fixture{
		Source: opened(t, bucket.url(prefix)),
		Put: func(name string, table sourcetest.Table) string {
			var text bytes.Buffer
			check(t, csv.NewWriter(&text).WriteAll(append([][]string{table.Columns}, table.Rows...)))
			check(t, bucket.put(prefix+name+".csv", text.Bytes()))
			return name + ".csv"
		},
		Drop: func(name string) { check(t, bucket.put(prefix+name+".csv", nil)) },
	}
}

func testTableFormats(t *testing.T, bucket remote) {
	archive, err := zip.OpenReader("../internal/lakehouse/testdata/tables.zip")
	check(t, err)
	defer archive.Close()
	want := map[string]int{"delta/vectors": 36, "delta/partitions": 5, "iceberg/positions": 36}
	for table := range want {
		check(t, fs.WalkDir(archive, table, func(name string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() {
				return nil
			}
			content, _ := fs.ReadFile(archive, name)
			return bucket.put("lake/"+name, content)
		}))
	}
	src := opened(t, bucket.url("lake"))
	defer src.Close()
	listed := sourcetest.List(t, src)
	for name, rows := range want {
		if table, _, err := sourcetest.Read(t.Context(), src, listed[name]); err != nil || len(table.Rows) != rows || len(listed) != len(want) {
			t.Errorf("%s, among %d tables: %d rows, %v", name, len(listed), len(table.Rows), err)
		}
	}
}

func TestNoErrorOfABucketHoldsASecret(t *testing.T) {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.URL.Path == "/token" && strings.Contains(string(body), "good"):
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"hunter2","expires_in":3600}`)
		case r.URL.Path == "/storage/v1/b/open/o" && r.Header.Get("Authorization") == "Bearer hunter2":
			if r.URL.Query().Has("pageToken") {
				fmt.Fprint(w, `{"items":[{"name":"b.csv","size":"1","generation":"1"}]}`)
			} else {
				fmt.Fprint(w, `{"nextPageToken":"x","items":[{"name":"a.csv","size":"1","generation":"1"}]}`)
			}
		default:
			http.Error(w, "hunter2 is refused", http.StatusForbidden)
		}
	}))
	defer mock.Close()
	t.Setenv("AZURE_STORAGE_KEY", "")
	t.Setenv("AZURE_STORAGE_SAS_TOKEN", "?sig=hunter2")
	for _, c := range []struct{ url, refresh, want string }{
		{"gs://open?endpoint=", "good", "2 tables"}, {"gs://closed?endpoint=", "good", "Storage Object Viewer"}, {"gs://open?endpoint=", "bad", "were refused"},
		{"abfss://lake@firm.dfs.core.windows.net/x/?endpoint=", "", "Storage Blob Data Reader"}, {"az://lake?account=firm&key=hunter2&endpoint=", "", "parameters"},
		{"abfss://lake:hunter2@firm.dfs.core.windows.net?endpoint=", "", "takes no credentials"}, {"gs://a:hunter2@open?endpoint=", "", "takes no credentials"},
	} {
		identity, _ := json.Marshal(map[string]string{"type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": c.refresh, "token_uri": mock.URL + "/token"})
		file := filepath.Join(t.TempDir(), "identity.json")
		check(t, os.WriteFile(file, identity, 0o600))
		t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
		var listing source.Listing
		src, err := Open(config.Source{URL: c.url + mock.URL}, Options{})
		if err == nil {
			listing, err = src.List(t.Context())
		}
		if got := fmt.Sprint(len(listing.Tables), " tables ", err); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: %s", c.url, got)
		}
	}
}
