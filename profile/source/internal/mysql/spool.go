package mysql

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/profile/source/internal/relational"
)

const errSpool relational.SafeError = "a paced read of a table that is not InnoDB needs room for a temporary copy; TMPDIR says where"

// read streams a table's rows. If a paced read would hold up writers, it first takes them all into a temporary file.
func (s *session) read(ctx context.Context, row func([][]byte) error, query string, arguments ...string) error {
	if !s.paced || !s.locking {
		return s.stream(ctx, row, query, arguments...)
	}
	file, err := os.CreateTemp("", "aurum-rows-")
	if err != nil {
		return errSpool
	}
	// Unlinked at once where the system allows it, so that not even a crash leaves cells behind.
	if os.Remove(file.Name()) != nil {
		defer func() { _ = os.Remove(file.Name()) }()
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	encoder := msgpack.NewEncoder(buffered)
	err = s.stream(ctx, func(cells [][]byte) error {
		if encoder.Encode(cells) != nil {
			return errSpool
		}
		return nil
	}, query, arguments...)
	if err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return errSpool
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return errSpool
	}
	for decoder := msgpack.NewDecoder(file); ; {
		var cells [][]byte
		if err := decoder.Decode(&cells); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errSpool
		}
		if err := row(cells); err != nil {
			return err
		}
	}
}
