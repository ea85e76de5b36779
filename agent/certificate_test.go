package agent

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/config"
)

func TestABadPairKeepsTheFormerCertificate(t *testing.T) {
	now, folder, log := time.Now(), t.TempDir(), new(strings.Builder)
	pair := func(serial int64, until time.Time) (chain, key []byte) {
		public, private, _ := ed25519.GenerateKey(nil)
		template := &x509.Certificate{SerialNumber: big.NewInt(serial), NotAfter: until}
		signed, _ := x509.CreateCertificate(nil, template, template, public, private)
		encoded, _ := x509.MarshalPKCS8PrivateKey(private)
		return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})
	}
	settings := config.API{TLSCert: filepath.Join(folder, "cert"), TLSKey: filepath.Join(folder, "key")}
	write := func(chain, key []byte) {
		if err := errors.Join(os.WriteFile(settings.TLSCert, chain, 0o600), os.WriteFile(settings.TLSKey, key, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	firstChain, firstKey := pair(1, now.Add(time.Hour))
	nextChain, nextKey := pair(2, now.Add(time.Hour))
	oldChain, oldKey := pair(3, now.Add(-time.Hour))
	write(firstChain, firstKey)
	first, err := settings.Certificate()
	if err != nil {
		t.Fatal(err)
	}
	c := &apiCertificate{settings: settings, log: slog.New(slog.NewTextHandler(log, nil))}
	c.served.Store(first)
	for _, step := range []struct {
		chain, key []byte
		logged     string
		serial     int64
	}{
		{nextChain, firstKey, "does not match", 1},
		{slices.Concat(nextChain, firstChain[:100]), nextKey, "ends within a certificate", 1},
		{nextChain, nil, "not a certificate and its key", 1},
		{oldChain, oldKey, "has expired", 1},
		{nextChain, nextKey, "new certificate", 2},
	} {
		log.Reset()
		write(step.chain, step.key)
		c.reread(now)
		c.reread(now)
		if served, _ := c.get(nil); served.Leaf.SerialNumber.Int64() != step.serial || strings.Count(log.String(), step.logged) != 1 {
			t.Errorf("want %q once and the serial %d; got %v and %s", step.logged, step.serial, served.Leaf.SerialNumber, log)
		}
	}
}
