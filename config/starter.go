package config

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const starterHead = `# Aurum's settings; docs/configuration.md has every key. Relative paths start at this file's folder.

# This agent's name, unique in its federation: the first part of site/source/table:column.
site: ` + LocalSite + `

# Profiles, notes, tokens and the audit log are kept here.
data_dir: .aurum

api:
  # The web catalog and the API. Off loopback, it needs TLS and tokens.
  listen: ` + DefaultAPIListen + `
  # tls_cert: cert.pem
  # tls_key: key.pem
  # require_tokens: true

# How often the sources are checked for change.
# refresh:
#   interval: 15m

# To work with other sites. "aurumctl keygen" makes the secret that all of them share.
# federation:
#   listen: 0.0.0.0:7421
#   secret_file: federation.secret
#   bootstrap: true   # on the first site; the others have join: [first.example.org:7421]

# Each source is a path or a url, and is only ever read. It may also have:
#   contact: team@example.org   # whom to ask for access
#   exclude: ["tmp_*"]          # tables to leave out
#   share: schema               # other sites get names and types only
#   sql: true                   # let SQL read its rows
sources:
`

var (
	// urlPassword splits a URL around its password, which ends at the last @ before the path.
	urlPassword     = regexp.MustCompile(`^([^/]*//[^:/?#]*:)([^/?#]+)(@.*)$`)
	secretParameter = regexp.MustCompile(`(?i)pass|pwd|secret|token|credential|signature|key$|properties`)
	notInVariable   = regexp.MustCompile(`[^A-Z0-9]+`)
)

// Starter returns a commented configuration, for a file in folder, that reads the given files, folders and URLs.
// The secrets in URLs are replaced by the environment variables that it lists.
func Starter(folder string, pathsOrURLs []string) (text string, variables []string, err error) {
	settings, err := ForPaths(pathsOrURLs)
	if err != nil {
		return "", nil, err
	}
	if err := validateSources(settings.Sources); err != nil {
		return "", nil, err
	}
	var out strings.Builder
	out.WriteString(starterHead)
	for _, source := range settings.Sources {
		key, place := "path", source.Path
		if relative, err := filepath.Rel(folder, place); err == nil && filepath.IsLocal(relative) {
			place = filepath.ToSlash(relative)
		}
		place = unexpanded(place)
		if source.URL != "" {
			key = "url"
			place, err = withoutSecrets(source.URL, func(what string) string {
				variables = append(variables, newVariable(source.Name+"_"+what, variables))
				return "${" + variables[len(variables)-1] + "}"
			})
			if err != nil {
				return "", nil, err
			}
		}
		fmt.Fprintf(&out, "  - name: %q\n    %s: %q\n", unexpanded(source.Name), key, place)
	}
	return out.String(), variables, nil
}

// unexpanded returns what expand turns into text.
func unexpanded(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func withoutSecrets(address string, standIn func(what string) string) (string, error) {
	address, query, hasQuery := strings.Cut(unexpanded(address), "?")
	if strings.Contains(query, "@") && strings.Count(address, "/") == 2 { // a ? in the password ended the host early
		return "", keyError("", "a %s URL is malformed; percent-encode special characters in its password", urlStart.FindString(address))
	}
	if parts := urlPassword.FindStringSubmatch(address); parts != nil {
		address = parts[1] + standIn("password") + parts[3]
	}
	if !hasQuery {
		return address, nil
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, "=")
		if plain, err := url.QueryUnescape(name); value != "" && (err != nil || secretParameter.MatchString(plain)) {
			parameters[i] = name + "=" + standIn(plain)
		}
	}
	return address + "?" + strings.Join(parameters, "&"), nil
}

func newVariable(words string, taken []string) string {
	stem := notInVariable.ReplaceAllString("AURUM_"+strings.ToUpper(words), "_")
	name := stem
	for n := 2; slices.Contains(taken, name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}
