// Package azure reads a container of Azure Blob Storage, also one of Data Lake Storage.
package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"aurum/profile/source/files"
	"aurum/profile/source/internal/objects"
)

const form = "abfss://container@account.dfs.core.windows.net/prefix, or az://container/prefix?account=NAME"

var (
	containerName = regexp.MustCompile(`^[a-z\d$][a-z\d-]{2,62}$`)
	accountName   = regexp.MustCompile(`^[a-z\d]{3,24}$`)

	errIdentity = errors.New("no Azure credentials were found; set AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN, or AZURE_TENANT_ID and AZURE_CLIENT_ID " +
		"with a secret, or add ?anonymous=true for a public container")
)

// bucket implements objects.Bucket.
type bucket struct {
	name      string
	endpoint  *url.URL
	client    *container.Client
	transport *http.Transport
}

// Open returns the store at a URL. It does no I/O.
func Open(rawURL string) (*objects.Store, error) {
	at, err := objects.ParseAddress(rawURL, form, "account")
	if err != nil {
		return nil, err
	}
	name, account, host := at.Host, cmp.Or(at.Options.Get("account"), os.Getenv("AZURE_STORAGE_ACCOUNT")), ""
	if at.User != nil {
		name, host = at.User.String(), strings.Replace(at.Host, ".dfs.", ".blob.", 1)
		account, _, _ = strings.Cut(host, ".")
	}
	if !containerName.MatchString(name) || !accountName.MatchString(account) {
		return nil, errors.New("the URL must name a container and an account, and takes no credentials: expected " + form)
	}
	b := &bucket{name: name, transport: http.DefaultTransport.(*http.Transport).Clone()}
	if b.endpoint, err = objects.ParseEndpoint(cmp.Or(at.Options.Get("endpoint"), host, account+".blob.core.windows.net"), true); err != nil {
		return nil, err
	}
	if b.client, err = b.connect(account, at.Anonymous); err != nil {
		return nil, err
	}
	return &objects.Store{Bucket: b, Name: name, Key: at.Key, Endpoint: b.endpoint}, nil
}

// connect takes the first credentials that are set. The library's errors may quote them.
func (b *bucket) connect(account string, anonymous bool) (*container.Client, error) {
	b.transport.DisableCompression = true
	address, options := b.endpoint.JoinPath(b.name).String(), &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: &http.Client{Transport: b.transport}, Retry: policy.RetryOptions{MaxRetries: objects.MaxAttempts - 1},
	}}
	switch key, token := os.Getenv("AZURE_STORAGE_KEY"), os.Getenv("AZURE_STORAGE_SAS_TOKEN"); {
	case anonymous:
		return container.NewClientWithNoCredential(address, options)
	case key != "":
		shared, err := container.NewSharedKeyCredential(account, key)
		if err != nil {
			return nil, errors.New("AZURE_STORAGE_KEY is not an account's key")
		}
		return container.NewClientWithSharedKeyCredential(address, shared, options)
	case token != "":
		signature, err := url.ParseQuery(strings.TrimPrefix(token, "?"))
		if err != nil {
			return nil, errors.New("AZURE_STORAGE_SAS_TOKEN is not a shared access signature")
		}
		return container.NewClientWithNoCredential(address+"?"+signature.Encode(), options)
	}
	found, err := azidentity.NewDefaultAzureCredential(nil)
	if err != nil {
		return nil, errIdentity
	}
	return container.NewClient(address, identity{found}, options)
}

// identity keeps what a provider says out of errors.
type identity struct{ azcore.TokenCredential }

func (i identity) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := i.TokenCredential.GetToken(ctx, options)
	if err != nil {
		return token, errIdentity
	}
	return token, nil
}

func (b *bucket) List(ctx context.Context, prefix string, visit func(files.Entry) error) error {
	pager := b.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{Prefix: &prefix, Include: container.ListBlobsInclude{Metadata: true}})
	for pager.More() {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, item := range cmp.Or(page.Segment, &container.BlobFlatListSegment{}).BlobItems {
			if item.Name == nil || item.Properties == nil || isFolder(item.Metadata) {
				continue
			}
			if err := visit(entryOf(*item.Name, item.Properties.ContentLength, item.Properties.ETag)); err != nil {
				return err
			}
		}
	}
	return nil
}

// isFolder knows the empty blobs that stand for the folders of Data Lake Storage.
func isFolder(metadata map[string]*string) bool {
	for key := range metadata {
		if strings.EqualFold(key, "hdi_isfolder") {
			return true
		}
	}
	return false
}

func entryOf(key string, size *int64, tag *azcore.ETag) files.Entry {
	return files.Entry{Name: key, Size: *cmp.Or(size, new(int64)), Version: strings.Trim(string(*cmp.Or(tag, new(azcore.ETag))), `"`)}
}

func (b *bucket) Stat(ctx context.Context, key string) (files.Entry, error) {
	found, err := b.client.NewBlobClient(key).GetProperties(ctx, nil)
	return entryOf(key, found.ContentLength, found.ETag), err
}

func (b *bucket) OpenRange(ctx context.Context, key, version string, offset, length int64) (io.ReadCloser, error) {
	answer, err := b.client.NewBlobClient(key).DownloadStream(ctx, &blob.DownloadStreamOptions{
		Range:            blob.HTTPRange{Offset: offset, Count: length},
		AccessConditions: &blob.AccessConditions{ModifiedAccessConditions: &blob.ModifiedAccessConditions{IfMatch: new(azcore.ETag(`"` + version + `"`))}},
	})
	if err != nil {
		return nil, err
	}
	return objects.Ranged(answer.Body, *cmp.Or(answer.ContentRange, new(string)), offset)
}

func (b *bucket) Explain(err error) error {
	answer, answered := errors.AsType[*azcore.ResponseError](err)
	switch {
	case errors.Is(err, errIdentity):
		return errIdentity
	case !answered:
		return nil
	case answer.ErrorCode == "ContainerNotFound":
		return fmt.Errorf("%s has no container %q; check its name and the account", b.endpoint, b.name)
	case answer.ErrorCode == "BlobArchived":
		return errors.New("the blob is in archive storage; restore it, or exclude it")
	case answer.StatusCode == http.StatusNotFound:
		return objects.ErrNoObject
	case answer.StatusCode == http.StatusPreconditionFailed:
		return files.ErrChanged
	case answer.StatusCode == http.StatusForbidden || answer.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%w; check the credentials, and grant them the role Storage Blob Data Reader", objects.ErrDenied)
	case !objects.PlainWord.MatchString(answer.ErrorCode):
		answer.ErrorCode = http.StatusText(answer.StatusCode)
	}
	return fmt.Errorf("%s answered %d %s; check that it is a Blob Storage endpoint and in good health", b.endpoint, answer.StatusCode, answer.ErrorCode)
}

func (b *bucket) Close() error {
	b.transport.CloseIdleConnections()
	return nil
}
