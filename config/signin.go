package config

import (
	"cmp"
	"crypto/x509"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// How long a person's session lasts.
const (
	DefaultSession = 8 * time.Hour
	MaxSession     = 30 * 24 * time.Hour
)

const signInKey = "api.sign_in"

// SignIn names an OpenID Connect provider, and says what its groups may do.
type SignIn struct {
	Issuer   string `mapstructure:"issuer"`
	ClientID string `mapstructure:"client_id"`
	// ClientSecret is empty for a public client.
	ClientSecret string `mapstructure:"client_secret"`
	// CACert is a PEM file of the authorities to trust for the provider, in place of the system's.
	CACert string `mapstructure:"ca_cert"`
	// Scopes are asked for beside openid.
	Scopes      []string      `mapstructure:"scopes"`
	NameClaim   string        `mapstructure:"name_claim"`
	GroupsClaim string        `mapstructure:"groups_claim"`
	Session     time.Duration `mapstructure:"session"`
	Groups      []Group       `mapstructure:"groups"`
}

// Group gives the members of one of the provider's groups a role, and leave to read rows.
type Group struct {
	Name string `mapstructure:"name"`
	Role string `mapstructure:"role"`
	// SQL is leave to read the rows of every source, and SQLSources of only these.
	SQL        bool     `mapstructure:"sql"`
	SQLSources []string `mapstructure:"sql_sources"`
}

// Roles are the names of the API's roles. Each includes those before it.
func Roles() []string { return []string{"reader", "curator", "admin"} }

// OrDefaults fills in what is not set.
func (s SignIn) OrDefaults() SignIn {
	s.NameClaim, s.GroupsClaim, s.Session = cmp.Or(s.NameClaim, "email"), cmp.Or(s.GroupsClaim, "groups"), cmp.Or(s.Session, DefaultSession)
	if len(s.Scopes) == 0 {
		s.Scopes = []string{"profile", "email"}
	}
	return s
}

// Authorities reads CACert. It is nil for the system's, and without sign-in. Every error is an *Error.
func (s *SignIn) Authorities() (*x509.CertPool, error) {
	if s == nil || s.CACert == "" {
		return nil, nil
	}
	text, err := readFile(s.CACert)
	if err != nil {
		return nil, keyError(signInKey+".ca_cert", "cannot read the file: %v", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) {
		return nil, keyError(signInKey+".ca_cert", "the file holds no certificate in PEM")
	}
	return roots, nil
}

// IsPrivateURL reports whether an address is HTTPS, or HTTP that stays on this machine.
func IsPrivateURL(address string) bool {
	target, err := url.Parse(address)
	return err == nil && target.Host != "" && (target.Scheme == "https" || target.Scheme == "http" && isLoopback(target.Hostname()))
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

func (s *SignIn) validate() error {
	switch {
	case s == nil:
		return nil
	case !IsPrivateURL(s.Issuer) || strings.ContainsAny(s.Issuer, "@?#"):
		return keyError(signInKey+".issuer", "give the provider's issuer, such as https://login.example.org; plain http will do on loopback only")
	case s.ClientID == "":
		return keyError(signInKey+".client_id", "give the id under which the provider knows this site")
	case s.Session > MaxSession:
		return keyError(signInKey+".session", "a session lasts at most %.0fh", MaxSession.Hours())
	case len(s.Groups) == 0:
		return keyError(signInKey+".groups", "nobody could sign in: give a group a role, as in [{name: analysts, role: reader}]")
	}
	for i, group := range s.Groups {
		key := itemKey(signInKey+".groups", i)
		switch {
		case group.Name == "":
			return keyError(key+".name", "give the group's name, as the provider sends it")
		case !slices.Contains(Roles(), group.Role):
			return keyError(key+".role", "give one of %s", strings.Join(Roles(), ", "))
		case group.SQL && group.SQLSources != nil:
			return keyError(key, "give `sql: true` for every source or sql_sources for some, not both")
		case slices.Contains(group.SQLSources, ""):
			return keyError(key+".sql_sources", "a source's name is empty")
		}
	}
	return nil
}

// UnknownSQLSources words each source that a group may read and the site lacks. That is no error, so that a source
// can be withdrawn without the restart that a change of api needs.
func (c *Config) UnknownSQLSources() (faults []string) {
	if c.API.SignIn == nil {
		return nil
	}
	for i, group := range c.API.SignIn.Groups {
		for _, name := range group.SQLSources {
			if _, found := c.Source(name); !found {
				faults = append(faults, itemKey(signInKey+".groups", i)+".sql_sources: this site has no source "+name)
			}
		}
	}
	return faults
}
