package drills

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"aurum/agent/auth/providertest"
	"aurum/agent/client"
	"aurum/agent/wire"
)

// hubAddress is where the company's provider and its people are.
const hubAddress = "192.0.2.100"

// company is a network of its own, with one certificate for all its hosts, and a provider.
type company struct {
	t         *testing.T
	hub       namespace
	cert, key string
	provider  *providertest.Provider
	transport *http.Transport
}

func newCompany(t *testing.T, people map[string][]string) *company {
	c := &company{t: t, hub: newNamespace(t), cert: filepath.Join(t.TempDir(), "cert.pem"), key: filepath.Join(t.TempDir(), "key.pem")}
	c.hub.run("ip", "link", "add", "hub", "up", "type", "bridge")
	c.hub.run("ip", "address", "add", hubAddress+"/24", "dev", "hub")
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	for _, last := range []byte{1, 2, 3, 100} {
		template.IPAddresses = append(template.IPAddresses, net.IPv4(192, 0, 2, last))
	}
	for path, block := range map[string]*pem.Block{
		c.cert: {Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))},
		c.key:  {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))},
	} {
		check(t, os.WriteFile(path, pem.EncodeToMemory(block), 0o600))
	}
	options, roots := providertest.Options{Certificate: new(must(tls.LoadX509KeyPair(c.cert, c.key))), People: people}, x509.NewCertPool()
	check(t, c.hub.within(func() (err error) {
		options.Listener, err = net.Listen("tcp", hubAddress+":443")
		return err
	}))
	c.provider = must(providertest.Start(options))
	roots.AddCert(options.Certificate.Leaf)
	c.transport = &http.Transport{DialContext: c.hub.dial, TLSClientConfig: &tls.Config{RootCAs: roots}}
	t.Cleanup(func() {
		c.transport.CloseIdleConnections()
		_ = c.provider.Close()
	})
	return c
}

// host gives an agent an address of the company's. The group named after its site looks after it.
func (c *company) host(p *process, number int) {
	c.hub.attach(p, number)
	p.source()["sql"] = true
	p.federation()["admit"] = "approved"
	p.settings["api"] = settings{"listen": fmt.Sprintf("192.0.2.%d:7420", number), "tls_cert": c.cert, "tls_key": c.key, "sign_in": settings{
		"issuer": c.provider.Issuer, "client_id": providertest.ClientID, "client_secret": providertest.ClientSecret, "ca_cert": c.cert,
		"groups": []settings{{"name": "staff", "role": "reader"}, {"name": p.site(), "role": "admin", "sql": true}},
	}}
}

func (c *company) client(p *process, token string) *client.Client {
	return must(client.New("https://"+p.settings["api"].(settings)["listen"].(string), client.Options{Token: token, Transport: c.transport}))
}

func (c *company) signIn(p *process, name string) (*client.Client, error) {
	session, err := c.client(p, "").SignIn(c.t.Context(), func(_, code string) { check(c.t, c.provider.Approve(code, name)) })
	if err != nil {
		return nil, err
	}
	return c.client(p, session.Secret), nil
}

func TestACompanyRollsOutThreeSitesWithTLSAndSignIn(t *testing.T) {
	c := newCompany(t, map[string][]string{
		"finance": {"finance"}, "sales": {"sales"}, "support": {"support"}, "ana": {"staff"}, "eve": {"visitors"},
	})
	t.Parallel()
	d, ctx := newDrill(t), t.Context()
	for i, p := range d.members {
		if c.host(p, i+1); p != d.finance {
			p.joins(d.finance)
		}
		p.start()
	}
	for _, p := range d.members {
		eventually(t, p.site()+" to ask who calls", func() bool {
			_, err := c.client(p, "").Tables(ctx)
			return client.HasCode(err, wire.CodeUnauthorized)
		})
		p.Client = must(c.signIn(p, p.site()))
	}
	for _, p := range d.without(d.finance) {
		d.await(nil, func() error {
			if _, err := p.Tables(ctx); err == nil || !strings.Contains(err.Error(), "waits for approval") {
				return fmt.Errorf("%s answers %w", p.site(), err)
			}
			_, err := d.finance.ApproveMember(ctx, wire.Approval{Site: p.site()})
			return err
		})
	}
	d.converge(nil)

	if _, err := c.signIn(d.sales, "eve"); !client.HasCode(err, wire.CodeForbidden) {
		t.Errorf("someone in no mapped group gets %v", err)
	}
	ana := must(c.signIn(d.sales, "ana"))
	if routes := must(ana.Join(ctx, wire.RouteRequest{Tables: []string{"tickets", "invoices"}})); !routes.Complete || len(routes.Results) == 0 {
		t.Errorf("a reader finds %+v", routes)
	}
	if _, err := ana.RemoveMember(ctx, "support"); !client.HasCode(err, wire.CodeForbidden) {
		t.Errorf("a reader who removes a site gets %v", err)
	}
	text, target := "One for each sale", wire.NoteTarget{Target: "invoices"}
	must(d.finance.ChangeNote(ctx, wire.NoteChange{NoteTarget: target, Text: &text}))
	if notes := fmt.Sprintf("%+v", must(ana.Notes(client.Latest(ctx), target)).Results); !strings.Contains(notes, text) || !strings.Contains(notes, "(person)") {
		t.Errorf("another site has the note as %s", notes)
	}
	must(ana.SignOut(ctx))
	if _, err := ana.Tables(ctx); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("after signing out: %v", err)
	}

	must(d.finance.RemoveMember(ctx, "support"))
	d.members = d.without(d.support)
	d.truths = append(d.truths, loneTruth(t, secret, departments(t)[:2]...))
	d.converge(nil)
	d.await(nil, func() error {
		if !strings.Contains(must(d.support.Status(ctx, 1)).Failure, "was removed") || d.support.sees(1) != nil {
			return errors.New("support has not been shut out")
		}
		return nil
	})
}
