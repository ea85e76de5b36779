package s3

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"aurum/profile/source/internal/objects"
)

func TestAddress(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:2")
	t.Setenv("AWS_REGION", "eu-west-1")
	for given, want := range map[string]string{
		"s3://lake/a%23b/": "{lake a#b/ eu-west-1 http://127.0.0.1:2 false}",
		"s3://lake?endpoint=localhost:3&region=r&anonymous": "{lake  r https://localhost:3 true}",
		"s3://key:hunter2@lake":                             "takes no credentials",
		"s3://key:hunter2/x@lake":                           "malformed",
		"s3://lake?secret=hunter2":                          "parameters",
		"s3://lake?endpoint=http://a:hunter2@localhost":     "without a user",
		"s3://lake?endpoint=":                               "endpoint must be",
		"s3://localhost:9000/lake":                          "bucket's name",
		"s3://lake?anonymous=maybe":                         "true or false",
	} {
		store, err := Open(given)
		got := fmt.Sprint(err)
		if err == nil {
			b := store.Bucket.(*bucket)
			region, _ := b.client.GetBucketLocation(t.Context(), b.name) // a given region is not asked for
			got = fmt.Sprintf("{%s %s %s %v %v}", store.Name, store.Key, region, store.Endpoint, b.anonymous)
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestCredentialChain(t *testing.T) {
	var asked atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		switch name := filepath.Base(r.URL.Path); {
		case r.Method == http.MethodPost:
			fmt.Fprint(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult><Credentials>`+
				`<AccessKeyId>web</AccessKeyId><SecretAccessKey>s</SecretAccessKey></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`)
		case name == "token" || name == "security-credentials":
			fmt.Fprint(w, "instance")
		default:
			fmt.Fprintf(w, `{"Code":"Success","AccessKeyId":%q,"SecretAccessKey":"s"}`, name)
		}
	}))
	defer mock.Close()
	shared := filepath.Join(t.TempDir(), "credentials")
	must(t, os.WriteFile(shared, []byte("[team]\naws_access_key_id=profile\naws_secret_access_key=s\n"), 0o600))
	broken := filepath.Join(t.TempDir(), "credentials")
	must(t, os.WriteFile(broken, []byte("[default]\naws_access_key_id=half\n"), 0o600))
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_SHARED_CREDENTIALS_FILE": shared,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT": mock.URL, "AWS_ENDPOINT_URL_STS": mock.URL,
	} {
		t.Setenv(name, value)
	}
	if _, err := new(chain).Retrieve(); !errors.Is(err, errNoCredentials) || asked.Load() > 0 {
		t.Fatalf("with the instance's service disabled: %d requests, error %v", asked.Load(), err)
	}
	// Each step outranks those before it.
	for _, step := range []struct{ variable, value, want string }{
		{"AWS_EC2_METADATA_DISABLED", "false", "instance"},
		{"AWS_EC2_METADATA_DISABLED", "true", string(errNoCredentials)},
		{"AWS_CONTAINER_CREDENTIALS_FULL_URI", mock.URL + "/container", "container"},
		{"AWS_WEB_IDENTITY_TOKEN_FILE", shared, "web"},
		{"AWS_SHARED_CREDENTIALS_FILE", broken, "the default AWS profile"},
		{"AWS_SHARED_CREDENTIALS_FILE", shared, "web"},
		{"AWS_PROFILE", "typo", "the profile in AWS_PROFILE"},
		{"AWS_PROFILE", "team", "profile"},
		{"AWS_ACCESS_KEY_ID", "environment", "AWS_ACCESS_KEY_ID is set, but"},
		{"AWS_SECRET_ACCESS_KEY", "s", "environment"},
	} {
		t.Setenv(step.variable, step.value)
		value, err := new(chain).Retrieve()
		if value.AccessKeyID != step.want && (err == nil || !strings.HasPrefix(err.Error(), step.want)) {
			t.Errorf("%s: got key %q, error %v", step.variable, value.AccessKeyID, err)
		}
	}
}

func TestBrokenBodyIsResumed(t *testing.T) {
	content := strings.Repeat("0123456789", 100)
	var breaks atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		var body io.ReadSeeker = strings.NewReader(content)
		if r.Method == http.MethodGet && breaks.Add(-1) >= 0 {
			body = struct {
				io.Reader
				io.Seeker
			}{io.LimitReader(body, 7), body}
		}
		http.ServeContent(w, r, "a.txt", time.Unix(1e9, 0), body)
	}))
	defer mock.Close()
	store, err := Open("s3://lake?anonymous&region=r&endpoint=" + mock.URL)
	must(t, err)
	for _, times := range []int32{objects.MaxAttempts - 1, objects.MaxAttempts} {
		breaks.Store(times)
		file, err := store.Open(t.Context(), "a.txt")
		must(t, err)
		if got, err := io.ReadAll(file); (err == nil) != (times < objects.MaxAttempts) || err == nil && string(got) != content {
			t.Errorf("after %d breaks: %d bytes, error %v", times, len(got), err)
		}
	}
}
