// Package audit keeps the record of who changed what, as lines of JSON in the data folder.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"aurum/agent/wire"
)

// The log's limits.
const (
	// MaxFileBytes is the size at which a file is set aside, and KeptFiles how many such files are kept.
	MaxFileBytes = 16 << 20
	KeptFiles    = 4
	// MaxSubjectBytes is where the name of what was changed is cut.
	MaxSubjectBytes = 1024
)

// The log's files. Callers without a valid token have their own, so that they cannot push out the record of writes.
const (
	File          = "audit.log"
	StrangersFile = "audit-strangers.log"
)

// Done is the outcome of a write that succeeded.
const Done = "ok"

const fileMode = 0o600

// Event is one attempt to write.
type Event struct {
	Time time.Time `json:"time"`
	// Who is the name of a token or a person, and is empty for a caller who is neither.
	Who    string `json:"who,omitempty"`
	Role   string `json:"role,omitempty"`
	From   string `json:"from,omitempty"`
	Action string `json:"action"`
	// Subject names what was to change. It holds names only.
	Subject string `json:"subject,omitempty"`
	// Outcome is Done or an error's code. A message could quote a statement or a cell.
	Outcome string `json:"outcome"`
}

// Log is a data folder's audit log. Several processes may write to it.
type Log struct {
	folder   string
	maxBytes int64
	mu       sync.Mutex
}

// New returns the audit log of a data folder.
func New(dataDir string) *Log { return &Log{folder: dataDir, maxBytes: MaxFileBytes} }

// Record adds an event, at the present time.
func (l *Log) Record(event Event) error {
	if len(event.Subject) > MaxSubjectBytes {
		event.Subject = strings.ToValidUTF8(event.Subject[:MaxSubjectBytes], "") + "…"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	lock := flock.New(filepath.Join(l.folder, "audit.lock"), flock.SetPermissions(fileMode))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	event.Time = time.Now().UTC()
	line, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if event.Who == "" {
		return l.append(StrangersFile, append(line, '\n'), false)
	}
	return l.append(File, append(line, '\n'), true)
}

func (l *Log) append(name string, line []byte, durable bool) error {
	path := filepath.Join(l.folder, name)
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) > l.maxBytes {
		if err := setAside(path); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, fileMode)
	if err != nil {
		return err
	}
	if _, err = file.Write(line); err == nil && durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// setAside renames a file to path.1, that one to path.2, and so on. The oldest is lost.
func setAside(path string) error {
	for age := KeptFiles - 1; age > 0; age-- {
		err := os.Rename(fmt.Sprintf("%s.%d", path, age), fmt.Sprintf("%s.%d", path, age+1))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(path, path+".1")
}

// Grant is the subject of a token's creation.
func Grant(request wire.TokenRequest) string {
	subject := request.Name + " as " + request.Role
	if len(request.SQLSources) > 0 {
		subject += " with sql on " + strings.Join(request.SQLSources, ", ")
	} else if request.SQL {
		subject += " with sql"
	}
	if request.ExpiresIn != "" {
		subject += " for " + request.ExpiresIn
	}
	return subject
}
