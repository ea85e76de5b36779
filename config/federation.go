package config

import "cmp"

// Federation says how this site reaches the others.
type Federation struct {
	Listen     string   `mapstructure:"listen"`
	Advertise  string   `mapstructure:"advertise"`
	Secret     string   `mapstructure:"secret"` // Load fills it from SecretFile
	SecretFile string   `mapstructure:"secret_file"`
	Bootstrap  bool     `mapstructure:"bootstrap"`
	Join       []string `mapstructure:"join"`
	// Admit says what lets a new site in. Empty means AdmitBySecret.
	Admit string `mapstructure:"admit"`
	// RefuseValueSearch keeps other sites from searching this site's values.
	RefuseValueSearch bool `mapstructure:"refuse_value_search"`
	// ValueSearchRate is how many values another site may search for in a minute. Zero means the default.
	ValueSearchRate int `mapstructure:"value_search_rate"`
}

// The ways in for a new site. The secret is enough only until a site has been removed.
const (
	AdmitBySecret = "secret"
	AdmitApproved = "approved"
)

func (f *Federation) validate() error {
	switch {
	case f == nil:
		return nil
	case (f.Secret == "") == (f.SecretFile == ""):
		return keyError("federation", "give exactly one of secret and secret_file")
	case f.Bootstrap == (len(f.Join) > 0):
		return keyError("federation", "give exactly one of `bootstrap: true` (on the first site) and join (on the others)")
	case f.Admit != "" && f.Admit != AdmitBySecret && f.Admit != AdmitApproved:
		return keyError("federation.admit", "give %s or %s", AdmitBySecret, AdmitApproved)
	case f.ValueSearchRate > 0 && f.RefuseValueSearch:
		return keyError("federation.value_search_rate", "a rate has no effect with refuse_value_search; give only one of them")
	}
	err := checkAddress("federation.listen", f.Listen)
	if f.Advertise != "" {
		err = cmp.Or(err, checkReachable("federation.advertise", f.Advertise))
	}
	for i, address := range f.Join {
		err = cmp.Or(err, checkReachable(itemKey("federation.join", i), address))
	}
	return err
}
