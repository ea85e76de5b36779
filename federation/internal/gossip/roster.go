package gossip

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/memberlist"
	"github.com/vmihailenco/msgpack/v5"

	"aurum/federation/internal/link"
	"aurum/federation/peer"
)

// With these limits, an instance fits memberlist's 512 bytes of metadata.
const (
	MaxSiteBytes         = 255
	MaxIDBytes           = 128 // a node's or a federation's id
	MaxAnnouncementBytes = 64

	metadataFormat = 1
)

// Instance is one run of an agent. Its name is never used again, so a restart needs nobody to forget the last run.
type Instance struct {
	Name, Address string
	Site, Node    string
	Key           link.PublicKey
	Started       int64
	Announcement  []byte
}

// OlderThan orders all instances, the same way on every member.
func (i Instance) OlderThan(other Instance) bool {
	return i.Started < other.Started || i.Started == other.Started && i.Name < other.Name
}

// Rivals reports whether two instances claim the same site or node.
func (i Instance) Rivals(other Instance) bool {
	return i.Name != other.Name && (i.Site == other.Site || i.Node == other.Node)
}

type metadata struct {
	_msgpack     struct{} `msgpack:",as_array"` //nolint:unused // read by the encoder
	Format       uint8
	Site, Node   string
	Key          link.PublicKey
	Started      int64
	Announcement []byte
}

// roster follows memberlist's events, which arrive under its lock.
type roster struct {
	options Options
	name    string
	mu      sync.Mutex
	others  map[string]Instance
	// newestAt outlasts the instances, since memberlist goes on telling the dead that they are.
	newestAt map[string]Instance
}

func (r *roster) NodeMeta(int) []byte {
	self := r.options.Self()
	encoded, _ := msgpack.Marshal(metadata{ // plain fields always encode
		Format: metadataFormat, Site: self.Site, Node: self.Node, Key: self.Key, Started: self.Started, Announcement: self.Announcement,
	})
	return encoded
}

func (r *roster) NotifyJoin(node *memberlist.Node)   { r.set(node, true) }
func (r *roster) NotifyUpdate(node *memberlist.Node) { r.set(node, true) }
func (r *roster) NotifyLeave(node *memberlist.Node)  { r.set(node, false) }

func (r *roster) set(node *memberlist.Node, alive bool) {
	if node.Name == r.name {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var meta metadata
	if alive && peer.Decode(node.Meta, &meta) == nil && meta.Format == metadataFormat {
		instance := Instance{node.Name, node.Address(), meta.Site, meta.Node, meta.Key, meta.Started, meta.Announcement}
		r.others[node.Name] = instance
		if _, lives := r.others[r.newestAt[instance.Address].Name]; !lives || r.newestAt[instance.Address].OlderThan(instance) {
			r.newestAt[instance.Address] = instance
		}
	} else {
		delete(r.others, node.Name)
	}
	r.options.Changed(slices.Collect(maps.Values(r.others)))
}

func (r *roster) keyAt(address string) (link.PublicKey, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	instance, found := r.newestAt[address]
	return instance.Key, found
}

func (*roster) NotifyMsg([]byte)                {}
func (*roster) GetBroadcasts(int, int) [][]byte { return nil }
func (*roster) LocalState(bool) []byte          { return nil }
func (*roster) MergeRemoteState([]byte, bool)   {}
