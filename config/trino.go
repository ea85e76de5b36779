package config

import (
	"cmp"
	"net/url"
	"strings"
)

// TrinoCatalog says where a Trino cluster finds a source of any site.
type TrinoCatalog struct {
	// Source is site/source, or the bare name of one of this site's.
	Source  string `mapstructure:"source"`
	Catalog string `mapstructure:"catalog"`
	// Schema is for a source whose tables' names hold none.
	Schema string `mapstructure:"schema"`
}

// TrinoCluster is the cluster that runs joins of mapped sources. Without a URL, none runs there.
type TrinoCluster struct {
	URL string `mapstructure:"url"`
	// SharedUser runs the joins of people who signed in as the URL's user too, and not under their own names.
	SharedUser bool `mapstructure:"shared_user"`
}

func (t TrinoCluster) validate() error {
	if t == (TrinoCluster{}) {
		return nil
	}
	address, err := url.Parse(t.URL)
	if err != nil || address.Scheme != "trino" || address.Hostname() == "" || strings.Trim(address.Path, "/") != "" {
		return keyError("trino_cluster.url", "expected trino://user@host:port, with no catalog, and with special characters in the password percent-encoded")
	}
	return nil
}

// TrinoCatalogOf returns a source's entry, which is empty if it has none.
func (c *Config) TrinoCatalogOf(site, source string) TrinoCatalog {
	for _, entry := range c.Trino {
		if c.fullSourceName(entry.Source) == site+"/"+source {
			return entry
		}
	}
	return TrinoCatalog{}
}

func (c *Config) fullSourceName(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return c.Site + "/" + name
}

func (c *Config) validateTrino() error {
	first := map[string]int{}
	for i, entry := range c.Trino {
		key, name := itemKey("trino", i), c.fullSourceName(entry.Source)
		site, source, _ := strings.Cut(name, "/")
		if err := cmp.Or(checkGiven(key+".source", entry.Source), checkGiven(key+".catalog", entry.Catalog)); err != nil {
			return err
		}
		if site == "" || source == "" || strings.ContainsFunc(site+source, forbiddenInName) {
			return keyError(key+".source", "expected site/source, or the name of one of this site's sources")
		}
		if earlier, taken := first[name]; taken {
			return keyError(key+".source", "%q is already mapped by trino[%d]", name, earlier)
		}
		first[name] = i
	}
	return c.TrinoCluster.validate()
}
