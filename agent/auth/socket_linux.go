package auth

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The messages of sock_diag(7). One exact look-up costs the same however many sockets the machine has, and cannot
// miss a socket, unlike the libraries that scan /proc/net/tcp.
type (
	socketID struct {
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		Interface                   uint32
		Cookie                      [2]uint32
	}
	socketQuery struct {
		Header                 unix.NlMsghdr
		Family, Protocol, _, _ uint8
		States                 uint32
		ID                     socketID
	}
	socketReply struct {
		Header              unix.NlMsghdr
		_, State, _, _      uint8
		ID                  socketID
		_, _, _, UID, Inode uint32
	}
)

const (
	loopbackInterface = 1
	noCookie          = ^uint32(0)
	maxReplyBytes     = 1024
)

var errNoSocket = errors.New("its socket is closed, or is not on this machine")

// socketOwner returns the user who owns the client's end of a TCP connection within this machine.
func socketOwner(client, server netip.AddrPort) (uid int, err error) {
	query := socketQuery{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP}
	query.Header = unix.NlMsghdr{Len: uint32(binary.Size(query)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if client.Addr().Unmap().Is4() { // this also finds an IPv6 socket with a mapped address
		query.Family = unix.AF_INET
	}
	query.ID = socketID{Interface: loopbackInterface, Cookie: [2]uint32{noCookie, noCookie}}
	binary.BigEndian.PutUint16(query.ID.SourcePort[:], client.Port())
	binary.BigEndian.PutUint16(query.ID.DestinationPort[:], server.Port())
	copy(query.ID.Source[:], client.Addr().Unmap().AsSlice())
	copy(query.ID.Destination[:], server.Addr().Unmap().AsSlice())

	answer, err := askKernel(query)
	if err != nil {
		return 0, err
	}
	var reply socketReply
	if _, err := binary.Decode(answer, binary.NativeEndian, &reply); err != nil || reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
		return 0, errNoSocket
	}
	// A closed socket has no inode, and may show uid 0. For one that is gone, the kernel offers any listener on its port.
	if reply.Inode == 0 || reply.State == unix.BPF_TCP_LISTEN {
		return 0, errNoSocket
	}
	return int(reply.UID), nil
}

func askKernel(query socketQuery) ([]byte, error) {
	message, err := binary.Append(nil, binary.NativeEndian, query)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	// Once connected to the kernel, the socket takes no message from any process.
	if err := unix.Connect(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return nil, err
	}
	if _, err := unix.Write(fd, message); err != nil {
		return nil, err
	}
	answer := make([]byte, maxReplyBytes)
	size, _, err := unix.Recvfrom(fd, answer, unix.MSG_DONTWAIT) // the kernel answers within the write
	return answer[:max(size, 0)], err
}

// standsForOthers reports whether a uid is the one that a user namespace shows for every user outside it.
func standsForOthers(uid int) bool {
	overflow, _ := os.ReadFile("/proc/sys/kernel/overflowuid")
	mapped, _ := os.ReadFile("/proc/self/uid_map")
	return strings.TrimSpace(string(overflow)) == strconv.Itoa(uid) && !strings.Contains(string(mapped), "4294967295")
}
