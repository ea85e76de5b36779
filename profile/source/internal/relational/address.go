package relational

import (
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"os"
	"slices"
	"strings"
)

// ParseURL parses a database's URL, which may have only the given parameters.
func ParseURL(text string, parameters ...string) (*url.URL, error) {
	address, err := url.Parse(text)
	// An @ after the host is the sign of a password that was cut at a character which needs encoding.
	if err != nil || address.Fragment != "" || address.User == nil && strings.Contains(text, "@") {
		return nil, ErrURL
	}
	query, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return nil, ErrURL
	}
	for key := range query {
		if !slices.Contains(parameters, key) {
			return nil, SafeError("the URL has an unknown parameter; the known ones are " + strings.Join(parameters, ", "))
		}
	}
	return address, nil
}

// VerifyingTLS trusts the authorities in a PEM file, or the system's if the path is empty.
func VerifyingTLS(host, authorities string) (*tls.Config, error) {
	settings := &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12}
	if authorities == "" {
		return settings, nil
	}
	settings.RootCAs = x509.NewCertPool()
	if pem, err := os.ReadFile(authorities); err != nil || !settings.RootCAs.AppendCertsFromPEM(pem) {
		return nil, SafeError("tls_ca in the URL does not name a readable file of PEM certificates")
	}
	return settings, nil
}
