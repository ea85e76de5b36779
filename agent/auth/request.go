package auth

import (
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"aurum/agent/wire"
	"aurum/config"
)

// Holder returns the caller for whom a request asks a token. Settings, unless nil, have the sources that it may name.
func Holder(request wire.TokenRequest, settings *config.Config) (Caller, error) {
	holder := Caller{Name: request.Name, Role: Role(request.Role), SQL: request.SQL && request.SQLSources == nil, SQLSources: sorted(request.SQLSources)}
	if request.SQLSources != nil && len(request.SQLSources) == 0 || slices.Contains(request.SQLSources, "") {
		return Caller{}, refuse(wire.CodeBadRequest, "cannot make the token: name each source whose rows it may read")
	}
	if settings != nil {
		for _, name := range holder.SQLSources {
			if _, found := settings.Source(name); !found {
				return Caller{}, refuse(wire.CodeBadRequest, "cannot make the token: this site has no source %q", name)
			}
		}
	}
	if request.ExpiresIn != "" {
		lifetime, err := model.ParseDuration(request.ExpiresIn)
		if err != nil || lifetime <= 0 {
			return Caller{}, refuse(wire.CodeBadRequest, "cannot make the token: it expires after a duration such as 90m, 12h or 30d, not %.40q", request.ExpiresIn)
		}
		holder.Expires = time.Now().Add(time.Duration(lifetime)).UTC()
	}
	return holder, nil
}
