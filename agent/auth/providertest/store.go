package providertest

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/example/server/storage"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// store is the library's store in memory, with groups and with a key that can be replaced.
type store struct {
	*storage.Storage
	people people
	public bool
	key    atomic.Pointer[signingKey]
	mu     sync.Mutex // guards the states of device codes, which the library's store hands out as pointers
}

func newStore(options Options) *store {
	s := &store{people: options.People, public: options.Public}
	s.Storage = storage.NewStorageWithClients(s.people, map[string]*storage.Client{ClientID: storage.WebClient(ClientID, ClientSecret)})
	s.key.Store(newKey())
	return s
}

func (s *store) GetClientByClientID(ctx context.Context, id string) (op.Client, error) {
	known, err := s.Storage.GetClientByClientID(ctx, id)
	return client{known, s.public}, err
}

// CreateAuthRequest insists on PKCE, which the library asks only of public clients.
func (s *store) CreateAuthRequest(ctx context.Context, request *oidc.AuthRequest, user string) (op.AuthRequest, error) {
	if request.CodeChallengeMethod != oidc.CodeChallengeMethodS256 {
		return nil, errors.New("the request has no PKCE challenge")
	}
	return s.Storage.CreateAuthRequest(ctx, request, user)
}

func (s *store) GetDeviceAuthorizatonState(ctx context.Context, clientID, code string) (*op.DeviceAuthorizationState, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state, err := s.Storage.GetDeviceAuthorizatonState(ctx, clientID, code)
	if err != nil {
		return nil, err
	}
	return new(*state), nil
}

func (s *store) SetUserinfoFromRequest(ctx context.Context, info *oidc.UserInfo, request op.IDTokenRequest, scopes []string) error {
	info.AppendClaims("groups", s.people[request.GetSubject()])
	return s.Storage.SetUserinfoFromRequest(ctx, info, request, scopes)
}

func (s *store) SetUserinfoFromToken(ctx context.Context, info *oidc.UserInfo, tokenID, subject, origin string) error {
	info.AppendClaims("groups", s.people[subject])
	return s.Storage.SetUserinfoFromToken(ctx, info, tokenID, subject, origin)
}

func (s *store) SigningKey(context.Context) (op.SigningKey, error) { return s.key.Load(), nil }

func (s *store) KeySet(context.Context) ([]op.Key, error) {
	return []op.Key{publicKey{s.key.Load()}}, nil
}

// people gives each name's groups. Nobody has a password.
type people map[string][]string

func (people) ExampleClientID() string { return "service" }

func (p people) GetUserByUsername(name string) *storage.User { return p.GetUserByID(name) }

func (p people) GetUserByID(name string) *storage.User {
	if _, known := p[name]; !known {
		return nil
	}
	return &storage.User{ID: name, Username: name, Email: name + "@example.org", EmailVerified: true}
}

// client may use both flows, and gets the person's claims in the ID token.
type client struct {
	op.Client
	public bool
}

func (client) GrantTypes() []oidc.GrantType {
	return []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeDeviceCode}
}

func (client) RedirectURIGlobs() []string           { return []string{"http://*/", "https://*/"} }
func (client) PostLogoutRedirectURIGlobs() []string { return nil }
func (client) IDTokenUserinfoClaimsAssertion() bool { return true }

func (c client) AuthMethod() oidc.AuthMethod {
	if c.public {
		return oidc.AuthMethodNone
	}
	return oidc.AuthMethodBasic
}

func (c client) ApplicationType() op.ApplicationType {
	if c.public {
		return op.ApplicationTypeUserAgent
	}
	return op.ApplicationTypeWeb
}

type signingKey struct {
	id      string
	private *rsa.PrivateKey
}

func newKey() *signingKey {
	private, _ := rsa.GenerateKey(rand.Reader, 2048) // it fails only for a size that is too small
	return &signingKey{rand.Text(), private}
}

func (k *signingKey) ID() string                                { return k.id }
func (k *signingKey) Key() any                                  { return k.private }
func (*signingKey) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.RS256 }

type publicKey struct{ *signingKey }

func (k publicKey) Key() any                         { return &k.private.PublicKey }
func (publicKey) Algorithm() jose.SignatureAlgorithm { return jose.RS256 }
func (publicKey) Use() string                        { return "sig" }
