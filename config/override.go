package config

import "cmp"

// OverrideListen replaces api.listen, under the same checks. An error names the origin, such as a flag.
func (c *Config) OverrideListen(origin, address string) error {
	if err := cmp.Or(checkAddress(origin, address), checkLoopback(origin, address)); err != nil {
		return err
	}
	c.API.Listen = address
	return nil
}
