package sourcetest

import (
	"fmt"
	"net/url"
)

// DBTProfile is the profiles.yml, with the profile p, by which dbt-postgres reaches a server.
func DBTProfile(server *url.URL, schema string) string {
	password, _ := server.User.Password()
	return fmt.Sprintf("p: {target: t, outputs: {t: {type: postgres, host: %q, port: %s, user: %q, password: %q, dbname: %q, schema: %q}}}",
		server.Hostname(), server.Port(), server.User.Username(), password, server.Path[1:], schema)
}
