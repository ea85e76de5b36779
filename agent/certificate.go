package agent

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"aurum/config"
)

// certificateInterval is how often the API's certificate and key are read again.
const certificateInterval = 2 * time.Second

// apiCertificate is the last good pair in api.tls_cert and api.tls_key.
type apiCertificate struct {
	settings  config.API
	log       *slog.Logger
	served    atomic.Pointer[tls.Certificate]
	complaint string // the last one that was logged
}

func (c *apiCertificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return c.served.Load(), nil
}

// follow reads the files rather than watch them, which also sees a link that points elsewhere, as in a mounted secret.
func (c *apiCertificate) follow(ctx context.Context) {
	for ticks := time.Tick(certificateInterval); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-ticks:
			c.reread(now)
		}
	}
}

func (c *apiCertificate) reread(now time.Time) {
	served := c.served.Load()
	next, err := c.settings.Certificate()
	if err == nil && !validAt(next.Leaf, now) && validAt(served.Leaf, now) {
		err = errors.New("api.tls_cert: the certificate has expired, or is not valid yet")
	}
	if err != nil {
		if err.Error() != c.complaint {
			c.log.Warn("the API keeps its former certificate", "cause", err)
		}
		c.complaint = err.Error()
		return
	}
	if c.complaint = ""; !slices.EqualFunc(next.Certificate, served.Certificate, bytes.Equal) {
		c.served.Store(next)
		c.log.Info("the API has a new certificate")
	}
}

// validAt takes nil, which a setting of GODEBUG leaves in a Leaf.
func validAt(leaf *x509.Certificate, now time.Time) bool {
	return leaf != nil && !now.Before(leaf.NotBefore) && !now.After(leaf.NotAfter)
}
