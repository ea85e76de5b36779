//go:build !linux

package auth

import (
	"errors"
	"net/netip"
)

func socketOwner(_, _ netip.AddrPort) (uid int, err error) { return 0, errors.ErrUnsupported }

func standsForOthers(int) bool { return false }
