package auth

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
)

// A LocalCheck says why a request without a named token is not the agent's own user's, or returns nil if it is.
// Secret is the local token that came with the request, if any.
type LocalCheck func(r *http.Request, secret string) error

// proxyHeaders show that the socket's owner only passes on someone else's request.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

const askForToken = "that user can make you one with `aurumctl token create NAME`"

// BySocketOwner returns the LocalCheck that trusts one operating-system user, and root. It looks at each request anew.
func BySocketOwner(trusted int) LocalCheck {
	return func(r *http.Request, _ string) error {
		for _, name := range proxyHeaders {
			if len(r.Header.Values(name)) > 0 {
				return errors.New("a request that comes through a proxy needs a token; an admin makes one with `aurumctl token create NAME`")
			}
		}
		server, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		client, _ := netip.ParseAddrPort(r.RemoteAddr)
		uid, err := socketOwner(client, server.AddrPort())
		if err != nil {
			return fmt.Errorf("the agent cannot tell which user calls (%w), so it needs a token", err)
		}
		if uid != trusted && uid != 0 {
			return fmt.Errorf("this agent runs as another user (uid %d), so you need a token: %s", trusted, askForToken)
		}
		return nil
	}
}

// ByLocalToken returns the LocalCheck that trusts whoever could read the agent's local token.
func ByLocalToken(token string) LocalCheck {
	return func(_ *http.Request, secret string) error {
		if secret != "" && subtle.ConstantTimeCompare([]byte(secret), []byte(token)) == 1 {
			return nil
		}
		return errors.New("if you started this agent, use aurumctl or open the link that aurumd printed; " +
			"if another user did, you need a token: " + askForToken)
	}
}

// KnowsSocketOwners reports whether BySocketOwner works on this system, by a trial call to the agent's own listener.
func KnowsSocketOwners(ctx context.Context, listener netip.AddrPort) bool {
	conn, err := new(net.Dialer).DialTCP(ctx, "tcp", netip.AddrPort{}, listener)
	if err != nil {
		return false
	}
	defer conn.Close()
	client, _ := conn.LocalAddr().(*net.TCPAddr)
	uid, err := socketOwner(client.AddrPort(), listener)
	return err == nil && uid == os.Geteuid() && !standsForOthers(uid)
}
