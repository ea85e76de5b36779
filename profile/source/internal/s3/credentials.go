package s3

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/ini.v1"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// How long a service may take to hand out credentials. Off EC2, the instance's address may never answer.
const (
	tokenTimeout    = 15 * time.Second
	instanceTimeout = 2 * time.Second
)

// credentialsError holds our own words only: a provider's may quote a file or an answer with secrets in it.
type credentialsError string

func (e credentialsError) Error() string { return string(e) }

const errNoCredentials = credentialsError("no AWS credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, " +
	"or add ?anonymous=true for a public bucket")

// chain is the usual order of AWS credentials. Unlike minio's, it neither turns anonymous nor takes
// another identity when one that was asked for fails, and it honours AWS_EC2_METADATA_DISABLED.
type chain struct {
	region  string
	current credentials.Provider
}

// step is one place to look. If it has no credentials, failure ends the search; nil goes on to the next.
type step struct {
	provider credentials.Provider
	failure  error
}

func (c *chain) steps() []step {
	environment, profile := step{provider: &credentials.EnvAWS{}}, step{provider: &credentials.FileAWSCredentials{}}
	if os.Getenv("AWS_ACCESS_KEY_ID") != "" {
		environment.failure = credentialsError("AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not")
	}
	if os.Getenv("AWS_PROFILE") != "" {
		profile.failure = credentialsError("the profile in AWS_PROFILE gave no credentials; it needs keys, a credential_process or a current SSO login")
	} else if hasDefaultIdentity() {
		profile.failure = credentialsError("the default AWS profile gave no credentials; it needs keys, a credential_process or a current SSO login")
	}
	steps := []step{environment, profile}
	// The provider picks among its three services by the same variables. Those on this host are never asked through a proxy.
	role := &credentials.IAM{Region: c.region, Client: &http.Client{Timeout: tokenTimeout, Transport: &http.Transport{DisableKeepAlives: true}}}
	switch {
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		role.Client.Transport = nil
		role.Endpoint = cmp.Or(os.Getenv("AWS_ENDPOINT_URL_STS"), os.Getenv("AWS_ENDPOINT_URL"))
		return append(steps, step{role, credentialsError("the web identity gave no credentials; check AWS_WEB_IDENTITY_TOKEN_FILE, AWS_ROLE_ARN and the role's trust policy")})
	case os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") != "" || os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
		return append(steps, step{role, credentialsError("the container's credentials service gave none; check the role of the task or pod")})
	case strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true"):
		return steps
	}
	role.Client.Timeout = instanceTimeout
	role.Endpoint = strings.TrimSuffix(os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/")
	return append(steps, step{provider: role})
}

// hasDefaultIdentity reports whether the default profile names an identity, and not just a region.
func hasDefaultIdentity() bool {
	home, _ := os.UserHomeDir()
	files, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, SkipUnrecognizableLines: true},
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws", "config")),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), filepath.Join(home, ".aws", "credentials")))
	if err != nil {
		return !errors.Is(err, fs.ErrPermission) // a service's home may be closed to it
	}
	keys := slices.Concat(files.Section("default").KeyStrings(), files.Section("profile default").KeyStrings())
	return slices.ContainsFunc(keys, func(key string) bool {
		return strings.HasPrefix(key, "sso_") || slices.Contains([]string{"aws_access_key_id", "aws_secret_access_key", "credential_process", "role_arn", "login_session"}, key)
	})
}

func (c *chain) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	c.current = nil
	for _, step := range c.steps() {
		value, err := step.provider.RetrieveWithCredContext(cc)
		if err == nil && value.AccessKeyID != "" && value.SecretAccessKey != "" {
			c.current = step.provider
			return value, nil
		}
		if step.failure != nil {
			return credentials.Value{}, step.failure
		}
	}
	return credentials.Value{}, errNoCredentials
}

func (c *chain) Retrieve() (credentials.Value, error) { return c.RetrieveWithCredContext(nil) }

func (c *chain) IsExpired() bool { return c.current == nil || c.current.IsExpired() }
