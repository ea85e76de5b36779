package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"time"

	"aurum/agent/wire"
)

// flow keeps a ticket of one flow out of the other.
type flow string

const (
	codeFlow   flow = "code"
	deviceFlow flow = "device"
)

// ticket is a sign-in under way. Its caller holds it, sealed, so strangers cannot fill the agent's memory.
type ticket struct {
	State, Nonce, Verifier, Redirect string
	DeviceCode                       string
	Expires                          time.Time
}

// tickets seals with a key that ends with the process.
type tickets struct{ cipher cipher.AEAD }

func newTickets() tickets {
	key := make([]byte, 32)
	rand.Read(key)
	block, _ := aes.NewCipher(key) // neither fails with a key of this size
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return tickets{sealer}
}

func (s tickets) seal(of flow, t ticket) string {
	t.Expires = time.Now().Add(TimeLimit)
	plain, _ := json.Marshal(t) // texts and a time always encode
	return base64.RawURLEncoding.EncodeToString(s.cipher.Seal(nil, nil, plain, []byte(of)))
}

func (s tickets) open(of flow, sealed string) (t ticket, err error) {
	data, err := base64.RawURLEncoding.DecodeString(sealed)
	if err == nil {
		data, err = s.cipher.Open(nil, nil, data, []byte(of))
	}
	if err != nil || json.Unmarshal(data, &t) != nil {
		return t, refuse(wire.CodeUnauthorized, "this sign-in was not started here, or the agent has restarted since: start again")
	}
	if time.Now().After(t.Expires) {
		return t, refuse(wire.CodeUnauthorized, "the sign-in took over %.0f minutes: start again", TimeLimit.Minutes())
	}
	return t, nil
}
