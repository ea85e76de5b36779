package federation

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"
)

const (
	freePortAttempts = 16 // a port that is free for TCP may be taken for UDP
	resolveTimeout   = 10 * time.Second
)

// sockets is the real Network.
type sockets struct{}

func (sockets) Listen(address string) (net.Listener, net.PacketConn, error) {
	_, port, _ := net.SplitHostPort(address)
	for attempt := 1; ; attempt++ {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return nil, nil, err
		}
		packets, err := net.ListenPacket("udp", listener.Addr().String())
		if err == nil {
			return listener, packets, nil
		}
		_ = listener.Close()
		if port != "0" || attempt == freePortAttempts {
			return nil, nil, err
		}
	}
}

func (sockets) Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// advertised returns the IP address and port at which others reach this member.
func advertised(advertise string, bound net.Addr) (string, error) {
	if advertise != "" {
		return resolve(advertise)
	}
	address, err := netip.ParseAddrPort(bound.String())
	if err != nil {
		return "", err
	}
	ip := address.Addr()
	if ip.IsUnspecified() {
		if ip, err = preferred(hostAddresses()); err != nil {
			return "", err
		}
	}
	return netip.AddrPortFrom(ip.Unmap(), address.Port()).String(), nil
}

func resolve(address string) (string, error) {
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), resolveTimeout)
	defer cancel()
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return "", err
	}
	ip, err := preferred(ips)
	if err != nil {
		return "", err
	}
	resolved, err := netip.ParseAddrPort(net.JoinHostPort(ip.String(), service))
	if err != nil || resolved.Port() == 0 {
		return "", fmt.Errorf("%q is not a port that other sites can reach", service)
	}
	return resolved.String(), nil
}

// hostAddresses lists the addresses of the interfaces that are running. One that cannot be read offers none.
func hostAddresses() (ips []netip.Addr) {
	interfaces, _ := net.Interfaces()
	for _, each := range interfaces {
		if each.Flags&net.FlagUp == 0 || each.Flags&(net.FlagRunning|net.FlagLoopback) == 0 {
			continue
		}
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				ips = append(ips, prefix.Addr())
			}
		}
	}
	return ips
}

// preferred picks the address that other sites most likely reach: private, then public, then loopback; IPv4 first.
func preferred(ips []netip.Addr) (netip.Addr, error) {
	for _, suits := range []func(netip.Addr) bool{
		func(ip netip.Addr) bool { return ip.Is4() && ip.IsPrivate() },
		func(ip netip.Addr) bool { return ip.Is4() && ip.IsGlobalUnicast() },
		netip.Addr.IsGlobalUnicast,
		func(ip netip.Addr) bool { return ip.Is4() && ip.IsLoopback() },
		netip.Addr.IsLoopback,
	} {
		for _, ip := range ips {
			if suits(ip.Unmap()) {
				return ip.Unmap(), nil
			}
		}
	}
	return netip.Addr{}, errors.New("found no address that other sites can reach; give one as host:port")
}
