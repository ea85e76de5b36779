package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/viper"
)

// The defaults.
const (
	DefaultDataDir          = "./data"
	DefaultAPIListen        = "127.0.0.1:7420"
	DefaultRefreshInterval  = 15 * time.Minute
	DefaultRefreshThreshold = 0.1
	DefaultRefreshMaxAge    = 7 * 24 * time.Hour
)

// MaxFileBytes limits a configuration file or a secret file.
const MaxFileBytes = 16 << 20

// Load reads and checks a configuration file. Every error is an *Error.
func Load(path string) (*Config, error) {
	cfg, err := load(path)
	if err == nil {
		return cfg, nil
	}
	fault := &Error{Message: err.Error()}
	errors.As(err, &fault)
	fault.File = path
	return nil, fault
}

func load(path string) (*Config, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	settings, err := parse(text)
	if err != nil {
		return nil, err
	}
	_, federated := settings["federation"]

	v := viper.New()
	v.SetDefault("site", LocalSite)
	v.SetDefault("data_dir", DefaultDataDir)
	v.SetDefault("api.listen", DefaultAPIListen)
	v.SetDefault("refresh.interval", DefaultRefreshInterval)
	v.SetDefault("refresh.threshold", DefaultRefreshThreshold)
	v.SetDefault("refresh.max_age", DefaultRefreshMaxAge)
	if err := v.MergeConfigMap(settings); err != nil {
		return nil, err
	}
	cfg := new(Config)
	if err := v.UnmarshalExact(cfg); err != nil {
		return nil, err
	}
	if federated && cfg.Federation == nil { // viper drops an empty block
		cfg.Federation = new(Federation)
	}
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	cfg.resolvePaths(folder)
	if cfg.Federation != nil {
		if err := cfg.Federation.loadSecret(); err != nil {
			return nil, err
		}
	}
	return cfg, nil
}

func (c *Config) resolvePaths(folder string) {
	resolve := func(path *string) {
		if filepath.IsAbs(*path) {
			*path = filepath.Clean(*path)
		} else if *path != "" {
			*path = filepath.Join(folder, *path)
		}
	}
	resolve(&c.DataDir)
	resolve(&c.Functions)
	named := c.Search.Model
	resolve(&c.Search.Model)
	if _, err := os.Stat(c.Search.Model); err != nil && modelName.MatchString(named) {
		c.Search.Model = named
	}
	resolve(&c.API.TLSCert)
	resolve(&c.API.TLSKey)
	if c.API.SignIn != nil {
		resolve(&c.API.SignIn.CACert)
	}
	if c.Federation != nil {
		resolve(&c.Federation.SecretFile)
	}
	for i := range c.Sources {
		if resolve(&c.Sources[i].Path); c.Sources[i].Queries != ServerQueries {
			resolve(&c.Sources[i].Queries)
		}
	}
}

func (f *Federation) loadSecret() error {
	key := "federation.secret"
	if f.SecretFile != "" {
		key = "federation.secret_file"
		text, err := readFile(f.SecretFile)
		if err != nil {
			return keyError(key, "cannot read the file: %v", err)
		}
		f.Secret = string(text)
	}
	f.Secret = strings.TrimSpace(f.Secret)
	if len(f.Secret) < MinSecretBytes {
		return keyError(key, "the secret needs at least %d characters; `aurumctl keygen` makes one", MinSecretBytes)
	}
	return nil
}

// readFile leaves the path out of its errors, since a secret may have been put in its place.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFileBytes>>20)
	}
	return text, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// modelName is an owner and a name on Hugging Face. A folder of that name comes first.
var modelName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
