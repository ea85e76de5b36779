package providertest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/crypto"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// SetDown makes the provider drop every connection, or serve again.
func (p *Provider) SetDown(down bool) { p.down.Store(down) }

// RotateKey signs with a new key from now on, and withdraws the former.
func (p *Provider) RotateKey() { p.store.key.Store(newKey()) }

// Alter edits the claims of every further ID token before it is signed. Nil ends that.
func (p *Provider) Alter(edit func(claims map[string]any)) { p.alter.Store(&edit) }

// SetForging makes the provider sign ID tokens with a key that it does not publish, or with its own again.
func (p *Provider) SetForging(forging bool) { p.forge.Store(forging) }

// withFaults signs the ID token of an answer again, after Alter and SetForging.
func (p *Provider) withFaults(tokens http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		honest := httptest.NewRecorder()
		tokens.ServeHTTP(honest, r)
		var answer map[string]any
		err := json.Unmarshal(honest.Body.Bytes(), &answer)
		if token, given := answer["id_token"].(string); given {
			answer["id_token"], err = p.signAgain(token)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(honest.Code)
		_ = json.NewEncoder(w).Encode(answer) // the caller has gone
	}
}

func (p *Provider) signAgain(token string) (string, error) {
	var claims map[string]any
	_, err := oidc.ParseToken(token, &claims)
	if err != nil {
		return "", err
	}
	if edit := p.alter.Load(); edit != nil && *edit != nil {
		(*edit)(claims)
	}
	key := p.store.key.Load()
	if p.forge.Load() {
		key = &signingKey{key.id, newKey().private}
	}
	var signer jose.Signer
	if signer, err = op.SignerFromKey(key); err != nil {
		return "", err
	}
	return crypto.Sign(claims, signer)
}
