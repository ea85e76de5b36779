package s3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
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
		at, err := parseAddress(given)
		got := fmt.Sprintf("{%s %s %s %v %v}", at.bucket, at.key, at.region, at.endpoint, at.anonymous)
		if err != nil {
			got = err.Error()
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
	store, err := newStore("s3://lake?anonymous&region=r&endpoint=" + mock.URL)
	must(t, err)
	for _, times := range []int32{MaxAttempts - 1, MaxAttempts} {
		breaks.Store(times)
		file, err := store.Open(t.Context(), "a.txt")
		must(t, err)
		if got, err := io.ReadAll(file); (err == nil) != (times < MaxAttempts) || err == nil && string(got) != content {
			t.Errorf("after %d breaks: %d bytes, error %v", times, len(got), err)
		}
	}
}

func TestReaderAgreesWithMemory(t *testing.T) {
	content, requests := make([]byte, 70*blockBytes+123), 0
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	fetch := func(into []byte, offset int64) error {
		requests++
		copy(into, content[offset:offset+int64(len(into))])
		return nil
	}
	size := int64(len(content))
	must(t, iotest.TestReader(newReader(1000, fetch), content[:1000]))
	for _, inOrder := range []io.Reader{newReader(size, fetch), io.NewSectionReader(newReader(size, fetch), 0, size)} {
		requests = 0
		if got, err := io.ReadAll(inOrder); err != nil || !bytes.Equal(got, content) || requests > 8 {
			t.Errorf("%T: %d bytes in %d requests, error %v", inOrder, len(got), requests, err)
		}
	}
	remote, random := newReader(size, fetch), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		got, offset := make([]byte, 1+random.IntN(3*blockBytes)), random.Int64N(size)
		want := content[offset:min(size, offset+int64(len(got)))]
		if n, err := remote.ReadAt(got, offset); !bytes.Equal(got[:n], want) || (err != nil) != (n < len(got)) {
			t.Fatalf("%d bytes at %d: read %d, error %v", len(got), offset, n, err)
		}
	}
}
