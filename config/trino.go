package config

import (
	"cmp"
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
	return nil
}
