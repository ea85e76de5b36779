package site

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"

	"aurum/config/datadir"
	"aurum/profile/share"
)

// policyFile, beside the profiles, holds the fingerprint of the policy of the last complete refresh.
const (
	policyFile   = "share-policy"
	policyFormat = 1
)

func (s *Site) policyPath() string { return filepath.Join(s.options.Dir, policyFile) }

func sealed(policy *share.Policy) []byte {
	return datadir.Seal(policyFormat, binary.LittleEndian.AppendUint64(nil, policy.Fingerprint()))
}

// mustWithdraw reports whether what others hold of this site may have been made under another policy.
func (s *Site) mustWithdraw(policy *share.Policy) bool {
	if current := s.version.Load(); current != nil {
		return current.policy != policy.Fingerprint()
	}
	stored, err := os.ReadFile(s.policyPath())
	if err != nil {
		return len(s.Store.Entries()) > 0
	}
	return !bytes.Equal(stored, sealed(policy))
}

// rememberPolicy may fail, which only costs the next start an early publish.
func (s *Site) rememberPolicy(policy *share.Policy) {
	if stored, err := os.ReadFile(s.policyPath()); err == nil && bytes.Equal(stored, sealed(policy)) {
		return
	}
	if err := datadir.WriteFile(s.policyPath(), sealed(policy)); err != nil {
		s.options.Logger.Warn("cannot store the share policy's fingerprint", "cause", err)
	}
}
