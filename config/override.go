package config

// OverrideListen replaces api.listen, under the same checks. An error names the origin, such as a flag.
func (c *Config) OverrideListen(origin, address string) error {
	api := c.API
	api.Listen = address
	if err := api.validate(origin); err != nil {
		return err
	}
	c.API = api
	return nil
}
