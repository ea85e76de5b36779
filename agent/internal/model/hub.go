package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aurum/config/datadir"
	"aurum/query/sentence"
)

const (
	defaultHub = "https://huggingface.co"
	// MaxFileBytes is the size of the largest file of a model that is downloaded.
	MaxFileBytes = 2 << 30
	// stallLimit is how long a download may go without a byte.
	stallLimit = 2 * time.Minute
)

// load reads a model from its folder, or by its name. A download is kept, so it happens once.
func (k *Keeper) load(ctx context.Context, name string) (*sentence.Model, error) {
	if filepath.IsAbs(name) {
		if _, err := os.Stat(name); err != nil {
			return nil, errors.New("it is neither a folder nor a name such as sentence-transformers/all-MiniLM-L6-v2")
		}
		return sentence.Load(func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(name, file)) })
	}
	folder := filepath.Join(k.Downloads, name)
	model, err := sentence.Load(func(file string) ([]byte, error) {
		data, err := os.ReadFile(filepath.Join(folder, file))
		if err != nil {
			if data, err = k.download(ctx, name, file); err == nil {
				err = datadir.WriteFile(filepath.Join(folder, file), data)
			}
		}
		return data, err
	})
	if err != nil {
		_ = os.RemoveAll(folder) // what is damaged is fetched again at the next try
	}
	return model, err
}

// download takes the variables that Hugging Face's own clients take, for a mirror and for a token.
func (k *Keeper) download(ctx context.Context, name, file string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the download has stalled")) })
	defer stall.Stop()
	hub := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultHub), "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, hub+"/"+name+"/resolve/main/"+file, nil)
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is no URL")
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s cannot be reached: %w", request.URL.Host, failed.Err) // a URL may hold a secret
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound && file != "config.json":
		return nil, fs.ErrNotExist
	case status == http.StatusNotFound, status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, fmt.Errorf("%s answers %d: check the name, or set HF_TOKEN if the model is not public", request.URL.Host, status)
	case status != http.StatusOK:
		return nil, fmt.Errorf("%s answers %d", request.URL.Host, status)
	}
	got := 0
	data, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, MaxFileBytes+1), counter(func(bytes int) {
		got += bytes
		stall.Reset(stallLimit)
		k.change(func(s *state) { s.activity = fmt.Sprintf("the model to be downloaded: %d MB of %s", got/1e6, file) })
	})))
	if len(data) > MaxFileBytes {
		err = fmt.Errorf("it is over the limit of %d bytes", MaxFileBytes)
	}
	return data, err
}

type counter func(bytes int)

func (c counter) Write(data []byte) (int, error) {
	c(len(data))
	return len(data), nil
}
