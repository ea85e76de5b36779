package auth

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func addressOf(address net.Addr) netip.AddrPort { return address.(*net.TCPAddr).AddrPort() }

// connect returns both ends of a new connection on a loopback address.
func connect(t testing.TB, host string) (client *net.TCPConn, server net.Conn) {
	listener, err := net.Listen("tcp", host+":0")
	if err != nil && host == "[::1]" {
		t.Skip("this machine has no IPv6:", err)
	}
	check(t, err)
	defer listener.Close()
	client, err = net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	check(t, err)
	server, err = listener.Accept()
	check(t, err)
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

func ownerAt(server net.Conn) (int, error) {
	return socketOwner(addressOf(server.RemoteAddr()), addressOf(server.LocalAddr()))
}

func TestASocketHasAnOwnerUntilItIsClosed(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "[::1]"} {
		t.Run(host, func(t *testing.T) {
			client, server := connect(t, host)
			if uid, err := ownerAt(server); err != nil || uid != os.Geteuid() {
				t.Errorf("open: %d, %v", uid, err)
			}
			check(t, client.CloseWrite())
			_, err := io.ReadAll(server)
			check(t, err)
			if uid, err := ownerAt(server); err != nil || uid != os.Geteuid() {
				t.Errorf("waiting for its answer: %d, %v", uid, err)
			}
			check(t, client.Close())
			if uid, err := ownerAt(server); err == nil {
				t.Errorf("closed: it belongs to %d", uid)
			}
		})
	}
}

func TestAListenerIsNotTakenForASocketThatIsGone(t *testing.T) {
	client, server := connect(t, "127.0.0.1")
	check(t, client.SetLinger(0))
	check(t, client.Close())
	listener, err := net.Listen("tcp", client.LocalAddr().String())
	for errors.Is(err, unix.EADDRINUSE) { // another connection may have the same port
		client, server = connect(t, "127.0.0.1")
		check(t, errors.Join(client.SetLinger(0), client.Close()))
		listener, err = net.Listen("tcp", client.LocalAddr().String())
	}
	check(t, err)
	defer listener.Close()
	if uid, err := ownerAt(server); err == nil {
		t.Errorf("it belongs to %d", uid)
	}
}

func TestAnIPv6SocketWithAMappedAddressIsFound(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Skip("this machine has no IPv6:", err)
	}
	defer func() { check(t, unix.Close(fd)) }()
	address := addressOf(listener.Addr())
	check(t, unix.Connect(fd, &unix.SockaddrInet6{Addr: address.Addr().As16(), Port: int(address.Port())}))
	server, err := listener.Accept()
	check(t, err)
	defer server.Close()
	if uid, err := ownerAt(server); err != nil || uid != os.Geteuid() {
		t.Errorf("got %d, %v", uid, err)
	}
}

func TestOnlyTheAgentsUserAndRootAreTrusted(t *testing.T) {
	client, server := connect(t, "127.0.0.1")
	request := httptest.NewRequestWithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, server.LocalAddr()), "GET", "/", nil)
	request.RemoteAddr = server.RemoteAddr().String()
	caller := os.Geteuid()
	if caller == 0 {
		check(t, BySocketOwner(1000)(request, ""))
		caller = 1001
		raw, err := client.SyscallConn()
		check(t, err)
		check(t, raw.Control(func(fd uintptr) { check(t, unix.Fchown(int(fd), caller, -1)) }))
	}
	check(t, BySocketOwner(caller)(request, ""))
	if err := BySocketOwner(caller+1)(request, ""); err == nil || !strings.Contains(err.Error(), "aurumctl token create") {
		t.Errorf("another user got %v", err)
	}
	request.Header.Set("X-Forwarded-For", "192.0.2.1")
	if BySocketOwner(caller)(request, "") == nil {
		t.Error("a proxy's caller is trusted")
	}
}

func BenchmarkSocketOwner(b *testing.B) {
	_, server := connect(b, "127.0.0.1")
	for b.Loop() {
		_, err := ownerAt(server)
		check(b, err)
	}
}
